package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

/** Rows that pass undecoded, to another server or to a CSV file. A rejects file prevents that. */
class EncodedRowsTest extends SourceFixture {
  private Load from(String table) {
    return Load.from(database.url()).fromTable(table).jobs(1);
  }

  private String csv(Load load) throws IOException {
    Path file = folder.resolve("out.csv");
    load.to(file).mode(Mode.REPLACE).run();
    return Files.readString(file);
  }

  private void assertSameAsDecoded(Load load) throws IOException {
    assertThat(csv(load)).isEqualTo(csv(load.rejects(folder.resolve("rejects.jsonl"))));
  }

  /** Tells, in the file, in which form the server was asked for the rows. */
  private String formatAsked(Load load) throws IOException {
    return csv(load.select("*, substring(current_query(), 'FORMAT (\\w+)\\)$') AS format"))
        .replaceAll("(?s).*,(\\w+)\n$", "$1");
  }

  @Test
  void theServersCsvIsOursByteForByte() throws IOException {
    database.execute(
        """
        select setseed(0.31);
        create type mood as enum ('a#b', 'c,d', 'e');
        create function maybe(anyelement) returns anyelement language sql
          as 'select case when random() < 0.9 then $1 end';
        create function words(most int) returns text language sql as $$
          select coalesce(string_agg(case when random() < 0.9 then 'x'
            else substr(E'",#\\n\\r \\t;\\\\.+é東¬£', 1 + (random() * 15)::int, 1) end, ''), '')
          from generate_series(1, (random() * most)::int) $$;
        create table t as select i, maybe(words(6)) "a#", maybe(random() < 0.5) b,
          maybe((random() - 0.5) * 10 ^ (random() * 30 - 15)) d, maybe(words(150)) long,
          maybe(round((random() - 0.5) * 10 ^ (i % 15)) * 10 ^ -(i % 9)) round,
          maybe(('{NaN,Infinity,-Infinity,0,-0,1e-5,-2e-300,5e-324,-100}'::float8[])[1 + i % 9]) odd,
          maybe(random() * 2000 - 1000)::numeric(9, 3) n, maybe(random() * 0.9)::numeric(2, 2) cents,
          maybe(date '0001-01-02' + (random() * 3e6)::int) as day,
          maybe(timestamptz '1900-01-01' + random() * interval '200 years') at,
          maybe(('{infinity,-infinity,2031-05-06 07:08:09.5}'::timestamp[])[1 + i % 3]) stamp,
          maybe(random() * interval '1 day')::time clock, maybe(md5(i::text))::uuid u,
          maybe(convert_to(words(3), 'UTF8')) bytes, maybe(to_jsonb(words(4))) j,
          maybe((enum_range(null::mood))[1 + i % 3]) m, maybe(words(3))::char(5) padded,
          maybe(inet '10.0.0.0' + i) address, maybe(words(4)) last
        from generate_series(1, 1000) i""");

    assertSameAsDecoded(from("t").timeZone(ZoneId.of("-03:00")));
    assertThat(formatAsked(from("t"))).isEqualTo("CSV");
    assertThat(formatAsked(from("t").timeZone(ZoneId.of("Europe/Oslo")))).isEqualTo("BINARY");
  }

  @Test
  void valuesThatTheServerSpellsOtherwiseAreDecodedAfterAll() throws IOException {
    database.execute(
        """
        create table t (id int, d float8, day date, n numeric(4, 1), at timestamp);
        insert into t values (1, 1e15, null, null, null), (2, null, '0044-03-15 BC', null, null),
          (3, null, null, 'NaN', null), (null, null, null, null, null),
          (5, null, null, null, '294276-01-01')""");

    assertThat(csv(from("t").where("id = 1"))).endsWith("\n1,1000000000000000.0,,,\n");
    assertThat(csv(from("t").where("id = 2"))).endsWith("\n2,,0044-03-15 (BC),,\n");
    assertThat(report(from("t").where("id = 3").to(folder.resolve("nan.csv"))).notices())
        .anyMatch(notice -> notice.contains("no decimal holds its NaN"));
    assertThat(csv(from("t").where("id is null"))).startsWith("\"id\",").endsWith("\n,,,,\n");
    assertFails(
        from("t").where("id = 5").to(folder.resolve("late.csv")),
        ErrorCode.VALUE_REFUSED,
        "later than a timestamp can be");
  }

  @Test
  void rowsPassBetweenServersAsTheyAre() {
    createLarge("a");
    // No batch could hold this value.
    database.execute("alter table a add at timestamp default '294276-01-01', add tags int[]");

    assertThat(report(from("a").jobs(3).to(database.url()).table("t")).rowsLoaded())
        .isEqualTo(12_000);
    assertThat(database.rows("(table a except all table t) union all (table t except all table a)"))
        .isEmpty();
  }

  /** The driver handles each message that is no row, and then hands over the row after it. */
  @Test
  void rowsBetweenOtherMessagesAllArrive() throws IOException {
    database.execute(
        """
        create function told(i int) returns int language plpgsql
          as 'begin if i % 3 > 0 then raise info ''row''; end if; return i; end';
        create view t as select told(i) as id, 'x' as s from generate_series(1, 5) i""");

    assertThat(csv(from("t"))).isEqualTo("id,s\n1,x\n2,x\n3,x\n4,x\n5,x\n");
    assertSameAsDecoded(from("t"));
  }

  @Test
  void refusedRowIsNamedByItsKeyAndValue() {
    database.execute(
        """
        create table a (id int primary key, name text, price numeric(6, 2));
        insert into a select i, nullif('n' || i, 'n7000'), i / 100.0 from generate_series(1, 9000) i;
        create table t (id int, name text not null, price numeric(6, 2));
        create table coarse (id int, name text, price numeric(6, 1))""");
    Load append = from("a").to(database.url()).mode(Mode.APPEND);

    assertFails(append.table("t"), ErrorCode.VALUE_REFUSED, "at id = 7000", "name", "NOT NULL");
    assertThat(rows()).isEmpty();
    // The server would round what it received.
    assertFails(append.table("coarse"), ErrorCode.VALUE_REFUSED, "at id = 1", "0.01");
  }
}
