package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.CommandProcess;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kept rows must not pass for those of another source that has the same columns. */
class ResumeOtherSourceTest {
  private static final String STOP = "CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END";

  @TempDir Path folder;

  /** The load keeps table a, and stops in table b until that is mended. */
  private DuckDbTestTarget shop(Path place, String value) throws IOException {
    DuckDbTestTarget shop =
        new DuckDbTestTarget(Files.createDirectories(place).resolve("shop.duckdb"));
    for (String schema : new String[] {"east", "west"}) {
      shop.execute(
          "CREATE SCHEMA %s; CREATE TABLE %<s.a AS SELECT '%<s %s' AS v; CREATE TABLE %1$s.b AS SELECT 'bad' AS v"
              .formatted(schema, value));
    }
    return shop;
  }

  private DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  private Outcome load(DuckDbTestTarget shop, String tables) {
    return Outcome.of(
        "load",
        shop.location(),
        "--from-table",
        tables,
        "--table",
        "{table}",
        "--to",
        copy().location(),
        "--where",
        STOP,
        "--resume",
        "--jobs",
        1);
  }

  @Test
  void anotherTableIsRefused() throws IOException {
    DuckDbTestTarget shop = shop(folder, "rows");
    load(shop, "east.*").failed(3, "a bad row");
    shop.execute("UPDATE east.b SET v = 'good'; UPDATE west.b SET v = 'good'");

    load(shop, "west.*").failed(2, "another table", "without --resume");
    load(shop, "east.*").succeeded();

    assertThat(copy().query("FROM a")).containsExactly("east rows");
  }

  @Test
  void aDatabaseOfTheSameNameInAnotherFolderIsRefused() throws IOException {
    String load =
        "load shop.duckdb --from-table 'east.*' --to ../copy.duckdb --where \"%s\" --resume --jobs 1"
            .formatted(STOP);
    shop(folder.resolve("january"), "old");
    shop(folder.resolve("february"), "new").execute("UPDATE east.b SET v = 'good'");

    try (CommandProcess january = new CommandProcess(folder.resolve("january"), Map.of());
        CommandProcess february = new CommandProcess(folder.resolve("february"), Map.of())) {
      january.run(load).failed(3, "a bad row");
      february.run(load).failed(2, "another table or database");
    }
  }
}
