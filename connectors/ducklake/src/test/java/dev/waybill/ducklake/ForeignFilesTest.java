package dev.waybill.ducklake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of other writers, which have checksums, or say more than a lake can keep. */
class ForeignFilesTest {
  /** Written by the engine's make-samples.py. */
  private static final Path SAMPLES =
      Path.of("../../library/src/test/resources/dev/waybill/files/source");

  @TempDir Path folder;

  private String lake() {
    return "ducklake:" + folder.resolve("lake.ducklake");
  }

  private Path sample(String name) throws IOException {
    return Files.copy(SAMPLES.resolve(name), folder.resolve(name));
  }

  private void register(Path file, String table) {
    Lake.at(lake()).register(List.of(file.toString()), table, true);
  }

  @Test
  void aPageThatFailsItsChecksumStopsAReadAQueryAMergeAndARegistration() throws IOException {
    Path file = sample("checksums-v1.parquet");
    register(file, "t");
    Files.writeString(file, Files.readString(file, ISO_8859_1).replace("four", "teen"), ISO_8859_1);
    Path copy = Files.copy(file, folder.resolve("copy.parquet"));
    Path out = folder.resolve("out.csv");
    List<Runnable> uses =
        List.of(
            Load.from(lake()).fromTable("t").to(out)::run,
            Load.from(lake()).withQuery("SELECT max(text) FROM t").to(out)::run,
            Load.query("SELECT 4 AS id, 'x' AS text")
                    .to(lake())
                    .table("t")
                    .mode(Mode.MERGE)
                    .key("id")
                ::run,
            () -> register(copy, "u"));
    assertThat(uses)
        .allSatisfy(use -> assertThatThrownBy(use::run).hasMessageContaining("fails its checksum"));
    assertThat(Lake.at(lake()).snapshots()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"seconds.parquet, duration", "case-upper.parquet, letter case"})
  void whatALakeWouldMisreadIsNotRegistered(String name, String cause) throws IOException {
    Path file = sample(name);
    assertThatThrownBy(() -> register(file, "t"))
        .hasMessageContainingAll(name, cause, "waybill load");
  }
}
