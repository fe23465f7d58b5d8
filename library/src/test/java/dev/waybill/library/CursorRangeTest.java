package dev.waybill.library;

import static dev.waybill.testkit.TargetTestBase.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.options.CursorRange.Boundary;
import dev.waybill.testkit.DuckDbTestTarget;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Appends whose caller gives the cursor's values. */
final class CursorRangeTest {
  @TempDir Path folder;
  private DuckDbTestTarget source;
  private DuckDbTestTarget target;

  @BeforeEach
  void makeSource() {
    source = new DuckDbTestTarget(folder.resolve("source.duckdb"));
    target = new DuckDbTestTarget(folder.resolve("target.duckdb"));
    source.execute(
        "CREATE TABLE t (name VARCHAR, n INTEGER); INSERT INTO t VALUES ('a', 1), ('b', 2), ('c', 3), ('d', NULL)");
  }

  private Load load(String from, String to, Boundary boundary) {
    return Load.from(source.location())
        .to(target.location())
        .mode(Mode.APPEND)
        .cursor("n")
        .cursorRange(new CursorRange(from, to, boundary));
  }

  private List<String> names() {
    return target.query("SELECT name FROM t ORDER BY name");
  }

  @Test
  void overlappingRangesLoadEachRowOnce() {
    load("2", "2", Boundary.MISSING).run();
    assertThat(names()).containsExactly("b", "d");

    source.execute("INSERT INTO t VALUES ('b', 2), ('e', NULL)");
    load("1", null, Boundary.MISSING).run();
    assertThat(load(null, null, Boundary.MISSING).run().rowsLoaded()).isZero();

    assertThat(names()).containsExactly("a", "b", "b", "c", "d", "e");
  }

  @ParameterizedTest
  @CsvSource({"MISSING, a b c d x", "ALL, a b b c d x", "NONE, a b c d"})
  void theBoundaryDecidesOnlyTheRowsAtTheLowerLimit(Boundary boundary, String expected) {
    load(null, "2", Boundary.MISSING).run();
    source.execute("INSERT INTO t VALUES ('x', 2), ('y', 1)");

    load("2", null, boundary).run();

    assertThat(String.join(" ", names())).isEqualTo(expected);
  }

  @Test
  void withoutAKeyAChangedRowIsNotLoadedAsANewOne() {
    load(null, "2", Boundary.MISSING).run();
    source.execute("UPDATE t SET name = 'x' WHERE n = 2; INSERT INTO t VALUES ('e', NULL)");

    Waybill waybill = load("2", null, Boundary.MISSING).run();

    assertThat(waybill.tables().get(0).notices()).anyMatch(each -> each.contains("have changed"));
    assertThat(names()).containsExactly("a", "b", "c", "d", "e");
  }

  @Test
  void aLimitOfAnotherTypeAndOptionsOfAStoredCursorAreRefused() {
    assertThat(refusal(load("soon", null, Boundary.ALL))).hasMessageContaining("does not suit");
    assertThat(refusal(load("1", null, Boundary.ALL).lookback("1")))
        .hasMessageContaining("stores no cursor");
    assertThat(refusal(load("1", null, Boundary.ALL).mode(Mode.MERGE)))
        .hasMessageContaining("--mode append");
  }
}
