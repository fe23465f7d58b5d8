package dev.waybill.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.SqlScript;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB compares two 128-bit columns wrongly on some processors. Loads must be right even so. */
class WideComparisonsTest {
  /** In half of them, a equals b. */
  private static final String ROWS =
      "SELECT range::DECIMAL(38,2) AS a, (range + range % 2)::DECIMAL(38,2) AS b FROM range(10000)";

  @TempDir Path folder;
  private DuckDbTestTarget source;
  private DuckDbTestTarget target;

  @BeforeEach
  void nameFiles() {
    source = new DuckDbTestTarget(folder.resolve("s.duckdb"));
    target = new DuckDbTestTarget(folder.resolve("t.duckdb"));
  }

  private void assertHalfAreTrue(Load load) {
    load.to(target.location()).table("t").mode(Mode.REPLACE).run();
    assertHalfAreTrue();
  }

  private void assertHalfAreTrue() {
    assertThat(target.query("SELECT sum(same::INTEGER) FROM t")).containsExactly("5000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = b",
        "a >= b",
        "a BETWEEN b AND b",
        "nullif(a, b) IS NULL",
        "a IN (b, -1)",
        "md5(a::TEXT)::UUID = md5(b::TEXT)::UUID",
        "list_transform([a], lambda x: x = b)[1]",
        "if(a = b, 1, 0) + if(a = b, 2, 0) = 3"
      })
  void inASelectListAndAQuery(String comparison) {
    assertHalfAreTrue(Load.query(ROWS).select(comparison + " AS same"));
    assertHalfAreTrue(Load.query("SELECT %s AS same FROM (%s)".formatted(comparison, ROWS)));
  }

  @Test
  void inAPivot() {
    assertHalfAreTrue(
        Load.query(
            "SELECT x AS same FROM (PIVOT (SELECT a, 'x' AS k, a = b AS v FROM (%s)) ON k USING first(v))"
                .formatted(ROWS)));
  }

  @Test
  void inWhatASourceStores() {
    source.execute(
        """
        CREATE TABLE g (a DECIMAL(38,2), b DECIMAL(38,2), same BOOLEAN AS (a = b));
        INSERT INTO g %s;
        CREATE VIEW v AS SELECT a, b, a = b AS same FROM g;
        CREATE MACRO alike(x, y) AS x = y
        """
            .formatted(ROWS));

    assertHalfAreTrue(Load.from(source.location()).fromTable("g"));
    assertHalfAreTrue(Load.from(source.location()).fromTable("v"));
    assertHalfAreTrue(Load.from(source.location()).withQuery("FROM v"));
    assertHalfAreTrue(
        Load.from(source.location()).withQuery("SELECT a, b, alike(a, b) AS same FROM g"));
  }

  @Test
  void inACheckOfTheTarget() {
    target.execute("CREATE TABLE t (a DECIMAL(38,2), b DECIMAL(38,2), CHECK (a <= b))");

    Load.query(ROWS).to(target.location()).table("t").mode(Mode.APPEND).run();

    assertThat(target.query("SELECT count(*) FROM t")).containsExactly("10000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t AS SELECT a = b AS same FROM (%s)",
        "CREATE TABLE t AS SELECT *, false AS same FROM (%s); ALTER TABLE t ALTER same TYPE BOOLEAN USING a = b",
        "CREATE TABLE t (a DECIMAL(38,2), b DECIMAL(38,2), same BOOLEAN, CHECK (same = (a = b))); INSERT INTO t SELECT *, a %% 2 = 0 FROM (%s)"
      })
  void inAnSqlStep(String statements) {
    SqlScript.of(List.of(statements.formatted(ROWS)))
        .runIn(Load.query("SELECT 1").to(target.location()));

    assertHalfAreTrue();
  }
}
