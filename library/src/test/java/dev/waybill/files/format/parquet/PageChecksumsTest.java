package dev.waybill.files.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.files.source.FileLoads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageChecksumsTest extends FileLoads {
  private static void change(Path file, String from, String to) throws IOException {
    String content = Files.readString(file, ISO_8859_1);
    assertThat(content).contains(from);
    Files.writeString(file, content.replace(from, to), ISO_8859_1);
  }

  @Test
  void aChangedNumberIsRefusedInALoadAndInAQuery() throws Exception {
    Path file = sample("crc.parquet");
    assertRefused(from("crc.parquet"), ErrorCode.MALFORMED_INPUT, "crc.parquet", "checksum");
    assertRefused(
        Load.query("SELECT count(COLUMNS(*)) FROM read_parquet('%s')".formatted(file)),
        ErrorCode.MALFORMED_INPUT,
        "checksum");
  }

  /** The first has its text in dictionary pages. */
  @ParameterizedTest
  @ValueSource(strings = {"checksums-v1.parquet", "checksums-v2.parquet"})
  void everyPageOfTheColumnsThatAreReadIsVerified(String name) throws Exception {
    Path file = sample(name);
    assertThat(loaded(from(name))).containsExactly("1|one", "2|two", "3|three", "4|four");
    change(file, "four", "teen");
    assertThat(loaded(from(name).select("id"))).hasSize(4);
    Files.delete(target());
    assertRefused(from(name), ErrorCode.MALFORMED_INPUT, name, "column \"text\", in rows 3 to 4");
  }

  @Test
  void aPagePackedWithGzipHasThatChecksum() throws Exception {
    Path file = folder.resolve("z.parquet");
    query("COPY (SELECT 7 AS n) TO '%s' (COMPRESSION gzip)".formatted(file));
    assertThat(loaded(from("z.parquet"))).containsExactly("7");
    byte[] bytes = Files.readAllBytes(file);
    long end =
        Long.parseLong(
            query(
                    "SELECT data_page_offset + total_compressed_size FROM parquet_metadata('%s')"
                        .formatted(file))
                .get(0));
    bytes[(int) end - 8] ^= 1;
    Files.write(file, bytes);
    Files.delete(target());
    assertRefused(from("z.parquet"), ErrorCode.MALFORMED_INPUT, "z.parquet", "checksum");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s3://bucket/"})
  void aLakesFileIsVerifiedWholeOrInPieces(String place) throws Exception {
    change(sample("checksums-v1.parquet"), "four", "teen");
    assertThatThrownBy(() -> readAsLake(place + "checksums-v1.parquet", "text"))
        .hasMessageContaining("rows 3 to 4, fails its checksum");
  }
}
