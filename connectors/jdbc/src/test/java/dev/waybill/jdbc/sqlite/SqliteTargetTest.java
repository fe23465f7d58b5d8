package dev.waybill.jdbc.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteTargetTest extends TargetTestBase {

  @Override
  protected SqliteFile target() {
    return new SqliteFile(folder.resolve("a b?c%20.db"));
  }

  @Test
  void aFailedFirstLoadAndADryRunLeaveNoFile() {
    refusal(load("FROM range(100000) t(id)").check("id < 0"));
    load("SELECT 1 AS id").dryRun().run();
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "NUMERIC | 'x7' | '007'",
        "DECIMAL(38,10) | 0.1 | 1234567890123456789.5",
        "INTEGER UNIQUE ON CONFLICT REPLACE | 1 | 1",
        "INTEGER CHECK (v > 0) | 1 | 0"
      })
  void whatSqliteWouldChangeOrDropIsRefused(String type, String fits, String doesNot) {
    target().execute("CREATE TABLE t (id INTEGER, v %s)".formatted(type));
    load("SELECT 1 AS id, %s AS v".formatted(fits)).mode(Mode.APPEND).run();
    assertThat(refusal(load("SELECT 2 AS id, %s AS v".formatted(doesNot)).mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void aCheckComparesLongDecimalsAsNumbers() {
    assertThat(refusal(load("SELECT -1.5::DECIMAL(18,2) AS id").check("min(id) > 0")).code())
        .isEqualTo(ErrorCode.CHECK_FAILED);
  }

  @Test
  void aReplaceDoesNotCountTheRowsOfATrigger() {
    target().execute("CREATE TABLE t AS SELECT 1 AS id UNION SELECT 2");
    target().execute("CREATE TABLE gone (id INTEGER)");
    target()
        .execute(
            "CREATE TRIGGER note AFTER DELETE ON t BEGIN INSERT INTO gone VALUES (old.id); END");
    assertThat(load("SELECT 9 AS id").mode(Mode.REPLACE).run().tables().get(0).rowsRemoved())
        .isEqualTo(2);
  }

  @Test
  void aSchemaBecomesPartOfTheName() {
    load("SELECT 1 AS id").table("sales.orders").run();
    assertThat(target().tables()).containsExactly("sales_orders");
  }

  @Test
  void aBrokenForeignKeyStopsTheCommit() {
    target().execute("CREATE TABLE parent (id INTEGER PRIMARY KEY)");
    target().execute("CREATE TABLE t (id INTEGER REFERENCES parent)");
    assertThat(refusal(load("SELECT 1 AS id").mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.CONSTRAINT_VIOLATED);
    assertThat(ids()).isEmpty();
  }

  @Test
  void typesSurviveARoundTrip() {
    String row =
        "SELECT true AS a, 1.10::DECIMAL(9,2) AS b, 9999999999999999.99::DECIMAL(18,2) AS c, DATE '1582-10-10' AS d, TIMESTAMP '2024-09-29 03:00:00.5' AS e, TIMESTAMPTZ '2024-01-01 00:00:00+01' AS f, ''::BLOB AS g";
    load(row).verifyValues().run();
    DuckDbTestTarget copy = new DuckDbTestTarget(folder.resolve("copy.duckdb"));

    Load.from(target().location()).to(copy.location()).run();

    assertThat(copy.query("SELECT typeof(t) || t::VARCHAR FROM t"))
        .isEqualTo(copy.query("SELECT typeof(t) || t::VARCHAR FROM (" + row + ") t"));
  }
}
