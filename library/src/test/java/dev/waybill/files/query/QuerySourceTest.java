package dev.waybill.files.query;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.files.source.FileLoads;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuerySourceTest extends FileLoads {
  /** An at sign stands for the test's folder. */
  private Load sql(String query) {
    return Load.query(query.replace("@", folder + "/"));
  }

  @Test
  void anyStatementThatGivesRowsIsAQuery() throws Exception {
    write("a.csv", "k,n\nx,1\ny,2\nx,3\n");
    assertThat(loaded(sql("/* a /* b; */ */ SELECT ';', E'\\';', $$;$$, 1.10, NULL; -- done")))
        .containsExactly(";|';|;|1.10|null");
    assertThat(loaded(sql("DESCRIBE '@a.csv'")).get(1)).startsWith("n|BIGINT");
    assertThat(loaded(sql("SUMMARIZE FROM read_csv('@a.csv')")).get(1)).startsWith("n|BIGINT|1|3");
    assertThat(loaded(sql("TABLE '@a.csv'"))).hasSize(3);
    assertThat(loaded(sql("PIVOT '@a.csv' ON k USING sum(n)"))).containsExactly("4|2");
    assertThat(columns()).containsExactly("x HUGEINT", "y HUGEINT");
    query("ALTER TABLE t RENAME TO earlier");
    load(sql("SHOW TABLES"));
    assertThat(rows()).contains("earlier");
  }

  @Test
  void textForATextColumnKeepsItsSpellingThroughSelectionsAndRenames() throws Exception {
    write("a.csv", "id,version,day\n1,1.5,25/03/2024\n2,1.10,1/3/2024\n");
    for (Load load :
        List.of(
            sql("SELECT id, version AS v, day FROM '@a.csv' WHERE id > 0"),
            sql(
                "SELECT id, version v, day FROM '@a.csv' a WHERE id IN (SELECT DISTINCT id FROM '@a.csv')"),
            sql("SELECT * RENAME (version AS v) FROM read_csv('@a.csv')"),
            from("a.csv").select("* RENAME (version AS v)"))) {
      query("CREATE OR REPLACE TABLE t (id INTEGER, v VARCHAR, day VARCHAR)");
      load(load.mode(Mode.APPEND));
      assertThat(rows()).containsExactly("1|1.5|25/03/2024", "2|1.10|1/3/2024");
    }
    load(sql("SELECT id, version AS v FROM '@a.csv' WHERE v > 1.2").mode(Mode.REPLACE));
    assertThat(query("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void aQueryReadsAWorkbook() throws Exception {
    sample("bins.xlsx");
    assertThat(loaded(sql("SELECT id + 1, bin FROM read_xlsx('@bins.xlsx', sheet = 'Sheet')")))
        .containsExactly("2|null", "3|K7");
  }

  @Test
  void statementThatChangesAnythingIsRefused() throws Exception {
    query("CREATE TABLE kept AS SELECT 1 AS n");
    for (String statement :
        List.of(
            "INSERT INTO kept VALUES (2)",
            "DROP TABLE kept",
            "WITH d AS (DELETE FROM kept RETURNING n) FROM d")) {
      assertRefused(sql(statement), ErrorCode.INVALID_SQL, "must only give rows");
    }
    assertRefused(sql("SELECT 1; SELECT 2"), ErrorCode.INVALID_SQL, "one statement");
    assertRefused(sql("SELEC 1"), ErrorCode.INVALID_SQL, "SELEC");
    assertThat(query("FROM kept")).containsExactly("1");
  }

  @Test
  void repeatedNamesAreRenamed() throws Exception {
    TableReport report = load(sql("SELECT 1 AS a, 2 AS A, 3 AS a_1"));
    assertThat(query("SELECT a, A_2, a_1 FROM t")).containsExactly("1|2|3");
    assertThat(report.notices().toString()).contains("A_2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM '@a.csv'",
        "SELECT a.n FROM \"@a.csv\"",
        "SELECT x FROM '@*.csv' AS named(x)",
        "SELECT p.n FROM p: '@a.csv'",
        "SELECT read_csv.n FROM READ_CSV(['@' || 'a.csv'], header := true)",
        "SELECT n FROM system.main.read_csv_auto('@a.csv') WITH ORDINALITY r WHERE ordinality = 1",
        "SELECT (SELECT max(n) FROM '@a.csv') AS n WHERE 'é.csv' IN ('é.csv', 'b.csv')",
        "SELECT y.n FROM ('@a.csv' x JOIN '@a.csv' y USING (n)), '@a.csv' z",
        "WITH c AS NOT MATERIALIZED (FROM '@a.csv') FROM c UNION FROM c",
        "WITH c AS (FROM '@a.csv') FROM c WHERE n = (SELECT max(n) FROM c)",
        "WITH RECURSIVE r(i, n) AS (SELECT 0, '' UNION ALL SELECT i + 1, a.n FROM r, '@a.csv' WHERE i < 3) SELECT n FROM r WHERE i = 3",
        "SELECT n FROM '@a.csv' WHERE trim(BOTH FROM 'x.csv') IS DISTINCT FROM 'y.csv'"
      })
  void fileIsReadExactlyWhereverItIsNamed(String query) throws Exception {
    // DuckDB's own reader gives -7.
    write("a.csv", "n\n-007\n");
    assertThat(loaded(sql(query))).containsExactly("-007");
  }

  @Test
  void filesThatLookAlikeStayApart() throws Exception {
    write("a.csv", "n\n1\n");
    write("b.csv", "n\n2\n");
    assertThat(
            loaded(
                sql(
                    "SELECT (SELECT sum(n) FROM '@a.csv') AS a, (SELECT sum(n) FROM '@b.csv') AS b")))
        .containsExactly("1|2");
    assertThat(
            loaded(
                sql(
                    "WITH c AS NOT MATERIALIZED (FROM '@a.csv') FROM c WHERE n > 0 UNION ALL FROM c WHERE n < 5")))
        .containsExactly("1", "1");
    assertThat(loaded(sql("SELECT (SELECT max(n) FROM '@a.csv') + COLUMNS(*) FROM (SELECT 1, 2)")))
        .containsExactly("2|3");
    assertThat(loaded(sql("SELECT n, sum(n) OVER (PARTITION BY n) FROM '@*.csv' ORDER BY n")))
        .containsExactly("1|1", "2|2");
  }

  @Test
  void tableWinsOverAFileOfItsName() throws Exception {
    query(
        "CREATE SCHEMA raw; CREATE TABLE raw.json AS SELECT 1 a; CREATE TABLE \"b.csv\" AS SELECT 2 b");
    load(sql("WITH \"c.csv\" AS (SELECT 3) FROM raw.json, \"b.csv\", \"c.csv\""));
    assertThat(rows()).containsExactly("1|2|3");
  }

  @Test
  void textFilesBehindAStoredViewOrMacroAreRefused() throws Exception {
    // DuckDB's own readers give -7 and 1234567890123456.8.
    String csv = literal(write("a.csv", "n\n-007\n").toString());
    String json = literal(write("a.jsonl", "{\"n\":1234567890123456.78}\n").toString());
    query(
        "CREATE VIEW v AS FROM %s; CREATE MACRO m() AS TABLE FROM read_json(%s)"
            .formatted(csv, json));
    for (String query :
        List.of("FROM v", "FROM m()", "SELECT v.n FROM v, '@a.csv'", "PIVOT v ON n")) {
      assertRefused(sql(query), ErrorCode.INVALID_SQL, "name the files in the query itself");
    }
    Path copy = Files.copy(target(), folder.resolve("source.duckdb"));
    assertRefused(Load.from(copy).fromTable("v"), ErrorCode.INVALID_SQL, "view main.v reads CSV");
  }

  @Test
  void lateValueWidensItsColumn() throws Exception {
    write("a.csv", "n,s\n" + "1,padding padding padding\n".repeat(200_000) + "1.5,x\n");
    assertThat(loaded(sql("SELECT sum(n) FROM '@a.csv'"))).containsExactly("200001.5");
    assertThat(
            loaded(
                sql(
                    "WITH c AS NOT MATERIALIZED (FROM '@a.csv') SELECT max(n) FROM c UNION SELECT max(n) FROM c")))
        .containsExactly("1.5");
  }

  @Test
  void optionsOfTheCallAreHonoured() throws Exception {
    write("a.txt", "title\n# remark\n'é;1';1,5;02.01.2031;-\nshort\n".getBytes(ISO_8859_1));
    write("b.csv", "a,b\n007,2\n");
    assertThat(
            loaded(
                sql(
                    "FROM read_csv('@a.txt', sep=';', quote='''', skip=1, comment='#', header=false, encoding='latin-1',"
                        + " names=['a','b','c','d'], nullstr=['-'], dateformat='%d.%m.%Y', decimal_separator=',', null_padding=true, sample_size=-1)")))
        .containsExactly("é;1|1.5|2031-01-02|null", "short|null|null|null");
    assertThat(
            loaded(
                sql(
                    "FROM read_csv('@b.csv', header=true, columns={'x': 'INT', 'y': 'TEXT'}, filename='f')")))
        .containsExactly("7|2|" + folder + "/b.csv");
    assertThat(columns()).containsExactly("x INTEGER", "y VARCHAR", "f VARCHAR");
    assertThat(loaded(sql("FROM read_csv('@b.csv', types=['INT', 'DOUBLE'])")))
        .containsExactly("7|2.0");
    assertThat(loaded(sql("FROM read_csv('@b.csv', auto_detect=false, all_varchar=true)")))
        .containsExactly("a|b", "007|2");
  }

  @Test
  void typesMayHaveDuckDbsOtherNames() throws Exception {
    write("a.csv", "a,b,c,d,e\n1,2,3,4,5\n");
    load(
        sql(
            "FROM read_csv('@a.csv', types=['nvarchar', 'int64', 'dec(5,2)', 'uint8', 'character varying'])"));
    assertThat(columns())
        .containsExactly("a VARCHAR", "b BIGINT", "c DECIMAL(5,2)", "d UTINYINT", "e VARCHAR");
  }

  @Test
  void whatCannotBeHonouredIsRefusedByName() throws Exception {
    write("a.csv", "a,b\n1.5,2\n");
    assertRefused(
        sql("FROM read_csv('@a.csv', normalize_names=true)"),
        ErrorCode.INVALID_SQL,
        "normalize_names");
    assertRefused(
        sql("FROM read_csv('@a.csv', types={'c': 'INT'})"), ErrorCode.INVALID_SQL, "\"c\"");
    assertRefused(
        sql("FROM read_csv('@a.csv', types={'a': 'INT'})"), ErrorCode.VALUE_REFUSED, "line 2");
    assertRefused(sql("FROM query_table('@a.csv')"), ErrorCode.INVALID_SQL, "query_table");
    assertRefused(sql("FROM '@missing.csv'"), ErrorCode.SOURCE_NOT_FOUND, "missing.csv");
  }

  @Test
  void badAndSkippedRowsReachTheWaybill() throws Exception {
    write("a.csv", "a,b\n1,2\n\n3,4,5\n6,7\n8,9\n");
    assertRefused(sql("SELECT a FROM '@a.csv'"), ErrorCode.MALFORMED_INPUT, "a.csv line 4");
    TableReport report = load(sql("SELECT a FROM read_csv('@a.csv', ignore_errors=true)"));
    assertThat(rows()).containsExactly("1", "6", "8");
    assertThat(report.skipped())
        .containsEntry("ignored bad row", 1L)
        .containsEntry("blank line", 1L);
    assertThat(report.decisions().toString()).contains("a.csv");
  }

  @Test
  void rejectsNeverOverwriteAFileThatTheQueryReads() throws Exception {
    Path file = write("a.jsonl", "{\"n\":1}\n");
    assertRefused(sql("FROM '@a.jsonl'").rejects(file), ErrorCode.INVALID_OPTION, "--rejects");
    load(sql("SELECT (SELECT max(n) FROM '@a.jsonl')"));
    assertThat(query("SELECT column_1 FROM t")).containsExactly("1");
  }

  @Test
  void jsonKeepsItsDigits() throws Exception {
    write("a.jsonl", "{\"amount\":1234567890123456.78,\"other\":1}\n");
    assertThat(loaded(sql("SELECT amount FROM read_ndjson('@a.jsonl')")))
        .containsExactly("1234567890123456.78");
    assertThat(loaded(sql("FROM read_json('@a.jsonl', columns={absent: 'INT', other: 'INT'})")))
        .containsExactly("null|1");
  }

  @Test
  void parquetIsWidenedAndKeepsItsPushdown() throws Exception {
    parquet("k=1/a.parquet", "SELECT 1 AS n, 'x' AS unused");
    parquet("k=2/a.parquet", "SELECT 1.5 AS n");
    assertThat(
            loaded(
                sql(
                    "SELECT n, k, file_row_number FROM parquet_scan('@*/*.parquet', file_row_number=true)")))
        .containsExactly("1.0|1|0", "1.5|2|0");
    parquet("b.parquet", "SELECT range AS n, 'x' AS unused FROM range(9)");
    try (LoadScope session = session();
        Closer closer = new Closer()) {
      String query = "SELECT n FROM '" + folder + "/b.parquet' WHERE n > 5";
      SqlScan scan =
          (SqlScan)
              new QuerySource(query, null, FileOptions.DEFAULT, session.context())
                  .plan(ReadRequest.DEFAULT);
      String plan =
          DuckDb.of(session.context())
              .query(
                  "EXPLAIN (FORMAT json) "
                      + scan.open(DuckDb.of(session.context()), new NoRejects(), closer),
                  row -> row.getString(2))
              .get(0);
      assertThat(plan).contains("\"Filters\": \"(c0 > 5)\"", "\"Projections\": \"c0\"");
    }
  }

  @Test
  void fileThatIsScannedOnceIsNotStaged() throws Exception {
    String file = literal(write("a.csv", "n\n1\n").toString());
    assertThat(stagedTables("SELECT sum(a.n) FROM " + file + " a JOIN " + file + " b USING (n)"))
        .isZero();
    assertThat(
            stagedTables(
                "SELECT (SELECT max(n + i) FROM "
                    + file
                    + ") + COLUMNS(*) FROM (SELECT range AS i, 2 AS j FROM range(2))"))
        .isOne();
  }

  @Test
  void queryThatOnlyChoosesFilesGivesTheirOwnBatches() throws Exception {
    String file = literal(write("a.csv", "n\n1\n").toString());
    String named = "SELECT * EXCLUDE (filename) FROM read_csv(@, filename = true) ";
    for (String query :
        List.of(
            "SELECT * FROM read_csv(@, columns = {'m': 'INTEGER'}) AS rcsv",
            named,
            named + "r WHERE [filename] IN (SELECT [file] FROM glob(@))",
            named + "WHERE [filename] IN (SELECT [file] FROM glob(@)) IS TRUE")) {
      assertThat(plan(query.replace("@", file))).as(query).isInstanceOf(BatchScan.class);
    }
    for (String query :
        List.of(
            "FROM @ LIMIT 1",
            "FROM @ AS renamed(m)",
            "FROM read_csv(@) WITH ORDINALITY",
            "FROM read_csv(@, ignore_errors = true)",
            named + "WHERE filename IN (@) AND n > 1",
            named + "WHERE filename IN (SELECT @ WHERE n > 1)")) {
      assertThat(plan(query.replace("@", file))).as(query).isInstanceOf(SqlScan.class);
    }
  }

  @Test
  void filenameThatTheFilesHaveThemselvesIsTheOneExcluded() throws Exception {
    write("a.csv", "n,filename\n1,x\n2,y\n");
    assertThat(
            loaded(
                sql(
                    "SELECT * EXCLUDE filename FROM read_csv('@a.csv', filename = true) WHERE filename IN ('y', '@a.csv')")))
        .containsExactly("2|" + folder + "/a.csv");
  }

  private Scan plan(String query) {
    try (LoadScope session = session()) {
      return new QuerySource(query, null, FileOptions.DEFAULT, session.context())
          .plan(ReadRequest.DEFAULT);
    }
  }

  private long stagedTables(String query) {
    try (LoadScope session = session();
        Closer closer = new Closer()) {
      ((SqlScan)
              new QuerySource(query, null, FileOptions.DEFAULT, session.context())
                  .plan(ReadRequest.DEFAULT))
          .open(DuckDb.of(session.context()), new NoRejects(), closer);
      return DuckDb.of(session.context())
          .queryLong("SELECT count(*) FROM duckdb_tables() WHERE temporary");
    }
  }
}
