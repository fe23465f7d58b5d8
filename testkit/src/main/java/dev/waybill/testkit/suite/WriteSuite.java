package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.testkit.Route;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Creating, appending and replacing, and failing at each of their steps. */
abstract class WriteSuite extends TargetSuite {

  /** Enough for several batches to be written before the last row is met. */
  private static final int MANY = 20_000;

  WriteSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  private void assertAppendIsRefused(Load load) {
    assertThat(refusal(load.mode(Mode.APPEND)).code()).isEqualTo(ErrorCode.TABLE_EXISTS);
  }

  @Test
  void everyRowOfManyBatchesArrivesOnce() {
    TableReport report =
        load("SELECT range::INTEGER AS id FROM range(" + MANY + ")").run().tables().get(0);

    assertThat(report.rowsRead()).isEqualTo(MANY);
    assertThat(report.rowsLoaded()).isEqualTo(MANY);
    assertThat(ids()).isEqualTo(IntStream.range(0, MANY).mapToObj(Integer::toString).toList());
    assertThat(target().tables()).containsExactly("t");
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "REPLACE"})
  void appendAndReplaceCreateAMissingTableAndThenChangeIt(Mode mode) {
    assertThat(load(OLD_ROWS).mode(mode).run().tables().get(0).created()).isTrue();
    if (mode == Mode.APPEND && !appends()) {
      assertAppendIsRefused(load("SELECT 9 AS id"));
      assertThat(ids()).containsExactly("1", "2", "3");
      return;
    }
    assertThat(load("SELECT 9 AS id").mode(mode).run().rowsLoaded()).isEqualTo(1);

    assertThat(ids()).isEqualTo(mode == Mode.APPEND ? List.of("1", "2", "3", "9") : List.of("9"));
    assertThat(target().tables()).containsExactly("t");
  }

  @Test
  void aReplaceCountsTheRowsThatItRemovesAndSaysWhenNoneCame() {
    assertThat(load(OLD_ROWS).mode(Mode.REPLACE).run().tables().get(0).rowsRemoved()).isZero();

    TableReport smaller = load("SELECT 9 AS id").mode(Mode.REPLACE).run().tables().get(0);
    TableReport empty = load("SELECT 9 AS id WHERE false").mode(Mode.REPLACE).run().tables().get(0);

    assertThat(smaller.rowsRemoved()).isEqualTo(3);
    assertThat(smaller.notices()).noneMatch(notice -> notice.contains("no rows came"));
    assertThat(empty.rowsRemoved()).isEqualTo(1);
    assertThat(empty.notices()).anyMatch(notice -> notice.matches("no rows came, .* it had 1 row"));
  }

  @Test
  void namesStayText() {
    String odd = "it's \"odd\"; -- `x`]";
    load("SELECT 1 AS id, 'v' AS " + DuckDbSql.identifier(odd))
        .table(new TableName(null, odd).toString())
        .run();

    assertThat(target().values(new TableName(null, odd), odd, DataType.VARCHAR))
        .containsExactly("v");
  }

  @Test
  void aCheckSeesOnlyTheNewRows() {
    load(OLD_ROWS).run();

    load("SELECT 9 AS id")
        .mode(appends() ? Mode.APPEND : Mode.REPLACE)
        .check("count(*) = 1 AND min(id) = 9")
        .check("id > 5")
        .run();

    assertThat(ids()).isEqualTo(appends() ? List.of("1", "2", "3", "9") : List.of("9"));
  }

  /** The steps at which a load can fail. */
  enum Failure {
    PLANNING(ErrorCode.INVALID_SQL),
    FIRST_ROW(ErrorCode.VALUE_REFUSED),
    LAST_ROW(ErrorCode.VALUE_REFUSED),
    CANCELLED(ErrorCode.CANCELLED),
    CHECK(ErrorCode.CHECK_FAILED);

    final ErrorCode code;

    Failure(ErrorCode code) {
      this.code = code;
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CREATE", "APPEND", "REPLACE"})
  void aFailureAtAnyStepLeavesTheOldData(Mode mode) {
    if (mode != Mode.CREATE) {
      load(OLD_ROWS).run();
    }
    for (Failure failure : Failure.values()) {
      LoadException refusal = refusal(failing(failure).mode(mode));

      ErrorCode expected =
          mode == Mode.APPEND && !appends() ? ErrorCode.TABLE_EXISTS : failure.code;
      assertThat(refusal.code()).as("%s: %s", failure, refusal.getMessage()).isEqualTo(expected);
      if (expected == ErrorCode.VALUE_REFUSED) {
        assertThat(refusal).hasMessageContaining("oops");
      }
      if (mode == Mode.CREATE) {
        assertThat(target().tables()).as("%s", failure).isEmpty();
      } else {
        assertThat(target().tables()).as("%s", failure).containsExactly("t");
        assertThat(ids()).as("%s", failure).containsExactly("1", "2", "3");
      }
    }
  }

  private Load failing(Failure failure) {
    String failingAt =
        "SELECT (CASE WHEN range = %s THEN 'oops' ELSE range::VARCHAR END)::INTEGER AS id FROM range("
            + MANY
            + ")";
    return switch (failure) {
      case PLANNING -> load(OLD_ROWS).select("missing");
      case FIRST_ROW -> load(failingAt.formatted(0));
      case LAST_ROW -> load(failingAt.formatted(MANY - 1));
      case CANCELLED ->
          load("SELECT (range % 9)::INTEGER AS id FROM range(100_000_000_000)")
              .to("cancelled://" + target().location());
      case CHECK -> load("SELECT range::INTEGER AS id FROM range(20)").check("max(id) < 10");
    };
  }
}
