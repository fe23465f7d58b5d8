package dev.waybill.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import dev.waybill.api.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class PackedFilesTest extends FileLoads {
  private static final String ROWS =
      new Random(1)
          .ints(3000, 0, 1000)
          .mapToObj(n -> n + ",text " + n + "\n")
          .collect(joining("", "n,s\n", ""));

  private interface Packer {
    OutputStream wrap(OutputStream out) throws IOException;
  }

  private static byte[] pack(Packer packer, String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = packer.wrap(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] gzip(String... members) throws IOException {
    return pack(GZIPOutputStream::new, members);
  }

  private static byte[] zstd(String... frames) throws IOException {
    return pack(out -> new ZstdOutputStream(out).setChecksum(true), frames);
  }

  private static byte[] bzip2(String... streams) throws IOException {
    return pack(out -> new BZip2CompressorOutputStream(out, 1), streams);
  }

  private static byte[] xz(String... streams) throws IOException {
    return pack(out -> new XZOutputStream(out, new LZMA2Options(0)), streams);
  }

  private static byte[] zip(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void everyMemberIsRead() throws Exception {
    write("a.csv.GZ", gzip("n\n1\n", "", "2\n"));
    write("b.csv.zst", zstd("n\n3\n", "4\n"));
    write("c.csv", gzip("n\n5\n"));
    write("d.csv.gz", gzip(""));
    write("e.csv.bz2", bzip2("", "n\n6\n", "7\n"));
    write("f.csv.xz", xz("", "n\n8\n", "9\n"));
    write("g.csv", bzip2("n\n10\n"));
    write("h.csv", xz("n\n11\n"));
    write("i.csv.bz2", bzip2(""));
    write("j.csv.xz", xz(""));
    assertThat(loaded(from("*")))
        .containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11");
  }

  @Test
  void bzip2IsReadOnPastWhatIsKeptOfIt() throws Exception {
    write(
        "x.csv.bz2",
        bzip2("n\n" + IntStream.range(0, 200_000).mapToObj(i -> i + "\n").collect(joining())));
    load(from("x.csv.bz2"));
    assertThat(query("SELECT count(*), sum(n) FROM t")).containsExactly("200000|19999900000");
  }

  @Test
  void packingIsNoPartOfATablesNameOrOfItsFormat() throws Exception {
    write("a.tsv.bz2", bzip2("n\ts\n1\tx\n"));
    write("b.jsonl.XZ", xz("{\"n\":2}\n"));
    write("c.csv", "BZh9,n\n1,3\n");
    from("*").to(target()).table("{file}").run();
    assertThat(query("SELECT a.n, b.n, c.n FROM a, b, c")).containsExactly("1|2|3");
  }

  @Test
  void xzDictionaryBeyondTheMemoryIsRefusedWithTheMemoryThatServes() throws Exception {
    LZMA2Options large = new LZMA2Options(0);
    large.setDictSize(16 << 20);
    write("x.csv.xz", pack(out -> new XZOutputStream(out, large), "n\n1\n"));
    assertRefused(
        from("x.csv.xz").jobs(2).memory(64 << 20),
        ErrorCode.LIMIT_EXCEEDED,
        "x.csv.xz takes 16.2MB of memory",
        "add --memory 65MB");
    assertThat(loaded(from("x.csv.xz").jobs(2).memory(65 << 20))).containsExactly("1");
  }

  @Test
  void laterStreamThatIsCutOrIsNoneIsRefused() throws Exception {
    for (int kept : new int[] {1, 3, 12}) {
      write("x.csv.bz2", Arrays.copyOf(bzip2("n\n1\n", "2\n"), bzip2("n\n1\n").length + kept));
      assertRefused(from("x.csv.bz2"), ErrorCode.MALFORMED_INPUT, "cut short (bzip2");
      write("x.csv.xz", Arrays.copyOf(xz("n\n1\n", "2\n"), xz("n\n1\n").length + kept));
      assertRefused(from("x.csv.xz"), ErrorCode.MALFORMED_INPUT, "cut short (xz");
    }
  }

  @Test
  void plainFileThatManyJobsReadInRangesArrivesWholeAndInOrder() throws Exception {
    write(
        "a.csv",
        IntStream.range(0, 100_000)
            .mapToObj(n -> n + ",\"line\nof " + n + "\"")
            .collect(joining("\n", "n,s\n", "")));

    load(from("a.csv").jobs(8));

    assertThat(query("SELECT count(*) FROM t WHERE n = rowid AND s = e'line\\nof ' || n"))
        .containsExactly("100000");
  }

  @Test
  void archiveIsReadLikeAFolder() throws Exception {
    write(
        "all.zip",
        zip(
            Map.of(
                "k=2/b.csv.gz",
                gzip("n\n2\n"),
                "k=1/a.csv",
                "n\n1\n".getBytes(UTF_8),
                "__MACOSX/k=1/._a.csv",
                new byte[] {0, 5},
                "empty/",
                new byte[0])));
    assertThat(loaded(from("all.zip"))).containsExactly("1|1", "2|2");
    assertThat(loaded(from("all.zip").where("k = 2"))).containsExactly("2|2");
    from("all.zip").to(target()).table("{file}").run();
    assertThat(query("SELECT a.n, b.n FROM a, b")).containsExactly("1|2");
  }

  @Test
  void packedParquetIsRead() throws Exception {
    write("p.zip", zip(Map.of("p.parquet", Files.readAllBytes(parquet("p.parquet", "SELECT 7")))));
    assertThat(loaded(from("p.zip"))).containsExactly("7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "bz2", "xz", "zip"})
  void changedOrCutFileIsRefused(String packing) throws Exception {
    byte[] whole =
        switch (packing) {
          case "gz" -> gzip(ROWS);
          case "zst" -> zstd(ROWS);
          case "bz2" -> bzip2(ROWS);
          case "xz" -> xz(ROWS);
          default -> zip(Map.of("x.csv", ROWS.getBytes(UTF_8)));
        };
    String name = "x.csv." + packing;
    for (int position = 60; position < whole.length - 100; position += whole.length / 7) {
      byte[] changed = whole.clone();
      changed[position] ^= 0x10;
      for (byte[] damaged :
          List.of(
              changed, Arrays.copyOf(whole, position), Arrays.copyOf(whole, whole.length - 23))) {
        write(name, damaged);
        assertRefused(from(name), ErrorCode.MALFORMED_INPUT, name, "damaged or cut short");
      }
    }
    write(name, whole);
    assertThat(load(from(name)).rowsLoaded()).isEqualTo(3000);
  }

  @Test
  void gzipCutInTheHeaderOfALaterMemberIsRefused() throws Exception {
    write("x.csv.gz", Arrays.copyOf(gzip(ROWS, "1,b\n"), gzip(ROWS).length + 4));
    assertRefused(from("x.csv.gz"), ErrorCode.MALFORMED_INPUT, "cut short");
  }
}
