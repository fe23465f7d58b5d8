package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeTest extends PostgresFixture {
  private Load merge(String sql) {
    return query(sql).mode(Mode.MERGE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "json | '{\"a\": 1}' | '{\"a\":1}'",
        "citext | 'a' | 'A'",
        "interval | '1 day' | '24:00:00'",
        "float8 | '0'::double | '-0.0'::double",
        "text collate blind | 'a' | 'A'",
        "point | '(1,2)' | '(1,3)'"
      })
  void onlyARowThatDiffersIsWritten(String type, String first, String second) {
    database.execute(
        """
        create extension citext;
        create collation blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        create table t (id int primary key, v %s)"""
            .formatted(type));
    String both = "from (values (1, %s), (2, %s)) v(id, v)";
    merge(both.formatted(first, first)).run();
    List<String> version = database.rows("select xmin from t where id = 1");

    assertThat(report(merge(both.formatted(first, second))).merged())
        .isEqualTo(new MergeCounts(0, 1, 1));
    assertThat(database.rows("select xmin from t where id = 1")).isEqualTo(version);
    assertThat(database.rows("select distinct v::text collate \"C\" from t")).hasSize(2);
  }

  @Test
  void aHundredthOfATableIsFoundByItsIndexWithNullKeysToo() throws InterruptedException {
    database.execute(
        """
        create table t (id int, bay int, note text) with (autovacuum_enabled = off);
        create unique index on t (id, bay);
        insert into t select g, nullif(g % 1000, 0), repeat('x', 100) from generate_series(1, 50000) g;
        analyze t""");
    String scanned = "select seq_tup_read from pg_stat_user_tables where relname = 't'";

    Load load =
        merge(
            "select id, nullif(id % 1000, 0) as bay, 'new' as note from range(100, 50101, 100) r(id)");
    assertThat(report(load.key("id", "bay")).merged()).isEqualTo(new MergeCounts(1, 500, 0));

    await(scanned + " and n_tup_upd = 500");
    assertThat(database.rows(scanned)).containsExactly("0");
    assertThat(objects()).containsExactly("t");
  }

  @Test
  void keysThatOnlyTheTableTakesForEqualAreRefused() {
    database.execute("create extension citext; create table t (id citext primary key)");
    assertFails(merge("from (values ('a'), ('A')) v(id)"), ErrorCode.DUPLICATE_KEY, "--key");
  }

  @Test
  void triggersSequencesAndSelfReferencesKeepWorking() {
    database.execute(
        """
        create table t (id int generated always as identity primary key, boss int references t, edits int default 0);
        create function edit() returns trigger language plpgsql as $$ begin new.edits = old.edits + 1; return new; end $$;
        create trigger edit before update on t for each row execute function edit();
        insert into t (boss) values (null), (null)""");

    merge("from (values (1, 9), (2, null), (9, 1)) v(id, boss)").run();

    assertThat(database.rows("select edits from t order by id")).containsExactly("1", "0", "0");
    assertThat(database.rows("select nextval('t_id_seq')")).containsExactly("10");
  }

  @Test
  void aUserWhoMayCreateNothingMergesAndSetsRowsAside() throws IOException {
    database.execute(
        """
        revoke create on schema public from public;
        create table t (id int primary key, qty int not null check (qty > 0));
        grant select, insert, update on t to public""");
    Path rejects = folder.resolve("rejects.jsonl");

    appendCsv("id,qty\n1,5\n2,\n3,-1\n")
        .mode(Mode.MERGE)
        .to(database.url(server.newUser("secret"), "secret"))
        .rejects(rejects)
        .run();

    assertThat(database.rows("select id from t")).containsExactly("1");
    assertThat(Files.readString(rejects)).contains("\"line\":3", "\"line\":4");
  }

  @Test
  void aMergeWaitsForAnotherWriterOfTheSameKey() throws Exception {
    database.execute("create table t (id int, note text)");
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin; insert into t values (1, 'first')");
      CompletableFuture<TableReport> load =
          CompletableFuture.supplyAsync(
              () -> report(merge("select 1 as id, 'second' as note").key("id")));
      awaitBlockedStatement();
      statement.execute("commit");
      assertThat(load.get().merged()).isEqualTo(new MergeCounts(0, 1, 0));
    }
    assertThat(database.rows("select note from t")).containsExactly("second");
  }

  @Test
  void wideningKeepsTheCollationAndNamesAViewInItsWay() {
    database.execute("create table t (id varchar(1) collate \"C\"); create view seen as table t");
    Load load = append("select 'ab' as id").evolve();
    assertFails(load, ErrorCode.COLUMN_MISMATCH, "view seen", "drop what depends");

    database.execute("drop view seen");
    load.run();
    assertThat(database.rows("select id || collation for (id) from t")).containsExactly("ab\"C\"");
  }

  @ParameterizedTest
  @CsvSource({"APPEND, false", "MERGE, false", "REPLACE, false", "REPLACE, true"})
  void parentsAreLoadedBeforeTheirLargerChildren(Mode mode, boolean truncate) throws IOException {
    database.execute(
        """
        create table parent (id int primary key);
        create table child (id int primary key, parent int references parent on delete cascade);
        create table a (id int primary key, child int references child);
        insert into parent values (0); insert into child values (0, 0); insert into a values (0, 0)""");
    Files.writeString(folder.resolve("parent.csv"), "id\n1\n");
    Files.writeString(folder.resolve("child.csv"), "id,parent\n1,1\n2,1\n");
    Files.writeString(folder.resolve("a.csv"), "id,child\n1,1\n2,1\n3,2\n4,2\n");
    Load load = Load.from(folder).to(database.url()).table("{file}").mode(mode);

    (truncate ? load.truncate() : load).run();

    assertThat(
            database.rows("select id from a join (select id as child from child) c using (child)"))
        .hasSize(mode == Mode.REPLACE ? 4 : 5);
  }

  private List<String> indexes() {
    return database.rows(
        "select regexp_replace(indexdef, '.* USING ', '') from pg_indexes where tablename = 't'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id | btree (id)",
        "id,word | btree (id, word)",
        "essay | hash (essay)",
        "day,essay | hash (essay)"
      })
  void aTableThatAMergeCreatesHasAnIndexOnItsKey(String key, String index) {
    Load load =
        merge(
                """
                select nullif(n, 1) as id, nullif('w' || n, 'w2') as word, date '2030-01-01' as day,
                  (select string_agg(md5(n || '-' || i), '' order by i) from range(400) r(i)) as essay
                from range(3) rows(n)""")
            .key(key.split(","));

    load.run();

    assertThat(indexes()).containsExactly(index);
    assertThat(report(load).merged()).isEqualTo(new MergeCounts(0, 0, 3));
  }

  @Test
  void aKeyThatNoIndexTakesStillCreatesItsTable() {
    database.execute("create table source as select point(1, 2) as id");
    Load load =
        Load.from(database.url())
            .fromTable("source")
            .to(database.url())
            .table("t")
            .mode(Mode.MERGE)
            .key("id");

    load.run();

    assertThat(rows("id::text")).containsExactly("(1,2)");
    assertThat(indexes()).isEmpty();
    assertFails(load, ErrorCode.INVALID_OPTION, "point", "choose another --key");
  }

  private List<String> rows(String columns) {
    return database.rows("select " + columns + " from t order by 1");
  }

  @Test
  void absentValuesAndOlderRowsLeaveStoredValuesOfAnyType() throws IOException {
    database.execute(
        """
        create domain label as text not null;
        create table t (id int primary key, at int, name label, doc json, qty int not null check (qty > 0));
        insert into t values (1, 5, 'ann', '{"a": 1}', 1), (2, 5, 'bob', '{"b": 2}', 2), (3, 5, 'cy', '[]', 3)""");
    Path in =
        Files.writeString(
            folder.resolve("in.jsonl"),
            """
            {"id": 1, "at": 6, "name": "anne"}
            {"id": 2, "at": 5, "doc": null, "qty": 7}
            {"id": 3, "at": 4, "name": "old", "qty": 9}
            {"id": 4, "at": 1, "name": "di", "doc": {"d": 4}, "qty": 4}
            """);

    TableReport report =
        report(Load.from(in).to(database.url()).table("t").mode(Mode.MERGE).cursor("at"));

    assertThat(report.merged()).isEqualTo(new MergeCounts(1, 2, 1));
    assertThat(rows("id, at, name, doc::jsonb, qty"))
        .containsExactly(
            "1|6|anne|{\"a\": 1}|1", "2|5|bob|NULL|7", "3|5|cy|[]|3", "4|1|di|{\"d\": 4}|4");
  }
}
