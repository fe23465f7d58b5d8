package dev.waybill.files.format.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.run.LoadScope;
import dev.waybill.files.source.FileLoads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

/** The samples are fastavro's. */
class AvroFormatTest extends FileLoads {
  private static final List<String> CODECS =
      List.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz");

  /** Encodes a row by its number from 0. */
  private interface Row {
    void write(Encoder out, int number) throws IOException;
  }

  /** A file in which a block ends once it has so many bytes. */
  private Path avro(
      String name, String fields, int blockBytes, CodecFactory codec, int rows, Row row)
      throws IOException {
    String json = "{'type': 'record', 'name': 'r', 'fields': [%s]}".formatted(fields);
    Path file = folder.resolve(name);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(codec).setSyncInterval(blockBytes);
      writer.create(new Schema.Parser().parse(json.replace('\'', '"')), file.toFile());
      for (int number = 0; number < rows; number++) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        row.write(EncoderFactory.get().directBinaryEncoder(bytes, null), number);
        writer.appendEncoded(ByteBuffer.wrap(bytes.toByteArray()));
      }
    }
    return file;
  }

  private Path avro(String name, String fields, int rows, Row row) throws IOException {
    return avro(name, fields, 32, CodecFactory.nullCodec(), rows, row);
  }

  @Test
  void everyTypeArrivesUnchanged() throws Exception {
    Path file = sample("every-type.avro");
    List<String> rows = loaded(Load.from(file));
    Iterator<String> values = List.of(rows.get(0).split("\\|", -1)).iterator();
    assertThat(columns().stream().map(column -> column + ": " + values.next()))
        .containsExactly(
            "boolean BOOLEAN: true",
            "int INTEGER: -2147483648",
            "long BIGINT: 9223372036854775807",
            "float FLOAT: 1.5",
            "double DOUBLE: 0.1",
            "string VARCHAR: ü",
            "bytes BLOB: a\\xFF",
            "fixed BLOB: ab",
            "enum VARCHAR: blue",
            "decimal DECIMAL(4,2): -1.10",
            "decimal38 DECIMAL(38,1): -" + "9".repeat(37) + ".9",
            "decimal50 VARCHAR: " + "1".repeat(47) + ".500",
            "big_decimal VARCHAR: -0.123",
            "uuid UUID: 00000000-0000-0000-0000-00000000000a",
            "uuid16 UUID: 00000000-0000-0000-0000-000000000001",
            "date DATE: 1969-12-31",
            "time_ms TIME: 01:02:03.004",
            "time_us TIME: 23:59:59.999999",
            "at_ms TIMESTAMP WITH TIME ZONE: 1969-12-31 23:59:59.999+00",
            "at_us TIMESTAMP WITH TIME ZONE: 1969-12-31 23:59:59.999999+00",
            "at_ns TIMESTAMP_NS: 1969-12-31 23:59:59.999999999",
            "local_ms TIMESTAMP: 1970-01-01 00:00:00.001",
            "local_us TIMESTAMP: 1970-01-01 00:00:00.000001",
            "local_ns TIMESTAMP_NS: 1970-01-01 00:00:00.000000001",
            "duration INTERVAL: 1 month 2 days 1193:02:47.295",
            "unknown INTEGER: 7",
            "array BIGINT[]: [1, NULL]",
            "map MAP(VARCHAR, VARCHAR[]): {k=[v], ''=[]}",
            "record STRUCT(x INTEGER): {'x': NULL}",
            "whole BIGINT: 1099511627776",
            "either STRUCT(string VARCHAR, point STRUCT(x INTEGER)): {'string': NULL, 'point': {'x': 3}}",
            "nothing VARCHAR: null");
    assertThat(rows.get(1).split("\\|", -1)).containsOnly("null");
    assertThat(loaded(Load.query("SELECT max(enum) FROM '%s'".formatted(file))))
        .containsExactly("blue");
  }

  @Test
  void everyCodecIsReadWhateverTheFileIsCalled() throws Exception {
    for (String codec : CODECS) {
      Files.move(sample(codec + ".avro"), folder.resolve(codec + ".csv"));
    }
    load(from("*.csv"));
    assertThat(query("SELECT count(*), count(DISTINCT n) FROM t WHERE text = 'row ' || n"))
        .containsExactly("360|60");
  }

  @Test
  void filesAreMatchedByName() throws Exception {
    avro("a.avro", "{'name': 'n', 'type': 'int'}", 1, (out, row) -> out.writeInt(1));
    avro(
        "b.avro",
        "{'name': 's', 'type': 'string'}, {'name': 'N', 'type': 'double'}",
        1,
        (out, row) -> {
          out.writeString("x");
          out.writeDouble(2.5);
        });
    assertThat(loaded(from("*.avro"))).containsExactly("1.0|null", "2.5|x");
  }

  @Test
  void badValuesAreRefusedByRowAndColumnOrSetAside() throws Exception {
    Path file =
        avro(
            "bad.avro",
            """
            {'name': 'm', 'type': {'type': 'map', 'values': 'int'}},
            {'name': 'd', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 2}},
            {'name': 't', 'type': {'type': 'int', 'logicalType': 'time-millis'}},
            {'name': 'n', 'type': 'int'}
            """,
            12,
            (out, row) -> {
              // A negative count is followed by the size of its items.
              out.writeLong(-2);
              out.writeLong(6);
              out.writeBytes(new byte[] {(byte) (row == 5 ? 0xFF : 'a')});
              out.writeInt(1);
              out.writeString(row == 6 ? "a" : "b");
              out.writeInt(2);
              out.writeLong(0);
              out.writeBytes(new byte[] {(byte) (row == 8 ? 100 : 99)});
              out.writeInt(row == 11 ? -1 : 0);
              out.writeInt(row);
            });
    assertRefused(Load.from(file), ErrorCode.VALUE_REFUSED, "row 6, column \"m\"", "UTF-8");
    Path rejects = targetFolder.resolve("rejects.jsonl");
    assertThat(loaded(Load.from(file).rejects(rejects)))
        .isEqualTo(
            IntStream.of(0, 1, 2, 3, 4, 7, 9, 10)
                .mapToObj("{a=1, b=2}|99|00:00:00|%s"::formatted)
                .toList());
    assertThat(Files.readString(rejects))
        .containsSubsequence("UTF-8", "key twice", "100 has more digits", "no time of day");
  }

  @Test
  void fileCutAnywhereButBetweenBlocksIsRefused() throws Exception {
    byte[] whole = Files.readAllBytes(sample("snappy.avro"));
    String text = new String(whole, ISO_8859_1);
    String sync = text.substring(whole.length - 16);
    try (LoadScope session = session()) {
      for (int length = 4; length < whole.length; length += 3) {
        Path cut = write("cut.avro", Arrays.copyOf(whole, length));
        if (!text.startsWith(sync, length - sync.length())) {
          assertThatThrownBy(() -> batchBytes(cut, session))
              .hasMessageContainingAll("cut.avro cannot be read as Avro", "end too soon");
        }
      }
    }
    write("changed.avro", text.replace("row 0", "row 1").getBytes(ISO_8859_1));
    assertRefused(from("changed.avro"), ErrorCode.MALFORMED_INPUT, "at row 1", "checksum");
  }

  @Test
  void blocksOfAnySizeGiveBoundedBatchesInOrder() throws Exception {
    Row row =
        (out, number) -> {
          out.writeInt(number);
          out.writeString("x".repeat(1000));
        };
    String fields = "{'name': 'n', 'type': 'int'}, {'name': 's', 'type': 'string'}";
    // The first are too large to hold, but for the last. The others only unpack to much.
    for (CodecFactory codec : List.of(CodecFactory.nullCodec(), CodecFactory.deflateCodec(1))) {
      Path file = avro("large.avro", fields, 6 << 20, codec, 13_000, row);
      try (LoadScope session = session()) {
        assertThat(batchBytes(file, session)).allMatch(bytes -> bytes < 4_400_000);
      }
      load(Load.from(file).mode(Mode.REPLACE));
      assertThat(query("SELECT count(*) FROM t WHERE n = rowid")).containsExactly("13000");
    }
  }

  @Test
  void rowBeyondAnEighthOfTheMemoryIsRefused() throws Exception {
    Path file =
        avro(
            "long.avro",
            "{'name': 'a', 'type': {'type': 'array', 'items': 'null'}}",
            1,
            (out, row) -> {
              out.writeLong(3_000_000);
              out.writeLong(0);
            });
    assertRefused(Load.from(file).memory(128 << 20), ErrorCode.LIMIT_EXCEEDED, "row 1", "--memory");
    load(Load.from(file).memory(512 << 20));
    assertThat(query("SELECT len(a) FROM t")).containsExactly("3000000");
  }

  @Test
  void schemaThatNoTableCanHaveIsRefused() throws Exception {
    avro("list.avro", "{'name': 'next', 'type': ['null', 'r']}", 0, (out, row) -> {});
    assertRefused(from("list.avro"), ErrorCode.UNSUPPORTED_TYPE, "\"next\"", "holds itself");

    String doubling = "'int'";
    for (int level = 0; level < 40; level++) {
      doubling =
          "{'type': 'record', 'name': 'r%s', 'fields': [{'name': 'a', 'type': %s}, {'name': 'b', 'type': %s}]}"
              .formatted(level, doubling, level == 0 ? "'int'" : "'r" + (level - 1) + "'");
    }
    avro("huge.avro", "{'name': 'tree', 'type': " + doubling + "}", 0, (out, row) -> {});
    assertRefused(from("huge.avro"), ErrorCode.LIMIT_EXCEEDED, "100000 fields");
  }
}
