package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.options.FileOptions;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** Files whose values PostgreSQL spells or holds in its own way. */
class FilesTest extends PostgresFixture {
  @Test
  void theServersOwnExportLoadsBack() throws Exception {
    database.execute(
        """
        create table t (id int, i interval, b bool, a int[], y bytea, z timestamptz, s timestamp, d date, c time);
        create table original (like t);
        insert into original values
          (1, '-1 mon +30 days', true, '{1,2}', '\\x00ff', '2031-05-06 07:00+00', 'infinity', '0044-03-15 BC', '24:00'),
          (2, '1 year -3 days +04:05:06.789', false, '{}', '\\x', '0044-03-15 10:00+00 BC', '0001-02-29 10:00:00.5 BC', '-infinity', '00:00'),
          (3, '-00:00:01.5', null, '{NULL}', null, '12345-01-01 00:00+00', '10000-01-01', '5874897-12-31', null)""");
    StringWriter export = new StringWriter();
    try (Connection connection = database.connect()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut("copy original to stdout csv header", export);
    }

    appendCsv(export.toString()).run();

    assertThat(rows()).isEqualTo(database.rows("select * from original order by 1"));
  }

  @Test
  void nanosecondsAreRefusedWithARemedyThatWorks() throws Exception {
    String csv = "at\n2031-05-06 07:00:00.1234567\n";
    assertFails(appendCsv(csv), ErrorCode.VALUE_REFUSED, "line 2", "--type \"at=VARCHAR\"");

    appendCsv(csv).type("at", "VARCHAR").run();

    assertThat(rows()).containsExactly("2031-05-06 07:00:00.1234567");
  }

  @Test
  void aCodeDoesNotLoseItsZerosInAnUnsizedNumeric() throws Exception {
    database.execute("create table t (n numeric)");
    assertFails(appendCsv("n\n0.5\n007\n"), ErrorCode.VALUE_REFUSED, "line 3", "leading zero");

    appendCsv("n\n007\n").type("n", "BIGINT").run();

    assertThat(rows()).containsExactly("7");
  }

  @Test
  void nestedValuesOfJsonAndParquetBecomeArraysAndJsonb() throws Exception {
    Path json =
        Files.writeString(
            folder.resolve("in.jsonl"),
            "{\"l\":[\"a,b\",null],\"s\":{\"n\":1234567890123456.78,\"m\":[[1],[2,3]]}}\n");
    Path parquet = folder.resolve("in.parquet");
    Load.from(json).to(parquet.toString()).run();

    for (Path file : new Path[] {json, parquet}) {
      database.execute("drop table if exists t");
      Load.from(file).to(database.url()).table("t").run();
      assertThat(
              database.rows(
                  "select l[1] || cardinality(l) || trim_scale((s ->> 'n')::numeric) || (s -> 'm')::text from t"))
          .containsExactly("a,b21234567890123456.78[[1], [2, 3]]");
    }
  }

  @Test
  void filteredRowsThatGrowToMegabytesArriveOnce() throws Exception {
    String narrow = "1,a\n".repeat(100_000);
    String wide = ("2," + "x".repeat(1 << 20) + "\n").repeat(80);

    appendCsv("id,note\n" + narrow + wide).where("id > 0").memory(512L << 20).run();

    assertThat(database.rows("select count(*) || ' ' || sum(length(note)) from t"))
        .containsExactly("100080 " + (100_000 + (80 << 20)));
  }

  @Test
  void parquetThatIsReadInPartsGivesEachRowOnceAndNamesItsPlace() throws Exception {
    // One file is divided by its row groups, and the others are gathered.
    int[] firstIds = {0, 1000, 91_000, 92_000, 100_000};
    Path files = Files.createDirectory(folder.resolve("in"));
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      for (int i = 0; i < 4; i++) {
        statement.execute(
            """
            COPY (SELECT range AS id, if(id = 80000, 1 << 20, 1) AS small, -id AS file_row_number, %s
              FROM range(%s, %s)) TO '%s' (ROW_GROUP_SIZE 10000)"""
                .formatted(
                    "true, ".repeat(8),
                    firstIds[i],
                    firstIds[i + 1],
                    files.resolve(i + ".parquet")));
      }
    }
    Load load = Load.from(files).to(database.url()).table("t").jobs(4);

    assertFails(load.type("small", "SMALLINT"), ErrorCode.VALUE_REFUSED, "1.parquet", "row 79001");
    load.type("small", "INTEGER")
        .fileOptions(FileOptions.builder().withFilename(true).build())
        .verifyValues()
        .run();

    assertThat(
            database.rows(
                """
                select right(filename, 9) || ' ' || min(id) || ' ' || count(*) || ' ' || count(distinct id)
                from t where file_row_number = -id group by filename order by 1"""))
        .containsExactly(
            "0.parquet 0 1000 1000",
            "1.parquet 1000 90000 90000",
            "2.parquet 91000 1000 1000",
            "3.parquet 92000 8000 8000");
  }
}
