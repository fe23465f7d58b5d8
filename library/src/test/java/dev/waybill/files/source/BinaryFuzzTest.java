package dev.waybill.files.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.Load;
import dev.waybill.api.run.LoadScope;
import dev.waybill.testkit.Fuzzer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Damaged copies of the samples; see {@link Fuzzer} for a longer search. */
class BinaryFuzzTest extends FileLoads {
  private static final int TRAILER_BYTES = 8;

  private List<byte[]> samples(String... names) throws IOException {
    List<byte[]> samples = new ArrayList<>();
    for (String name : names) {
      samples.add(Files.readAllBytes(sample(name)));
    }
    return samples;
  }

  private void loadAnew(Path file) throws IOException {
    Files.deleteIfExists(target());
    load(Load.from(file).jobs(1).memory(256 << 20));
  }

  /** Most inputs are refused by the reader alone, which is far quicker than a load. */
  private void readAndLoad(String name, byte[] content) throws IOException {
    Path file = write(name, content);
    try (LoadScope session = session()) {
      batchBytes(file, session);
    }
    loadAnew(file);
  }

  @Test
  void avro() throws IOException {
    Fuzzer.run(
        samples(
            "every-type.avro",
            "null.avro",
            "deflate.avro",
            "snappy.avro",
            "zstandard.avro",
            "bzip2.avro",
            "xz.avro"),
        15,
        1,
        content -> readAndLoad("fuzz.avro", content));
  }

  /** The header is most of the sample, and would take most of the mutations. */
  @Test
  void avroValues() throws IOException {
    byte[] whole = samples("every-type.avro").get(0);
    String text = new String(whole, ISO_8859_1);
    int header = text.indexOf(text.substring(whole.length - 16)) + 16;
    Fuzzer.run(
        List.of(Arrays.copyOfRange(whole, header, whole.length)),
        10,
        1,
        block -> readAndLoad("fuzz.avro", join(whole, header, block).toByteArray()));
  }

  @Test
  void arrow() throws IOException {
    Fuzzer.run(
        samples(
            "every-type.arrows",
            "every-type-lz4.feather",
            "every-type-zstd.arrows",
            "polars.arrow",
            "grown-dictionary.arrow",
            "narrow-decimals.arrows",
            "legacy.arrows",
            "dupmember.arrows"),
        10,
        1,
        content -> readAndLoad("fuzz.arrows", content));
  }

  /** DuckDB reads the footer of a local file, and Waybill that of one in a store. */
  @Test
  void parquetFooter() throws Exception {
    List<byte[]> files = samples("durations.parquet", "checksums-v2.parquet", "int96.parquet");
    files.add(
        Files.readAllBytes(
            parquet("nested.parquet", "SELECT 'a' AS text, 1.5 AS d, [{'m': MAP {1: 2}}] AS l")));
    for (byte[] whole : files) {
      int end = whole.length - TRAILER_BYTES;
      int start = end - ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
      Fuzzer.run(
          List.of(Arrays.copyOfRange(whole, start, end)),
          3,
          1,
          footer -> {
            ByteArrayOutputStream file = join(whole, start, footer);
            file.writeBytes(
                ByteBuffer.allocate(TRAILER_BYTES)
                    .putInt(Integer.reverseBytes(footer.length))
                    .put(whole, 0, 4)
                    .array());
            Path written = write("fuzz.parquet", file.toByteArray());
            if (Arrays.hashCode(footer) % 2 == 0) {
              loadAnew(written);
            } else {
              readAsLake("s3://bucket/fuzz.parquet", "text");
            }
          });
    }
  }

  private static ByteArrayOutputStream join(byte[] whole, int kept, byte[] rest) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(whole, 0, kept);
    file.writeBytes(rest);
    return file;
  }
}
