package dev.waybill.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbRepeatingTest extends TargetTestBase {
  @Override
  protected DuckDbTestTarget target() {
    return new DuckDbTestTarget(folder.resolve("shop.duckdb"));
  }

  private Load query(String query, Mode mode) {
    return Load.query(query).to(target().location()).table("t").mode(mode);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TIMESTAMP_NS '2031-02-03 04:05:06.0000009'",
        "TIMESTAMPTZ_NS '2031-02-03 04:05:06.0000009+02'",
        "9007199254740993",
        "0.1::DOUBLE",
        "'01J b'",
        "DATE 'infinity'"
      })
  void aCursorKeepsItsFullPrecision(String value) {
    for (int run = 0; run < 3; run++) {
      query("SELECT %s AS seen".formatted(value), Mode.APPEND).cursor("seen").run();
    }

    assertThat(target().query("SELECT count(*) FROM t")).containsExactly("1");
  }

  @Test
  void theKeyDefaultsToThePrimaryKeyAndValuesAreComparedExactly() {
    target()
        .execute(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR COLLATE nocase); INSERT INTO t VALUES (1, 'ann')");

    assertThat(query("SELECT 1 AS id, 'Ann' AS name", Mode.MERGE).run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(0, 1, 0));
    assertThat(target().query("SELECT name FROM t")).containsExactly("Ann");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      CREATE TABLE t (id VARCHAR COLLATE nocase, n INT); INSERT INTO t VALUES ('A', 1), ('a', 1), ('b', 2) | a 5,a 5,b 2,c 3
      CREATE TABLE t (id VARCHAR, n INT, note TEXT DEFAULT 'new'); INSERT INTO t VALUES ('a', 1, 'old'), ('b', 2, 'old') | a 5 old,b 2 old,c 3 new
      CREATE TABLE t (id VARCHAR PRIMARY KEY, n INT); INSERT INTO t VALUES ('a', 1), ('b', 2); CREATE TABLE child (id VARCHAR REFERENCES t (id)); INSERT INTO child VALUES ('a') | a 5,b 2,c 3
      """)
  void aMergeRespellsKeysAndKeepsOtherColumnsAndChildren(String setUp, String expected) {
    target().execute(setUp);

    assertThat(
            query("FROM (VALUES ('a', 5), ('b', 2), ('c', 3)) v(id, n)", Mode.MERGE)
                .key("id")
                .run()
                .tables()
                .get(0)
                .merged())
        .isEqualTo(new MergeCounts(1, 1, 1));
    assertThat(target().query("SELECT concat_ws(' ', *COLUMNS(*)) FROM t"))
        .containsExactlyInAnyOrder(expected.split(",", -1));
  }

  @Test
  void aWideningDoesNotMakeTiesLookNew() {
    query("SELECT 1 AS id, 2 AS qty, DATE '2031-02-03' AS day", Mode.APPEND)
        .cursor("id")
        .cursorName("c")
        .run();

    query(
            "FROM (VALUES (1, 2.00, TIMESTAMP '2031-02-03', NULL), (2, 2.50, TIMESTAMP '2031-02-03 04:00:00', 'x')) v(id, qty, day, note)",
            Mode.APPEND)
        .cursor("id")
        .cursorName("c")
        .evolve()
        .run();

    assertThat(target().query("SELECT concat_ws('|', *COLUMNS(*)) FROM t"))
        .containsExactly("1|2.00|2031-02-03 00:00:00", "2|2.50|2031-02-03 04:00:00|x");
  }

  @Test
  void aLookbackMustSuitItsColumn() {
    assertThat(
            TargetTestBase.refusal(
                query("SELECT 1 AS id", Mode.APPEND).cursor("id").lookback("10m")))
        .hasMessageContaining("--lookback");
    assertThat(
            TargetTestBase.refusal(
                query("SELECT now() AS seen", Mode.APPEND).cursor("seen").lookback("10")))
        .hasMessageContaining("--lookback");
  }

  @Test
  void parentsAreLoadedBeforeTheirLargerChildren() throws IOException {
    target().execute("CREATE TABLE Parent (id INTEGER PRIMARY KEY)");
    target().execute("CREATE TABLE t (id INTEGER, up INTEGER REFERENCES parent (id))");
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("parent.csv"), "id\n1\n");
    Files.writeString(files.resolve("t.csv"), "id,up\n1,1\n2,1\n");

    Load.from(files).to(target().location()).table("{file}").mode(Mode.APPEND).run();

    assertThat(values("id")).containsExactly("1", "2");
  }

  @Test
  void keysThatOnlyTheTableTakesForEqualAreRefused() {
    target()
        .execute("CREATE TABLE t (k TEXT COLLATE nocase, v INT); INSERT INTO t VALUES ('abc', 1)");

    for (String rows : List.of("('ABC', 2), ('Abc', 3)", "('new', 2), ('NEW', 3)")) {
      Load merge =
          Load.query("FROM (VALUES %s) v(k, v)".formatted(rows))
              .to(target().location())
              .table("t")
              .mode(Mode.MERGE)
              .key("k");
      assertThat(TargetTestBase.refusal(merge).code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
    }
    assertThat(target().query("SELECT k || v FROM t")).containsExactly("abc1");
  }

  @Test
  void anUpdateInPlaceWritesTheSignOfAZero() {
    target()
        .execute(
            "CREATE TABLE t (id INT, v FLOAT CHECK (v >= 0), other INT); INSERT INTO t VALUES (1, 0, 7), (2, 0, 8)");

    assertThat(
            query("FROM (VALUES (1, '-0.0'::FLOAT), (2, 0)) v(id, v)", Mode.MERGE)
                .key("id")
                .run()
                .tables()
                .get(0)
                .merged())
        .isEqualTo(new MergeCounts(0, 1, 1));
    assertThat(target().query("SELECT concat_ws(' ', v, other) FROM t ORDER BY id"))
        .containsExactly("-0.0 7", "0.0 8");
  }

  @Test
  void whatCannotBeResumedIsRefusedWithTheReason() {
    String target = target().location();
    assertThatThrownBy(Load.from("-").to(target).resume()::run).hasMessageContaining("a pipe");
    assertThatThrownBy(Load.query("SELECT 1").to(target).resume()::run)
        .hasMessageContaining("a query");
    assertThatThrownBy(Load.from("a.csv").to(target).table("t_{uuid}").resume()::run)
        .hasMessageContaining("{uuid}");
    assertThatThrownBy(Load.from("a.csv").to(folder.resolve("t.parquet").toString()).resume()::run)
        .hasMessageContaining("--resume does not work with");
  }

  /** With so little memory, the rows are compared in several joins. */
  @ParameterizedTest
  @CsvSource({"MERGE, ''", "MERGE, ALTER TABLE t ADD other INTEGER", "SCD2, ''"})
  void manyRowsAreComparedInSlices(Mode mode, String change) {
    String rows = "SELECT 'k' || i AS id, %s AS n%s FROM range(%s) AS r(i)";
    String more =
        IntStream.range(0, 100).mapToObj(i -> ", NULL::BOOLEAN AS c" + i).collect(joining());
    query(rows.formatted("i", more, "0, 300000"), mode).key("id").run();
    target().execute(change + "; CHECKPOINT");
    Load load =
        query(rows.formatted("if(i % 100 = 0, -i, i)", more, "1000, 302000"), mode)
            .key("id")
            .deletes(Deletes.HARD)
            .memory(256 << 20);
    assertThat(load.run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(2000, 2990, 296_010, 1000));
    assertThat(
            target()
                .query(
                    "SELECT concat_ws(' ', count(*), count(*) FILTER (WHERE n < 0)) FROM t"
                        + (mode == Mode.SCD2 ? " WHERE _valid_to IS NULL" : "")))
        .containsExactly("301000 3010");
  }
}
