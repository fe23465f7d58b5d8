package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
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
                  "select l[1] || cardinality(l) || (s ->> 'n') || (s -> 'm')::text from t"))
          .containsExactly("a,b21234567890123456.78[[1], [2, 3]]");
    }
  }
}
