package dev.waybill.jdbc.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.testkit.SqlSourceTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteSourceTest extends SqlSourceTestBase {
  @TempDir private Path files;

  @Override
  protected SqliteFile source() {
    return SqliteFile.withLog(files.resolve("source.db"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "INTEGER | 1 | 9007199254740993 | BIGINT 1 9007199254740993",
        "INTEGER | 1 | 1.5 | DOUBLE 1.0 1.5",
        "INTEGER | 1 | 'n/a' | VARCHAR 1 n/a",
        "NUMERIC | 0.1 | 9007199254740993 | VARCHAR 0.1 9007199254740993",
        "REAL | 1 | 0.30000000000000004 | DOUBLE 1.0 0.30000000000000004",
        "TEXT | '007' | 8 | VARCHAR 007 8",
        "DECIMAL(5,2) | 1 | 1.1 | DECIMAL(5,2) 1.00 1.10",
        "DECIMAL(5,2) | 1 | 1.125 | DOUBLE 1.0 1.125",
        "BOOLEAN | 0 | 1 | BOOLEAN false true",
        "BOOLEAN | 0 | 6 | BIGINT 0 6",
        "DATE | '2031-02-28' | '2031-02-30' | VARCHAR 2031-02-28 2031-02-30",
        "DATETIME | 0 | 1700000000 | BIGINT 0 1700000000",
        "BLOB | 'a' | 'b' | VARCHAR a b"
      })
  void storedValuesDecideTheTypeHoweverLateTheyCome(
      String type, String first, String last, String expected) {
    execute("CREATE TABLE t (id INTEGER PRIMARY KEY, v %s)".formatted(type));
    insert("t", 1500, id -> id + ", " + (id < 1500 ? first : last));
    load().run();
    assertThat(
            copy()
                .query(
                    "SELECT concat_ws(' ', typeof(first(v)), arg_min(v, id), arg_max(v, id)) FROM t"))
        .containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x'00'", "CAST(x'FF' AS TEXT)"})
  void aValueThatNoTypeSharesWithTheOthersIsRefusedWithItsKey(String value) {
    execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v)",
        "INSERT INTO t VALUES (1, 'a'), (2, %s)".formatted(value));
    assertThat(refusal(load())).hasMessageContainingAll("table t at id = 2", "column \"v\"");
  }

  @ParameterizedTest
  @CsvSource({"delete, 1", "wal, 0"})
  void aLargeTableIsSplitOnlyWhereReadersShareAView(String journal, int decisions) {
    execute(
        "PRAGMA journal_mode = " + journal,
        "CREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300000) SELECT i, printf('%060d', i) AS v FROM n");
    assertThat(load().run().tables().get(0).decisions()).hasSize(decisions);
    assertThat(copy().query("SELECT concat(count(*), ' ', count(DISTINCT i)) FROM t"))
        .containsExactly("300000 300000");
  }

  @Test
  void aTableOfFewLongRowsIsSplitToo() {
    execute(
        "PRAGMA journal_mode = delete",
        "CREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 20000) SELECT i, zeroblob(1000) AS v FROM n");
    assertThat(load().run().tables().get(0).decisions())
        .singleElement()
        .asString()
        .contains("ranges");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16le", "UTF-16be"})
  void textIsReadInAnyEncoding(String encoding) throws SQLException {
    SqliteFile file = new SqliteFile(files.resolve("source.db"));
    try (Connection connection = file.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA encoding = '%s'".formatted(encoding));
      statement.execute("CREATE TABLE t (v TEXT, d DATE)");
      statement.execute("INSERT INTO t VALUES ('é😀', '2031-02-28'), ('', NULL)");
    }
    assertThat(file.query("PRAGMA encoding")).containsExactly(encoding);
    load().run();
    assertThat(copy().query("SELECT concat(v, '|', d + 1) FROM t"))
        .containsExactly("é😀|2031-03-01", "|");
  }

  @Test
  void rowsFarWiderThanABatchAreRead() {
    execute(
        "CREATE TABLE t AS WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 12) SELECT zeroblob(3000000) AS v FROM n");
    load().run();
    assertThat(copy().query("SELECT sum(octet_length(v)) FROM t")).containsExactly("36000000");
  }

  @Test
  void aMissingFileIsNotCreatedAndAnotherKindIsNamed() throws IOException {
    assertThat(refusal(load()).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
    assertThat(files).isEmptyDirectory();

    Files.writeString(files.resolve("source.db"), "id,name\n".repeat(100));
    assertThat(refusal(load())).hasMessageContaining("not a database");
  }

  @Test
  void columnsWithoutValuesHaveTheirDeclaredMeaning() {
    execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, doc JSON, uid UUID, at TIME)",
        "INSERT INTO t (id) VALUES (1)");
    load().run();
    execute(
        "INSERT INTO t VALUES (2, '{\"a\":1}', '0e37df36-f698-11e6-8dd4-cb9ced3df976', '10:11:12')");

    load().mode(Mode.MERGE).run();

    assertThat(
            copy()
                .read(
                    "SELECT concat_ws(' ', doc.a, typeof(uid), uid, typeof(\"at\"), \"at\") FROM t WHERE id = 2"))
        .containsExactly("1 UUID 0e37df36-f698-11e6-8dd4-cb9ced3df976 TIME 10:11:12");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TEXT", "DATETIME"})
  void aCursorOfTextWithOffsetsIsNotTakenInItsLetterOrder(String type) {
    execute(
        "CREATE TABLE t (id INTEGER, at %s)".formatted(type),
        "INSERT INTO t VALUES (1, '2020-10-25T02:50:00+02:00')");
    Load load = load().mode(Mode.APPEND).cursor("at").lookback("0");
    load.run();
    execute("INSERT INTO t VALUES (2, '2020-10-25T02:10:00+01:00')");

    assertThat(refusal(load)).hasMessageContainingAll("wrong order", "--type COLUMN=TIMESTAMPTZ");
    load.type("at", "TIMESTAMPTZ").run();

    assertThat(copy().read("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }
}
