package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Also finishes the loads of {@code unfinished_loads}, which a bad row stopped in the release. That
 * row is mended, and a finished file is spoilt, so that reading it again would show.
 */
public abstract class ReleaseResumeSuite extends ReleaseSuite {
  protected ReleaseResumeSuite(String name) {
    super(name);
  }

  /** How many tables have a stage or folder for kept parts. */
  protected abstract long keptTables() throws IOException;

  protected Load resumed(String input, String table) {
    return load(input, table)
        .where("CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END")
        .resume();
  }

  /** Changes an input file so that its size and time stay the same. */
  protected void disguise(String input, String from, String to) throws IOException {
    Path file = fixture.path("in/" + input);
    Files.writeString(file, Files.readString(file).replace(from, to));
    Files.setLastModifiedTime(file, ReleaseFixture.INPUT_TIME);
  }

  @Test
  void aNewTableIsFinishedWithTheKeptRowsCountsAndRejects() throws IOException {
    disguise("parts/1.csv", "one", "ONE");
    disguise("parts/3.csv", "bad", "for");
    Path rejects = fixture.path("rejects.jsonl");
    long kept = keptTables();

    TableReport report =
        resumed("parts", "fresh")
            .rejects(rejects)
            .verifyValues()
            .check("count(*) = 4")
            .run()
            .tables()
            .get(0);

    assertThat(values("fresh")).containsExactly("one", "two", "tri", "for");
    assertThat(List.of(report.rowsRead(), report.rowsLoaded(), report.rowsRejected()))
        .containsExactly(6L, 4L, 1L);
    assertThat(report.skipped()).isEqualTo(Map.of("blank line", 1L));
    assertThat(Files.readAllLines(rejects))
        .singleElement()
        .asString()
        .contains("2.csv", "9;too;long;for;this");
    assertThat(keptTables()).isEqualTo(kept - 1);
  }

  @Test
  void aMergeThatAddsAColumnIsFinished() throws IOException {
    disguise("changes/1.csv", "new", "NEW");
    disguise("changes/2.csv", "bad", "tri");

    TableReport report =
        resumed("changes", "merged")
            .mode(Mode.MERGE)
            .key("id")
            .evolve()
            .loadId("second")
            .select("id, v, extra")
            .type("extra", "DECIMAL(9,2)")
            .fileOptions(
                FileOptions.builder()
                    .nullTexts(List.of("NA"))
                    .delimiter(",")
                    .encoding(UTF_8)
                    .build())
            .timeZone(ZoneId.of("Europe/Oslo"))
            .run()
            .tables()
            .get(0);

    assertThat(values("merged")).containsExactly("one", "new", "tri");
    assertThat(report.merged()).isEqualTo(new MergeCounts(1, 1, 0));
  }

  @Test
  void aKeptTableArrivesWithItsCursor() throws IOException {
    disguise("tables/a.jsonl", "one", "ONE");
    disguise("tables/b.jsonl", "bad", "two");
    Load tables = resumed("tables", "{file}").mode(Mode.APPEND).cursor("id");

    tables.run();
    disguise("tables/a.jsonl", "ONE", "one");

    assertThat(tables.run().rowsLoaded()).isZero();
    assertThat(values("a")).containsExactly("one");
    assertThat(values("b")).containsExactly("two");
  }

  @Test
  void otherOptionsAreRefusedAndAPlainLoadClearsTheParts() throws IOException {
    long kept = keptTables();

    assertThatThrownBy(resumed("parts", "fresh")::run).hasMessageContaining("without --resume");
    load("orders.csv", "fresh").run();

    assertThat(values("fresh")).containsExactly("one", "two");
    assertThat(keptTables()).isEqualTo(kept - 1);
  }
}
