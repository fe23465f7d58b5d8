package dev.waybill.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tasks read other writers' Parquet with the same care as one machine. */
class ForeignParquetTest {
  /** Written by the engine's make-samples.py. */
  private static final Path SAMPLES =
      Path.of("../../library/src/test/resources/dev/waybill/files/source");

  @TempDir Path folder;

  private Load load(Path... files) {
    return Load.from(Stream.of(files).map(Path::toString).toArray(String[]::new))
        .to(folder.resolve("out") + "/")
        .table("t")
        .on(new LocalCluster(2));
  }

  @Test
  void aPageThatFailsItsChecksumStopsTheLoad() throws IOException {
    Path sound = SAMPLES.resolve("checksums-v1.parquet");
    Path damaged =
        Files.writeString(
            folder.resolve("b.parquet"),
            Files.readString(sound, ISO_8859_1).replace("four", "teen"),
            ISO_8859_1);
    assertThatThrownBy(load(sound, damaged)::run)
        .hasMessageContainingAll("b.parquet", "fails its checksum");
  }

  @Test
  void namesThatDifferInLetterCasePairAcrossTasks() {
    Load load = load(SAMPLES.resolve("case-lower.parquet"), SAMPLES.resolve("case-upper.parquet"));
    assertThat(load.where("s.x = 'lower' AND x = 'lower'").run().tables().get(0).rowsLoaded())
        .isEqualTo(2);
  }

  @Test
  void rowsWithBadTextAreSetAside() {
    Load load = load(SAMPLES.resolve("bad-text.parquet")).rejects(folder.resolve("bad.jsonl"));
    assertThat(load.run().tables().get(0).rowsRejected()).isEqualTo(4);
  }
}
