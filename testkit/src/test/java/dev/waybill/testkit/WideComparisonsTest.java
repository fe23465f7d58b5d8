package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault of DuckDB's on some processors must end in a refusal, never in a wrong value. */
class WideComparisonsTest {
  private static final String ROWS =
      "SELECT range::DECIMAL(38,2) AS a, (range + range % 2)::DECIMAL(38,2) AS b FROM range(10000)";

  @TempDir Path folder;

  private List<String> trueRows(Load load) {
    DuckDbTestTarget target = new DuckDbTestTarget(folder.resolve("t.duckdb"));
    load.to(target.location()).table("t").mode(Mode.REPLACE).run();
    return target.query("SELECT sum(same::INTEGER) FROM t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a = b", "a >= b", "nullif(a, b) IS NULL", "a IN (b, -1)"})
  void aComparisonAsAValueIsRightOrRefused(String comparison) {
    for (Load load :
        List.of(
            Load.query(ROWS).select(comparison + " AS same"),
            Load.query("SELECT %s AS same FROM (%s)".formatted(comparison, ROWS)))) {
      try {
        assertThat(trueRows(load)).containsExactly("5000");
      } catch (LoadException e) {
        assertThat(e).hasMessageContaining("CASE WHEN a = b");
      }
    }
  }

  @Test
  void theRemedyAFilterAndAConstantAlwaysWork() {
    assertThat(
            trueRows(
                Load.query(ROWS)
                    .select("CASE WHEN a = b THEN true WHEN a <> b THEN false END AS same")))
        .containsExactly("5000");
    assertThat(trueRows(Load.query(ROWS).select("a >= 0 AS same").where("a = b OR a < 0")))
        .containsExactly("5000");
  }
}
