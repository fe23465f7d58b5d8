package dev.waybill.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Binary files whose bytes are not what their types say. */
class UntrustedBytesTest extends FileLoads {
  @ParameterizedTest
  @ValueSource(strings = {"bad-text.parquet", "bad-text.arrows"})
  void badTextIsRefusedByRowAndColumnOrSetAside(String name) throws Exception {
    sample(name);
    assertRefused(
        from(name).jobs(1), ErrorCode.VALUE_REFUSED, name, "row 2, column \"text\"", "UTF-8");
    Path rejects = targetFolder.resolve("bad.jsonl");
    assertThat(loaded(from(name).rejects(rejects)))
        .containsExactly("1|a|[x]|1", "6|é|[x]|[\",]\"]");
    assertThat(columns())
        .containsExactly("id BIGINT", "text VARCHAR", "list VARCHAR[]", "json JSON");
    assertThat(Files.readAllLines(rejects))
        .hasSize(4)
        .filteredOn(line -> line.contains("not valid JSON"))
        .hasSize(2);
  }

  @Test
  void onlyTheColumnsThatAreReadCount() throws Exception {
    String name = "bad-text.parquet";
    Path file = sample(name);
    assertRefused(from(name).select("id, list"), ErrorCode.VALUE_REFUSED, "row 3, column \"list\"");
    assertRefused(
        Load.query("SELECT max(list) FROM '%s'".formatted(file)),
        ErrorCode.VALUE_REFUSED,
        "row 3, column \"list\"");
    assertThat(loaded(from(name).select("id"))).hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s3://bucket/"})
  void badTextInALakeIsRefusedByRowAndColumn(String place) throws Exception {
    sample("bad-text.parquet");
    assertThatThrownBy(() -> readAsLake(place + "bad-text.parquet", "text"))
        .hasMessageContaining("bad-text.parquet")
        .hasMessageContaining(", column \"");
  }

  @Test
  void aCallersBatchesAreCheckedToo() throws Exception {
    try (RootAllocator allocator = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(Files.newInputStream(sample("bad-text.arrows")), allocator)) {
      load(Load.from(reader).rejects(targetFolder.resolve("bad.jsonl")));
    }
    assertThat(query("SELECT id FROM t")).containsExactly("1", "6");
  }

  @Test
  void bigEndianArrowIsRefusedAsAStreamAndAsAFile() throws Exception {
    byte[] stream = Files.readAllBytes(sample("be.arrows"));
    assertRefused(from("be.arrows"), ErrorCode.UNSUPPORTED_TYPE, "be.arrows is big-endian");

    FlatBufferBuilder footer = new FlatBufferBuilder();
    Schema.startSchema(footer);
    Schema.addEndianness(footer, Endianness.Big);
    int schema = Schema.endSchema(footer);
    footer.finish(Footer.createFooter(footer, MetadataVersion.V5, schema, 0, 0, 0));
    byte[] end = footer.sizedByteArray();
    write(
        "be.arrow",
        ByteBuffer.allocate(stream.length + end.length + 18)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put("ARROW1\0\0".getBytes(UTF_8))
            .put(stream)
            .put(end)
            .putInt(end.length)
            .put("ARROW1".getBytes(UTF_8))
            .array());
    assertRefused(from("be.arrow"), ErrorCode.UNSUPPORTED_TYPE, "be.arrow is big-endian");
  }
}
