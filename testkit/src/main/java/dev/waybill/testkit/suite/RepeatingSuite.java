package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.CursorRange;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads that run again and again: cursors, new files, and tables that evolve. */
abstract class RepeatingSuite extends TargetSuite {

  RepeatingSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  @BeforeEach
  void needsHistory() {
    assumeAbility(Ability.HISTORY);
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE"})
  void tiesAndRowsWithoutACursorArriveOnce(Mode mode) throws IOException {
    assumeMode(mode);
    String first = "id,seen\n0,2021-02-03 08:00:00\n1,2021-02-03 09:00:00\n2,\n";
    String second = first + "3,2021-02-03 09:00:00\n4,\n";
    for (String csv : List.of(first, second, second, second + "5,2021-02-03 09:00:00.000001\n")) {
      run(load(csv, mode).key("id").cursor("seen").lookback("0"));
    }

    assertThat(run(load(second, mode).key("id").cursor("seen").lookback("0")).rowsRead())
        .as("only the rows without a cursor")
        .isEqualTo(2);
    assertThat(values("id")).containsExactly("0", "1", "2", "3", "4", "5");
  }

  @Test
  void aRangeOfTheCursorAddsTheRowsThatTheTableLacks() throws IOException {
    String first = "id,day\n1,2021-02-03\n2,2021-02-04\n3,\n";
    run(load(first, Mode.APPEND));
    String later = first + "4,2021-02-03\n5,2021-02-04\n6,\n7,2021-02-05\n8,2021-02-06\n";
    CursorRange range = new CursorRange("2021-02-04", "2021-02-05", CursorRange.Boundary.MISSING);

    run(load(later, Mode.APPEND).cursor("day").cursorRange(range));

    assertThat(values("id")).containsExactly("1", "2", "3", "5", "6", "7");
  }

  @Test
  void equalRowsAreCountedAndNotTakenForEachOther() throws IOException {
    for (String csv : List.of("id,day\n1,5\n1,5\n", "id,day\n1,5\n1,5\n1,5\n", "id,day\n1,5\n")) {
      run(load(csv, Mode.APPEND).cursor("day"));
    }

    assertThat(values("id")).hasSize(3);
  }

  @Test
  void aLookbackFindsRowsThatCommitLate() throws IOException {
    String first = "id,seen\n1,2021-02-03T08:55:00Z\n2,2021-02-03T09:00:00Z\n";
    run(load(first, Mode.APPEND).cursor("seen").lookback("10m"));

    TableReport report =
        run(
            load(first + "3,2021-02-03T08:51:00Z\n", Mode.APPEND)
                .cursor("seen")
                .lookback("1 hour")
                .timeZone(ZoneId.of("Asia/Tokyo")));

    assertThat(report.skipped()).isEqualTo(Map.of("previously loaded row", 2L));
    assertThat(values("id")).containsExactly("1", "2", "3");
  }

  @Test
  void textThatWouldPutNumbersOrDatesInTheWrongOrderIsNoCursor() throws IOException {
    run(load("id\n9\n", Mode.APPEND).type("id", "VARCHAR").cursor("id"));
    assertThat(refusal(load("id\n9\n10\n", Mode.APPEND).cursor("id")))
        .hasMessageContainingAll("wrong order", "--type");
    assertThat(refusal(load("id\n03/02/2021\n", Mode.REPLACE).cursor("id")))
        .hasMessageContainingAll("wrong order", "--date-format");
  }

  @Test
  void aCursorFinerThanTheTargetsTimesLoadsItsRowOnce() {
    run(
        route()
            .query("SELECT 0 AS id, repeat('x', 40) AS seen")
            .where("false")
            .to(target().location())
            .table("t"));
    Load load =
        route()
            .query("SELECT 1 AS id, TIMESTAMP_NS '2021-02-03 04:05:06.0000009' AS seen")
            .to(target().location())
            .table("t")
            .mode(Mode.APPEND)
            .cursor("seen");
    for (int run = 0; run < 3; run++) {
      run(load);
    }

    assertThat(values("seen")).containsExactly("2021-02-03 04:05:06.0000009");
  }

  @Test
  void eachFileIsLoadedOnceAndAChangedOneIsRefused() throws IOException {
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Load load = route().from(inbox).to(target().location()).table("t").mode(Mode.APPEND).newFiles();
    Files.writeString(inbox.resolve("monday.csv"), "id\n1\n");
    run(load);
    assertThat(run(load).rowsRead()).isZero();

    Files.writeString(inbox.resolve("monday.csv"), "id\n1\n11\n");
    Files.writeString(inbox.resolve("tuesday.csv"), "id\n2\n");

    assertThat(refusal(load))
        .hasMessageContainingAll("monday.csv has changed", "--changed-files replace|append|skip");
    assertThat(run(load.changedFiles(ChangedFiles.SKIP)).notices())
        .singleElement()
        .asString()
        .contains("monday.csv has changed");
    assertThat(values("id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE"})
  void aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows(Mode mode) throws IOException {
    assumeMode(mode);
    run(load("id,qty\n1,7\n", Mode.CREATE).type("id", "INTEGER").type("qty", "SMALLINT"));
    String wider = "id,qty,note\n2,3000000000,new\n";
    UnaryOperator<Load> keyed = load -> mode == Mode.MERGE ? load.key("id") : load;

    assertThat(refusal(keyed.apply(load(wider, mode)))).hasMessageContaining("--evolve");
    refusal(keyed.apply(load(wider, mode)).evolve().check("id > 9"));
    assertThat(refusal(keyed.apply(load("id,qty\n2,3000000000\n", mode))))
        .hasMessageContaining("--evolve");

    TableReport report = run(keyed.apply(load(wider, mode)).evolve());

    assertThat(report.notices())
        .filteredOn(notice -> notice.startsWith("column "))
        .containsExactly("column \"qty\" is widened to BIGINT", "column \"note\" is added");
    assertThat(values("qty")).containsExactly("7", "3000000000");
    assertThat(values("note")).containsExactly(null, "new");
  }
}
