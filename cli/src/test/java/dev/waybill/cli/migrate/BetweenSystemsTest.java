package dev.waybill.cli.migrate;

import static dev.waybill.cli.migrate.Engine.DUCKDB;
import static dev.waybill.cli.migrate.Engine.MARIADB;
import static dev.waybill.cli.migrate.Engine.POSTGRESQL;
import static dev.waybill.cli.migrate.Engine.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is translated into another system's catalog, and what is listed instead. */
class BetweenSystemsTest {
  private static final String COLUMNS =
      "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0 ORDER BY attnum";

  @TempDir Path folder;

  private TestDatabase database(Engine engine, String sql) {
    return engine.create(folder).with(sql);
  }

  @Test
  void sizesCommentsAndIndexesArrive() throws IOException {
    TestDatabase target = POSTGRESQL.create(folder);

    List<String> left = TestDatabase.leftBehind(MARIADB.shop(folder).migrateTo(target, "--json"));

    assertThat(left).singleElement().asString().matches("collation .*customer");
    assertThat(target.rows(COLUMNS.formatted("customer")))
        .containsExactly(
            "id integer",
            "email character varying(20)",
            "tier customer_tier",
            "active boolean",
            "note character varying(40)",
            "created timestamp(0) without time zone");
    assertThat(
            target.rows(
                "SELECT obj_description('customer'::regclass), col_description('customer'::regclass, 2), pg_get_indexdef('by_price'::regclass)"))
        .containsExactly(
            "Who buys|Where to write|CREATE INDEX by_price ON public.invoice USING btree (price DESC, qty)");
  }

  @Test
  void whatHasNoEqualIsListedWithItsDefinition() throws IOException {
    TestDatabase target = POSTGRESQL.create(folder);
    TestDatabase source =
        database(
            MARIADB,
            """
            CREATE TABLE t (id int unsigned PRIMARY KEY, level tinyint(1), body text COLLATE utf8mb4_bin,
              changed timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
              CONSTRAINT odd CHECK (crc32(body) <> 1), FULLTEXT words (body));
            INSERT INTO t (id, level, body) VALUES (4294967295, 2, 'a');
            CREATE TRIGGER shout BEFORE INSERT ON t FOR EACH ROW SET NEW.body = upper(NEW.body);
            CREATE VIEW sounds AS SELECT soundex(body) s FROM t;
            CREATE VIEW over_sounds AS SELECT s FROM sounds""");

    JsonNode left = source.migrateTo(target, "--json").succeeded().json().get("left_behind");

    assertThat(String.join("\n", left.findValuesAsText("definition")))
        .containsIgnoringCase("on update current_timestamp")
        .contains("crc32", "FULLTEXT", "upper(NEW.body)", "soundex");
    assertThat(left.findValuesAsText("name")).anyMatch(name -> name.endsWith("over_sounds"));
    assertThat(left.findValuesAsText("reason")).hasSize(6).noneMatch(String::isBlank);
    assertThat(target.rows("SELECT id, level, pg_typeof(level) FROM t"))
        .containsExactly("4294967295|2|smallint");
    assertThat(target.tables()).containsExactly("t");
  }

  @Test
  void whatMySqlRefusesOrComputesStaysSo() {
    TestDatabase target = POSTGRESQL.create(folder);
    database(
            MARIADB,
            """
            CREATE TABLE t (id int PRIMARY KEY, qty int unsigned, state varchar(5) CHECK (state IN ('new', 'paid')), body longtext,
              paid int AS (state = 'paid') STORED, square bigint AS (id * id) STORED, KEY start (body(32)));
            INSERT INTO t (id, qty, state) VALUES (50000, 2, 'PAID');
            CREATE VIEW many AS SELECT id, qty FROM t WHERE qty > 1 WITH CHECK OPTION""")
        .migrateTo(target)
        .succeeded();

    assertThat(
            target
                .with(
                    "UPDATE t SET body = (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 200) n)")
                .rows("SELECT paid, square FROM t"))
        .containsExactly("1|2500000000");
    assertThatThrownBy(() -> target.with("UPDATE t SET qty = -1"))
        .hasMessageContaining("t_qty_unsigned");
    assertThatThrownBy(() -> target.with("INSERT INTO many VALUES (2, 1)"))
        .hasMessageContaining("check option");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void zeroDatesBecomeNullOnRequestAlsoWhereNoneWasAllowed(Engine to) throws IOException {
    TestDatabase target = to.create(folder);
    TestDatabase source =
        database(
            MARIADB,
            "CREATE TABLE post (id int PRIMARY KEY, shown datetime NOT NULL DEFAULT '0000-00-00 00:00:00', made date NOT NULL); INSERT INTO post (id, made) VALUES (1, '2020-01-02')");
    assertThat(source.migrateTo(target).err()).contains("zeroDates=null");

    Outcome outcome =
        new TestDatabase(source.location() + "?zeroDates=null", source.opener())
            .migrateTo(target, "--json");

    assertThat(TestDatabase.leftBehind(outcome))
        .singleElement()
        .asString()
        .matches("not null .*post.shown");
    assertThat(
            target
                .with("INSERT INTO post (id, made) VALUES (2, '2020-01-03')")
                .rows("SELECT id FROM post WHERE shown IS NULL"))
        .hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB,--quiet",
    "MARIADB,--resume",
    "POSTGRESQL,--quiet",
    "POSTGRESQL,--resume",
    "DUCKDB,--quiet"
  })
  void aColumnThatTheTargetWouldComputeOtherwiseKeepsItsValues(Engine to, String option)
      throws IOException {
    TestDatabase target = to.create(folder);
    // SQLite's doubles make more than 0.3 of three times 0.1.
    TestDatabase source =
        database(
            SQLITE,
            """
            CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, price DECIMAL(4, 2), other TEXT AS (CASE WHEN price * 3 > 0.3 THEN 'more' ELSE 'equal' END) STORED, size INTEGER AS (length(name)));
            INSERT INTO t (id, name, price) VALUES (1, 'é', 0.1)""");

    assertThat(TestDatabase.leftBehind(source.migrateTo(target, option, "--json")))
        .containsExactly("generating expression t.other");

    assertThat(target.with("UPDATE t SET name = 'four'").rows("SELECT other, size FROM t"))
        .containsExactly("more|4");
  }

  @Test
  void anOrphanByLetterCaseAloneIsSaidToBeSo() {
    TestDatabase source =
        database(
            MARIADB,
            "CREATE TABLE land (code char(2) PRIMARY KEY); CREATE TABLE city (code char(2) REFERENCES land (code)); INSERT INTO land VALUES ('US'); INSERT INTO city VALUES ('us')");

    assertThat(source.migrateTo(POSTGRESQL.create(folder)).err())
        .contains("letter case", "code = us");
  }

  @Test
  void namesThatPostgresUsesItselfOrThatComeToBeEqualArrive() {
    String start = "long_name_".repeat(7);
    TestDatabase target = POSTGRESQL.create(folder);

    database(
            SQLITE,
            "CREATE TABLE box ([a b] int, a_b int, xmin int); INSERT INTO box VALUES (1, 2, 3); CREATE TABLE _box (n int); CREATE TABLE %1$sa (n int); CREATE TABLE %1$sb (n int)"
                .formatted(start))
        .migrateTo(target)
        .succeeded();

    assertThat(target.rows("SELECT a_b_2, a_b, xmin_ FROM box")).containsExactly("1|2|3");
    assertThat(target.tables()).hasSize(4);
  }

  @Test
  void aDeclaredTypeThatTheValuesDoNotHaveIsListed() throws IOException {
    TestDatabase source =
        database(
            SQLITE,
            "CREATE TABLE t (made DATETIME, ok BOOLEAN, fine DATE); INSERT INTO t VALUES (1700000000000, 't', '2020-01-02')");

    assertThat(TestDatabase.leftBehind(source.migrateTo(POSTGRESQL.create(folder), "--json")))
        .containsExactly("type t.made", "type t.ok");
  }

  @Test
  void withinSqliteEachValueStaysAsItIsStoredOrIsRefused() {
    String stored = "SELECT quote(made), quote(price), quote(anything) FROM t";
    TestDatabase source =
        database(
            SQLITE,
            "CREATE TABLE t (made DATETIME, price NUMERIC, anything); INSERT INTO t VALUES ('2020-01-01T10:00:00', 1, 1.0), ('2020-01-01 10:00', 2.5, 2.5)");
    TestDatabase target = SQLITE.create(folder);

    source.migrateTo(target).succeeded();

    assertThat(target.rows(stored)).isEqualTo(source.rows(stored));
    assertThat(
            source
                .with("UPDATE t SET anything = 1 WHERE price = 1")
                .migrateTo(SQLITE.create(folder))
                .err())
        .contains("anything", "VACUUM INTO");
  }

  @Test
  void partitionsHoldTheSameRows() {
    TestDatabase target = POSTGRESQL.create(folder);
    database(
            MARIADB,
            """
            CREATE TABLE sale (id int, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE (year(day))
              (PARTITION old VALUES LESS THAN (2020), PARTITION rest VALUES LESS THAN MAXVALUE);
            CREATE TABLE zone (n int NOT NULL) PARTITION BY LIST (n) (PARTITION a VALUES IN (1, 2), PARTITION b VALUES IN (3));
            INSERT INTO sale VALUES (1, '2019-12-31'), (2, '2020-01-01');
            INSERT INTO zone VALUES (2), (3)""")
        .migrateTo(target)
        .succeeded();

    assertThat(
            target.rows(
                "SELECT id, tableoid::regclass FROM sale UNION ALL SELECT n, tableoid::regclass FROM zone"))
        .containsExactlyInAnyOrder("1|sale_old", "2|sale_rest", "2|zone_a", "3|zone_b");
  }

  @Test
  void arraysAndDomainsArrive() {
    TestDatabase duckDb = DUCKDB.create(folder);
    TestDatabase postgres = POSTGRESQL.create(folder);
    database(
            POSTGRESQL,
            "CREATE DOMAIN code AS text NOT NULL DEFAULT 'a'; CREATE TABLE t (tags integer[], code code); INSERT INTO t VALUES ('{1,NULL}')")
        .migrateTo(duckDb)
        .succeeded();

    duckDb.migrateTo(postgres).succeeded();

    assertThat(
            postgres
                .with("INSERT INTO t (tags) VALUES ('{}')")
                .rows("SELECT *, pg_typeof(tags) FROM t"))
        .containsExactly("{1,NULL}|a|integer[]", "{}|a|integer[]");
    assertThatThrownBy(() -> postgres.with("UPDATE t SET code = NULL"))
        .hasMessageContaining("not-null");
  }

  @Test
  void namesNeedNoQuotesUnlessTheyAreKept() {
    TestDatabase source =
        database(
            SQLITE,
            "CREATE TABLE [Order Details] ([Unit Price] INTEGER CHECK ([Unit Price] > 0), [it's \"x\"; --] TEXT DEFAULT 'a\\''b'); INSERT INTO [Order Details] ([Unit Price]) VALUES (1)");
    TestDatabase plain = POSTGRESQL.create(folder);
    TestDatabase kept = POSTGRESQL.create(folder);

    source.migrateTo(plain).succeeded();
    source.migrateTo(kept, "--keep-names").succeeded();

    assertThat(plain.rows("SELECT unit_price FROM order_details")).containsExactly("1");
    assertThat(
            kept.with("INSERT INTO \"Order Details\" VALUES (2)")
                .rows("SELECT \"Unit Price\", \"it's \"\"x\"\"; --\" FROM \"Order Details\""))
        .containsExactly("1|a\\'b", "2|a\\'b");
  }

  @ParameterizedTest
  @EnumSource
  void aNumberWithoutASizeTakesFractionsThoughItHasHadNone(Engine to) {
    TestDatabase target = to.create(folder);

    database(
            SQLITE,
            "CREATE TABLE t (whole decimal, price decimal); INSERT INTO t VALUES (5, 19.99)")
        .migrateTo(target)
        .succeeded();

    assertThat(
            target
                .with("UPDATE t SET whole = whole + 0.25")
                .rows("SELECT count(*) FROM t WHERE whole = 5.25 AND price = 19.99"))
        .containsExactly("1");
  }

  @Test
  void aValueLongerThanItsDeclaredSizeIsNamedAndAnotherTypeTakesIt() {
    TestDatabase source =
        database(
            SQLITE,
            "CREATE TABLE t (id INTEGER PRIMARY KEY, code VARCHAR(2)); INSERT INTO t VALUES (7, 'long')");
    TestDatabase target = POSTGRESQL.create(folder);

    assertThat(source.migrateTo(target).err()).contains("id = 7", "--type");
    source.migrateTo(target, "--type", "code=VARCHAR").succeeded();

    assertThat(target.rows("SELECT code FROM t")).containsExactly("long");
  }

  @ParameterizedTest
  @EnumSource
  void orphansAreNamedOrSetAsideWithTheirOwnChildren(Engine to) throws IOException {
    TestDatabase target = to.create(folder);
    TestDatabase source =
        database(
            SQLITE,
            """
            PRAGMA foreign_keys = off;
            CREATE TABLE a (id INTEGER PRIMARY KEY);
            CREATE TABLE b (id INTEGER PRIMARY KEY, a INTEGER REFERENCES a);
            CREATE TABLE c (id INTEGER PRIMARY KEY, b INTEGER REFERENCES b);
            INSERT INTO a VALUES (1);
            INSERT INTO b VALUES (1, 1), (2, 9), (3, NULL);
            INSERT INTO c VALUES (1, 1), (2, 2)""");
    Path rejects = folder.resolve("rejects.jsonl");

    assertThat(source.migrateTo(target).err()).contains("table b has 1 row", "id = 2", "--rejects");
    assertThat(target.tables()).isEmpty();
    assertThat(source.migrateTo(target, "--rejects", rejects).succeeded().out())
        .contains("3 read = 2 loaded + 1 rejected");

    assertThat(target.rows("SELECT id FROM b UNION ALL SELECT 10 + id FROM c"))
        .containsExactlyInAnyOrder("1", "3", "11");
    assertThat(Files.readAllLines(rejects)).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLITE"})
  void foreignKeysInACircleArrive(Engine to) {
    TestDatabase target = to.create(folder);

    database(MARIADB, ExistingSchemaTest.CIRCLE + ExistingSchemaTest.CIRCLE_ROWS)
        .migrateTo(target)
        .succeeded();

    ExistingSchemaTest.assertCircle(target);
  }

  @Test
  void withinMySqlATableKeepsItsCollationForLaterColumns() {
    TestDatabase target = MARIADB.create(folder);

    database(
            MARIADB,
            "CREATE TABLE t (name text) COLLATE latin1_german1_ci; INSERT INTO t VALUES ('é')")
        .migrateTo(target)
        .succeeded();

    assertThat(
            target
                .with("ALTER TABLE t ADD later text DEFAULT 'a'")
                .rows("SELECT name, collation(later) FROM t"))
        .containsExactly("é|latin1_german1_ci");
  }

  @Test
  void anIdOfZeroStaysZero() {
    TestDatabase target = MARIADB.create(folder);

    database(
            MARIADB,
            "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, picture blob); INSERT INTO t VALUES (0, 'a'), (5, 'b')")
        .migrateTo(target)
        .succeeded();

    assertThat(target.rows("SELECT id FROM t ORDER BY 1")).containsExactly("0", "5");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "SQLITE"})
  void withinOneSystemTriggersComeAndDoNotFire(Engine engine) {
    TestDatabase target = engine.create(folder);
    database(
            engine,
            "CREATE TABLE t (n int); CREATE TABLE audit (n int); CREATE TRIGGER noted AFTER INSERT ON t FOR EACH ROW BEGIN INSERT INTO audit VALUES (NEW.n); END; INSERT INTO t VALUES (1)")
        .migrateTo(target)
        .succeeded();

    assertThat(target.with("INSERT INTO t VALUES (2)").rows("SELECT n FROM audit"))
        .containsExactly("1", "2");
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatExistsIsLeftAlone(Engine to) {
    TestDatabase target = database(to, "CREATE TABLE invoice (mine integer)");

    assertThat(SQLITE.shop(folder).migrateTo(target).err()).contains("already exists", "--exclude");

    assertThat(target.tables()).containsExactly("invoice");
  }

  @Test
  void aPipelineMigrates() throws IOException {
    TestDatabase target = POSTGRESQL.create(folder);
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            "steps:\n  - name: move\n    migrate:\n      from: %s\n      to: %s\n      keep-names: true\n"
                .formatted(SQLITE.shop(folder).location(), target.location()));

    Outcome.of("run", file).succeeded();

    assertThat(target.rows("SELECT \"Email\" FROM spending"))
        .containsExactlyInAnyOrder("ann@x", "bob@x");
  }

  @Test
  void aFileHasNoSchemaToMigrate() throws IOException {
    Outcome.of(
            "migrate",
            Files.writeString(folder.resolve("a.csv"), "a\n1\n"),
            "--to",
            folder.resolve("a.duckdb"))
        .failed(2, "waybill load");
  }
}
