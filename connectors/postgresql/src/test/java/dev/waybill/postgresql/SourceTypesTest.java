package dev.waybill.postgresql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class SourceTypesTest extends SourceFixture {
  private static final String OWN_TYPES =
      """
      create type mood as enum ('sad', 'it''s ok'); create domain price as numeric(7,2);
      create type pair as (a int, b text);""";

  /** A type, a value, and both as DuckDB has them; an equals sign stands for the same value. */
  private static final List<String[]> VALUES =
      """
      boolean | true | BOOLEAN | =
      smallint | -32768 | SMALLINT | =
      bigint | -9223372036854775808 | BIGINT | =
      oid | 4294967295 | UINTEGER | =
      real | NaN | FLOAT | nan
      float8 | 0.30000000000000004 | DOUBLE | =
      numeric(9,5) | 0.00042 | DECIMAL(9,5) | =
      numeric(5,-2) | -1234500 | DECIMAL(7,0) | =
      numeric(2,5) | 0.00042 | DECIMAL(5,5) | .00042
      numeric(50,2) | 12.50 | DECIMAL(38,2) | =
      numeric(9,2) | NaN | VARCHAR | =
      numeric | 1.50 | DECIMAL(18,4) | 1.5000
      numeric | -9999999999999999999999999999.9999999999 | DECIMAL(38,10) | =
      numeric | 1234567890123456789012345678901234567890.1234567891 | VARCHAR | =
      numeric | -Infinity | VARCHAR | =
      price | 5.10 | DECIMAL(7,2) | =
      money | -92233720368547758.08 | DECIMAL(19,2) | =
      varchar(3) | é😀 | VARCHAR | =
      char(4) | ab | VARCHAR | ab\s\s
      "char" | x | VARCHAR | =
      name | n | VARCHAR | =
      bytea | \\x00ff | BLOB | \\x00\\xFF
      uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | UUID | =
      json | {"b": 1.10, "b":2} | JSON | =
      jsonb | {"a": 0.1234567890123456789012345} | JSON | =
      mood | it's ok | ENUM('sad', 'it''s ok') | =
      date | 0044-03-15 BC | DATE | 0044-03-15 (BC)
      date | 5874897-12-31 | DATE | =
      date | -infinity | DATE | =
      time | 24:00:00 | TIME | =
      timetz | 12:00:00.5+05:45 | TIME WITH TIME ZONE | =
      timestamp | 4713-01-01 00:00:00.000001 BC | TIMESTAMP | 4713-01-01 (BC) 00:00:00.000001
      timestamp | 294247-01-10 04:00:54.775806 | TIMESTAMP | =
      timestamp(3) | 1969-12-31 23:59:59.999 | TIMESTAMP_MS | =
      timestamptz | 2024-03-31 02:30:00+05:45 | TIMESTAMP WITH TIME ZONE | 2024-03-30 20:45:00+00
      timestamptz | infinity | TIMESTAMP WITH TIME ZONE | =
      timestamptz | -infinity | TIMESTAMP WITH TIME ZONE | =
      interval | 14 months -3 days 25:00:00.000001 | INTERVAL | 1 year 2 months -3 days 25:00:00.000001
      interval year to month | 2 years | INTERVAL | =
      bit(9) | 010000001 | BIT | =
      varbit |  | VARCHAR | =
      inet | 10.0.0.1 | VARCHAR | =
      xml | <a>b</a> | VARCHAR | =
      point | (1.5,2) | VARCHAR | =
      daterange | [2030-01-01,) | VARCHAR | =
      pair | (,) | VARCHAR | =
      int[] | {1,NULL,3} | INTEGER[] | [1, NULL, 3]
      int[] | {} | INTEGER[] | []
      int[] | {{1,2},{3,NULL}} | INTEGER[][] | [[1, 2], [3, NULL]]
      int[] | [0:1]={1,2} | VARCHAR | =
      boolean[] | {t,NULL,f} | BOOLEAN[] | [true, NULL, false]
      varchar(2)[] | {a,"NU"} | VARCHAR[] | [a, NU]
      numeric[] | {1.5,2.25} | DECIMAL(18,4)[] | [1.5000, 2.2500]
      numeric[] | {1.5,NaN} | VARCHAR[] | [1.5, NaN]
      price[] | {1.50} | DECIMAL(7,2)[] | [1.50]
      mood[] | {sad} | ENUM('sad', 'it''s ok')[] | [sad]
      inet[] | {10.0.0.1,NULL} | VARCHAR[] | [10.0.0.1, NULL]
      box[] | {(1,1),(0,0);(2,2),(1,1)} | VARCHAR | =
      int2vector | 1 2 | VARCHAR | =
      """
          .lines()
          .map(line -> line.split(" \\| ", -1))
          .toList();

  /** Makes table t: a row with every value, and one of NULLs. */
  private void createEveryType() {
    StringBuilder columns = new StringBuilder();
    StringBuilder values = new StringBuilder();
    for (int i = 0; i < VALUES.size(); i++) {
      columns.append(", c").append(i).append(' ').append(VALUES.get(i)[0]);
      values.append(", ").append(Sql.literal(VALUES.get(i)[1]));
    }
    database.execute(
        OWN_TYPES
            + "create table t (id int%s); insert into t values (1%s); insert into t values (2)"
                .formatted(columns, values));
  }

  @Test
  void everyTypeArrivesInDuckDb() {
    createEveryType();

    copy().verifyValues().run();

    String all = "select unnest([*columns('^c')]) from (select %s from t where id = %s)";
    assertThat(copied(all.formatted("typeof(columns(*))", 1)))
        .isEqualTo(VALUES.stream().map(value -> value[2]).toList());
    assertThat(copied(all.formatted("columns(*)::varchar", 1)))
        .isEqualTo(
            VALUES.stream().map(value -> value[3].equals("=") ? value[1] : value[3]).toList());
    assertThat(copied(all.formatted("columns(*)::varchar", 2)))
        .hasSameSizeAs(VALUES)
        .containsOnlyNulls();
  }

  /** A table each, as one column that is read as text has its whole row looked up. */
  @Test
  void everyTypeComesFromTheLogAsInAPlainLoad() {
    Database logged = PostgresServer.logical().newDatabase();
    logged.execute(
        OWN_TYPES
            + forEachValue(
                "create table t%s (id int primary key, v %s); insert into t%1$s values (0, %s);"));
    Load sync = copyFrom(logged.url()).log();
    sync.run();
    logged.execute(forEachValue("insert into t%s values (1, %3$s), (2, null);"));
    assertThat(sync.run().tables())
        .allMatch(
            table -> table.decisions().contains("read from the log") && table.rowsRead() == 2);
    assertThat(
            copied(
                forEachValue("select coalesce(v::varchar, 'none') from t%s where id > 0 union all ")
                    + "select 'none' where false"))
        .containsExactlyElementsOf(
            VALUES.stream()
                .flatMap(value -> Stream.of(value[3].equals("=") ? value[1] : value[3], "none"))
                .toList());
    logged.drop();
  }

  private static String forEachValue(String statement) {
    return IntStream.range(0, VALUES.size())
        .mapToObj(i -> statement.formatted(i, VALUES.get(i)[0], Sql.literal(VALUES.get(i)[1])))
        .collect(joining());
  }

  @Test
  void everyTypeStaysItselfInAnotherDatabase() {
    createEveryType();
    Database other = server.newDatabase();
    other.execute(OWN_TYPES);
    String types =
        """
        select replace(format_type(atttypid, atttypmod), 'price', 'numeric(7,2)')
        from pg_attribute where attrelid = 't'::regclass and attnum > 0 order by attnum""";

    Load.from(database.url()).to(other.url()).verifyValues().run();

    assertThat(other.rows(types)).isEqualTo(database.rows(types));
    assertThat(other.rows("select * from t order by id")).isEqualTo(rows());

    Load.from(database.url()).to(other.url()).mode(Mode.REPLACE).verifyValues().run();

    assertThat(other.rows("select * from t order by id")).isEqualTo(rows());
  }

  @Test
  void aTypeThatTheOtherDatabaseLacksBecomesText() {
    database.execute(OWN_TYPES + "create table t as select 'sad'::mood m, (1, 'x')::pair p");
    Database other = server.newDatabase();

    Load.from(database.url()).to(other.url()).run();

    assertThat(other.rows("select pg_typeof(m), m, pg_typeof(p), p from t"))
        .containsExactly("text|sad|text|(1,x)");
  }

  @Test
  void textGoesIntoAnotherDatabasesNumbersAsAnyTextDoes() {
    database.execute(
        """
        create table t (a text, b varchar(9), c char(9), d numeric);
        insert into t values ('1.500', '2,25', '', 'NaN')""");
    Database other = server.newDatabase();
    other.execute(
        "create table t (a numeric(9,3), b numeric(9,3), c numeric(9,3), d numeric(9,3))");

    Load.from(database.url())
        .to(other.url())
        .mode(Mode.APPEND)
        .fileOptions(FileOptions.builder().decimalComma(true).build())
        .run();

    assertThat(other.rows("select a, b, coalesce(c, 0), d from t"))
        .containsExactly("1500.000|2.250|0|NaN");
  }

  @Test
  void anotherDatabaseGetsEachNumbersOwnScale() {
    database.execute(
        """
        create table t as select id, 1.25 v from generate_series(1, 2000) id;
        insert into t values (2001, 1.5)""");
    Database other = server.newDatabase();

    TableReport report = report(Load.from(database.url()).to(other.url()));

    assertThat(other.rows("select distinct v from t order by 1")).containsExactly("1.25", "1.5");
    assertThat(report.notices()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "numeric | 1.5 | 0.001 | DECIMAL(18,4) 0.0010 |",
        "numeric | 1.5 | 123456789012345678 | DECIMAL(38,12) 123456789012345678.000000000000 |",
        "numeric | 1.5 | 1e40 | VARCHAR 10000000000000000000000000000000000000000 | 42 digits",
        "numeric(5,1) | 1.5 | NaN | VARCHAR NaN | NaN",
        "int[] | {1} | {{1},{2}} | VARCHAR {{1},{2}} | dimensions",
        "int[] | {1} | [2:2]={1} | VARCHAR [2:2]={1} | count from 1"
      })
  void aValueBeyondTheSampleChangesTheType(
      String type, String usual, String late, String expected, String notice) {
    database.execute(
        """
        create table t as select id, '%s'::%s v from generate_series(1, 5000) id;
        update t set v = '%s' where id = 1; insert into t select * from t where id > 1"""
            .formatted(usual, type, late));

    TableReport report = report(copy());

    assertThat(report.rowsLoaded()).isEqualTo(9999);
    assertThat(copied("select concat(typeof(v), ' ', v) from t where id = 1"))
        .containsExactly(expected);
    assertThat(report.notices()).hasSize(notice == null ? 0 : 1).allMatch(n -> n.contains(notice));
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp, 294276-12-31 23:59:59, 294276-12-31",
    "timestamptz[], {\"294250-01-01 00:00:00+00\"}, 294250-01-01",
    "interval, 2562048:00:00, hours",
    "json, '[\"\\ud800\"]', ud800"
  })
  void aValueThatNoTypeHoldsIsRefusedWithItsKey(String type, String value, String shown) {
    database.execute(
        "create table t (v %s, id int primary key); insert into t values (null, 6), ('%s', 7)"
            .formatted(type, value));

    assertFails(
        copy(),
        ErrorCode.VALUE_REFUSED,
        "table public.t at id = 7",
        "column \"v\"",
        shown,
        "--type");
    assertThat(duckDb().tables()).isEmpty();

    copy().type("v", "VARCHAR").run();
    assertThat(copied("select v from t where id = 7")).containsExactly(value);
  }

  @Test
  void aRefusedRowIsSetAsideWhole() throws IOException {
    database.execute(
        """
        create table t (id int, note text, ok bool, seen timestamp[], n int);
        insert into t values (1, 'a', true, '{2030-01-01}', 1),
          (2, null, true, '{2030-01-02,294276-01-01}', 2), (3, 'c', false, '{2030-01-03}', 3)""");
    Path rejects = folder.resolve("rejects.jsonl");

    copy().rejects(rejects).run();

    assertThat(copied("select concat_ws(' ', id, note, ok, len(seen), seen[1]::date, n) from t"))
        .containsExactly("1 a true 1 2030-01-01 1", "3 c false 1 2030-01-03 3");
    assertThat(Files.readAllLines(rejects)).singleElement().asString().contains("294276", "seen");
  }

  @Test
  void aCoordinateIsNotRounded() {
    database.execute("create table t (v point)");

    assertFails(append("select '(1,9007199254740993)' as v"), ErrorCode.VALUE_REFUSED, "digits");
    append("select '(0.1, 2e3)' as v").run();

    assertThat(database.rows("table t")).containsExactly("(0.1,2000)");
  }

  @Test
  void verifyingFindsAColumnThatRewritesValues() {
    database.execute("create table t (v inet)");

    assertFails(
        append("select '10.0.0.1/32' as v").verifyValues(), ErrorCode.VALUES_DIFFER, "\"v\"");
    append("select '10.0.0.1' as v").verifyValues().run();

    assertThat(rows()).containsExactly("10.0.0.1");
  }
}
