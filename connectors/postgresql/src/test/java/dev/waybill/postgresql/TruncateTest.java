package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many rows with {@code --truncate}: indexes are built after them, and nobody can tell. */
class TruncateTest extends PostgresFixture {
  private static final int ROWS = 20_001;
  private static final String TABLE =
      "create table t (id int primary key, s text); create index by_s on t (s); insert into t values (-1, 'old');";

  /** All that the catalog says of the table's indexes and constraints, but OIDs and sizes. */
  private static final String CATALOG =
      """
      select (to_jsonb(i) - 'indexrelid' - 'indexprs' - 'indpred')::text || pg_get_indexdef(indexrelid)
        || (x.relname, relowner, reltablespace, reloptions, obj_description(x.oid, 'pg_class'))::text
        || array(select (attname, attstattarget) from pg_attribute where attrelid = x.oid order by attnum)::text
        || array(select pg_describe_object(refclassid, refobjid, refobjsubid) || deptype::text from pg_depend
          where classid = 'pg_class'::regclass and objid = x.oid order by 1)::text
      from pg_index i join pg_class x on x.oid = indexrelid where indrelid = 't'::regclass
      union all select (to_jsonb(c) - 'oid' - 'conindid')::text || conindid::regclass
        || coalesce(obj_description(oid, 'pg_constraint'), '')
      from pg_constraint c where conrelid = 't'::regclass
      union all select (relreplident, relacl)::text from pg_class where oid = 't'::regclass
      order by 1""";

  record Row(int id, String s) {}

  private Load truncate(IntFunction<String> row) throws IOException {
    return appendCsv(IntStream.range(0, ROWS).mapToObj(row).collect(joining("\n", "id,s\n", "\n")))
        .mode(Mode.REPLACE)
        .truncate();
  }

  private Load truncate() throws IOException {
    return truncate(i -> i + ",s" + i);
  }

  private Map<String, String> indexOids() {
    Map<String, String> oids = new HashMap<>();
    database
        .rows(
            "select indexrelid::regclass, indexrelid from pg_index where indrelid = 't'::regclass")
        .forEach(row -> oids.put(row.split("\\|", -1)[0], row.split("\\|", -1)[1]));
    return oids;
  }

  /** Runs a load that must leave the catalog as it is, and names the indexes that it made anew. */
  private List<String> rebuiltBy(Load load) {
    List<String> catalog = database.rows(CATALOG);
    Map<String, String> before = indexOids();
    assertThat(report(load).rowsLoaded()).isEqualTo(ROWS);
    assertThat(database.rows(CATALOG)).isEqualTo(catalog);
    assertThat(database.rows("select count(*) from t where id >= 0")).containsExactly("" + ROWS);
    Map<String, String> after = indexOids();
    after.entrySet().removeAll(before.entrySet());
    return List.copyOf(after.keySet());
  }

  @Test
  void indexesComeOutAsTheyWere() throws IOException {
    String space = "space_" + database.name();
    database.execute("alter database " + database.name() + " set allow_in_place_tablespaces = on");
    database.execute("create tablespace " + space + " location ''");
    database.execute(
        """
        create table t (id int not null, s text not null, old int, other int);
        alter table t add constraint "Key's" primary key (id) include (s) with (fillfactor = 70)
          using index tablespace %1$s;
        alter table t add constraint one_s unique (s);
        create unique index odd on t (lower(s) collate "POSIX" text_pattern_ops desc nulls last)
          where s <> 'it''s; \\?';
        create index hashed on t using hash (id);
        comment on index odd is 'a \\ and a ''quote''';
        comment on constraint one_s on t is 'of the constraint';
        comment on index one_s is 'of the index';
        alter table t cluster on "Key's", replica identity using index one_s;
        create index targeted on t ((id + 1));
        alter index targeted alter column 1 set statistics 500;
        create index renamed on t (old);
        alter table t rename old to new;
        alter table t add constraint excluding exclude (other with =);
        alter database %2$s set default_tablespace = %1$s"""
            .formatted(space, database.name()));
    assertThat(rebuiltBy(truncate()))
        .containsExactlyInAnyOrder("\"Key's\"", "one_s", "odd", "hashed");
    // Only frozen pages are all visible without a VACUUM.
    assertThat(database.rows("select relallvisible > 0 from pg_class where oid = 't'::regclass"))
        .containsExactly("t");
  }

  @Test
  void aKeyThatAViewDependsOnStays() throws IOException {
    database.execute(TABLE + "create view v as select id, s from t group by id");
    assertThat(rebuiltBy(truncate().to(database.url() + "?autosave=always")))
        .containsExactly("by_s");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table t add unique (s) deferrable initially deferred",
        "create function f() returns trigger language plpgsql as 'begin return null; end';"
            + " create trigger g after insert on t execute function f()",
        "create function f() returns event_trigger language plpgsql as 'begin end';"
            + " create event trigger g on sql_drop execute function f()"
      })
  void indexesStayWhereTriggersWatch(String watcher) throws IOException {
    database.execute(TABLE + watcher);
    assertThat(rebuiltBy(truncate())).isEmpty();
  }

  @Test
  void aUserWhoDoesNotOwnTheTableLoadsIt() throws IOException {
    String user = server.newUser("secret");
    database.execute(TABLE + "grant insert, truncate on t to " + user);
    assertThat(rebuiltBy(truncate().to(database.url(user, "secret")))).isEmpty();
  }

  @Test
  void aDuplicateIsNamedByItsLineOrSetAside() throws IOException {
    database.execute(TABLE);
    Map<String, String> indexes = indexOids();
    Load load = truncate(i -> (i == ROWS - 1 ? 7 : i) + ",s");
    assertFails(load, ErrorCode.VALUE_REFUSED, "in.csv line 20002:", "t_pkey", "(id)=(7)");
    assertThat(rows()).containsExactly("-1|old");
    assertThat(indexOids()).isEqualTo(indexes);

    assertThat(report(load.rejects(folder.resolve("rejects.jsonl"))).rowsRejected()).isEqualTo(1);
    assertThat(indexOids()).containsEntry("t_pkey", indexes.get("t_pkey")).isNotEqualTo(indexes);
  }

  @Test
  void aValueTooLongForAnIndexIsSetAside() throws IOException {
    database.execute(TABLE);
    String noise = new Random(1).longs(400).mapToObj(Long::toHexString).collect(joining());
    Load load = truncate(i -> i + "," + (i == ROWS - 1 ? noise : "s"));
    assertThat(report(load.rejects(folder.resolve("rejects.jsonl"))).rowsRejected()).isEqualTo(1);
    assertThat(database.rows("select count(*) from t")).containsExactly("" + (ROWS - 1));
  }

  @Test
  void aDuplicateAmongRowsThatCanBeReadOnlyOnceIsNamedToo() {
    database.execute(TABLE);
    Iterator<Row> rows =
        IntStream.range(0, ROWS).mapToObj(i -> new Row(i == ROWS - 1 ? 7 : i, "s")).iterator();
    Iterable<Row> once = () -> rows;
    assertFails(
        Load.from(once, Row.class).to(database.url()).table("t").mode(Mode.REPLACE).truncate(),
        ErrorCode.VALUE_REFUSED,
        "row 20001",
        "(id)=(7)");
  }
}
