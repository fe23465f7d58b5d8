package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class NewTableTest extends PostgresFixture {
  private static final String MANY = "select i, repeat('x', 100) as s from range(200000) r(i)";

  @Test
  void typesLeaveRoomAndNestedValuesBecomeArraysOrJsonb() {
    query(
            """
            select 1.50 as a, 70000000000000000001 as b, 'x'::enum('x') as c, [1, null] as d,
              [[1], null] as e, {'n': 1234567890123456.78} as f, map {1: 'a'} as g,
              '2031-05-06 18:20:00.000001'::timestamp_ns as h""")
        .run();
    assertThat(
            database.rows(
                "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 't'::regclass and attnum > 0 order by attnum"))
        .containsExactly(
            "numeric",
            "numeric",
            "text",
            "integer[]",
            "jsonb",
            "jsonb",
            "jsonb",
            "timestamp without time zone");
    assertThat(rows())
        .containsExactly(
            "1.50|70000000000000000001|x|{1,NULL}|[[1], null]|{\"n\": 1234567890123456.78}|{\"1\": \"a\"}|2031-05-06 18:20:00.000001");
  }

  @Test
  void manyBatchesArriveOnce() {
    assertThat(report(query(MANY).check("count(*) = 200000")).rowsLoaded()).isEqualTo(200_000);
    assertThat(database.rows("select count(*), count(distinct i) from t"))
        .containsExactly("200000|200000");
    assertThat(objects()).containsExactly("t");
  }

  @Test
  void namesStayText() {
    query("select 1 as \"a\"\"; b?\", 2 as \"{fn x}\"").table("\"S's\".\"x.\"\"y%s\"").run();
    assertThat(database.rows("select \"a\"\"; b?\", \"{fn x}\" from \"S's\".\"x.\"\"y%s\""))
        .containsExactly("1|2");
    assertThat(objects()).containsExactly("S's", "x.\"y%s");
  }

  @Test
  void systemColumnNameIsRefused() {
    assertFails(query("select 1 as xmin"), ErrorCode.COLUMN_MISMATCH, "\"xmin\"", "--select");
  }

  @Test
  void failedLoadLeavesNoSchema() {
    assertFails(query(MANY).table("fresh.t").check("i < 5"), ErrorCode.CHECK_FAILED);
    assertFails(
        query("select 1 as i").table("fresh.t").check("nothing > 0"),
        ErrorCode.INVALID_SQL,
        "nothing");
    assertThat(objects()).isEmpty();
  }

  @Test
  void defaultPrivilegesAndSearchPathApply() {
    String reader = server.newUser("secret");
    database.execute(
        "create schema app; alter default privileges in schema app grant select on tables to %s; alter database %s set search_path = app"
            .formatted(reader, database.name()));
    query("select 1 as i").run();
    assertThat(database.rows("select has_table_privilege('" + reader + "', 'app.t', 'select')"))
        .containsExactly("t");
  }

  @Test
  void exactNameWinsAndTwoNearOnesAreRefused() {
    database.execute(
        "create table \"Ab\" (i int); create table \"aB\" (i int); create table \"Only\" (i int)");
    append("select 1 as i").table("aB").run();
    append("select 2 as i").table("PUBLIC.only").run();
    assertThat(database.rows("table \"aB\" union all table \"Only\"")).containsExactly("1", "2");
    assertFails(append("select 1 as i").table("ab"), ErrorCode.INVALID_OPTION, "\"Ab\" or \"aB\"");
  }

  @Test
  void oneConnectionIsEnough() {
    String user = server.newUser("secret");
    database.execute(
        "alter user %s connection limit 1; grant create on schema public to %<s".formatted(user));
    query(MANY).to(database.url(user, "secret")).run();
    assertThat(database.rows("select count(*) from t")).containsExactly("200000");
  }

  @Test
  void thousandTablesCommitTogether() throws IOException {
    for (int i = 0; i < 1000; i++) {
      Files.writeString(folder.resolve("t" + i + ".csv"), "n,s\n" + i + ",x\n");
    }
    Load.from(folder).to(database.url()).table("many.{file}").jobs(4).run();
    assertThat(objects()).hasSize(1001);
    assertThat(database.rows("table many.t731")).containsExactly("731|x");
  }

  @Test
  void manyJobsSendNoMoreStreamsThanAUsualServerCanUse() {
    query("select repeat('x', 1000) as s from range(40000)").jobs(24).run();
    // Each stream is a transaction.
    assertThat(database.rows("select count(*), count(distinct xmin::text) <= 8 from t"))
        .containsExactly("40000|t");
  }
}
