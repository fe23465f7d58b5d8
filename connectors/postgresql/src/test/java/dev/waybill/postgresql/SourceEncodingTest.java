package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Databases that are not in UTF-8, and may hold bytes that are no characters. */
@Timeout(120)
class SourceEncodingTest extends SourceFixture {
  private final List<Database> others = new ArrayList<>();

  @AfterEach
  void dropOthers() {
    others.forEach(Database::drop);
  }

  /** A database with a function {@code raw}, which takes hex digits for the bytes of a text. */
  private Database databaseIn(String encoding) {
    Database other = server.newDatabase("encoding '" + encoding + "'");
    others.add(other);
    other.execute(
        "create function raw(hex text) returns text language sql as $$ select convert_from(decode(hex, 'hex'), 'SQL_ASCII') $$");
    return other;
  }

  @ParameterizedTest
  @CsvSource({
    "SQL_ASCII, café 😀, e9, \\xE9",
    "SQL_ASCII, é, eda0bdedb880, \\xED\\xA0\\xBD\\xED\\xB8\\x80",
    "WIN1252, café €, 81, \\x81",
    "EUC_JP, 日本～①ｱ丂, a9a1, \\xA9\\xA1"
  })
  void aValueIsItsCharactersOrIsRefusedByKeyAndColumn(
      String encoding, String good, String bad, String escaped) throws IOException {
    Database source = databaseIn(encoding);
    source.execute(
        "create table t (id int primary key, v text); insert into t values (1, '%s'), (2, 'x' || raw('%s')), (3, null)"
            .formatted(good, bad));
    Path rejects = folder.resolve("bad.jsonl");

    assertFails(copyFrom(source.url()), ErrorCode.VALUE_REFUSED, "id = 2", "\"v\"", "x" + escaped);
    assertThat(report(copyFrom(source.url()).rejects(rejects)).rowsRejected()).isEqualTo(1);

    assertThat(copied("select id || coalesce(v, '-') from t order by id"))
        .containsExactly("1" + good, "3-");
    assertThat(Files.readString(rejects)).contains("id = 2", escaped.replace("\\", "\\\\"));
  }

  @Test
  void bytesThatTheServerStoredButCallsMalformedAreSetAside() {
    Database source = databaseIn("EUC_TW");
    // The server's table puts the last character in a plane that its own check refuses.
    source.execute("create table t (v text); insert into t values ('台灣乂\\'), ('丨')");

    Load load = copyFrom(source.url()).rejects(folder.resolve("bad.jsonl"));

    assertThat(report(load).rowsRejected()).isEqualTo(1);
    assertThat(copied("from t")).containsExactly("台灣乂\\");
  }

  @Test
  void theRemedyReadsTheCharacters() {
    Database source = databaseIn("SQL_ASCII");
    source.execute("create table t as select raw('636166e9') v");
    String remedy =
        "convert_from(convert(convert_to(\"v\"::text, 'SQL_ASCII'), 'WIN1252', 'UTF8'), 'UTF8')";

    assertFails(copyFrom(source.url()), ErrorCode.VALUE_REFUSED, remedy);
    copyFrom(source.url()).select(remedy + " v").run();

    assertThat(copied("select v from t")).containsExactly("café");
  }

  @ParameterizedTest
  @CsvSource({"SQL_ASCII, e9", "WIN1252, 81"})
  void everyTypeThatHoldsTextIsChecked(String encoding, String bad) {
    String table =
        """
        create type mood as enum ('gai', 'fâché'); create type pair as (a text, b int);
        create table t (id int primary key, c char(9), j json, jb jsonb, a text[], aj jsonb[],
          m mood, am mood[], p pair, odd text[], b bytea, n numeric);
        insert into t values (0, 'ab', '{"é": "\\u00e9"}', '["é"]',
          array[['é\\', '\\x41'], ['"\\\\"', null], ['NULL', '']], array['{"k": "é\\n"}'::jsonb],
          'fâché', '{gai,fâché}', '(é,1)', '[0:0]={é}', '\\xe9', 1.5)""";
    Database source = databaseIn(encoding);
    source.execute(table);
    database.execute(table);
    source.execute(
        """
        do $$ begin execute format('alter type mood add value %%L', raw('%1$s')); end $$; commit;
        insert into t (id, c) values (1, raw('%1$s'));
        insert into t (id, j) values (2, to_json(raw('%1$s')));
        insert into t (id, jb) values (3, to_jsonb(raw('%1$s')));
        insert into t (id, a) values (4, array[['a', raw('%1$s')]]);
        insert into t (id, aj) values (5, array[to_jsonb(raw('%1$s'))]);
        insert into t (id, m) values (6, raw('%1$s')::mood);
        insert into t (id, am) values (7, array[raw('%1$s')::mood]);
        insert into t (id, p) values (8, row(raw('%1$s'), 1));
        insert into t (id, odd) values (9, array[raw('%1$s')])"""
            .formatted(bad));

    Load load = copyFrom(source.url()).rejects(folder.resolve("bad.jsonl"));
    assertThat(report(load).rowsRejected()).isEqualTo(9);

    // The same row, as it is read from a database in UTF-8.
    copy().table("expected").run();
    assertThat(copied("select t::varchar from t"))
        .hasSize(1)
        .isEqualTo(copied("select expected::varchar from expected"));
    assertThat(copied("select a[1][1] || a[1][2] || a[2][1] from t"))
        .containsExactly("é\\\\x41\"\\\\\"");
  }

  @Test
  void aNameThatIsNoTextStopsOnlyTheLoadsThatNeedIt() {
    Database source = databaseIn("SQL_ASCII");
    source.execute(
        """
        do $$ begin execute format(
          'create table %1$I (id int); create table "thé" (id int, %1$I int); insert into "thé" values (1, 2);'
          'comment on table "thé" is %1$L; comment on column "thé".id is %1$L', raw('636166e9'));
        end $$""");

    assertFails(copyFrom(source.url()), ErrorCode.VALUE_REFUSED, "--exclude 'public.caf\\xE9'");
    Load others = copyFrom(source.url()).exclude("public.caf\\xE9");
    assertFails(others, ErrorCode.VALUE_REFUSED, "public.thé", "column's name", "--select");
    others.select("id").run();

    assertThat(copied("from thé")).containsExactly("1");
    assertThat(copied("select comment from duckdb_tables() where table_name = 'thé'"))
        .containsExactly("caf\\xE9");
  }

  @Test
  void theServerConvertsAnEncodingThatHasNoGaps() {
    Database source = databaseIn("LATIN1");
    source.execute("create table t as select 'é' || raw('81') v");

    copyFrom(source.url()).run();

    assertThat(copied("select v from t")).containsExactly("é\u0081");
  }
}
