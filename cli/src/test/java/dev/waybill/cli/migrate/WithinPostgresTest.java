package dev.waybill.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.Load;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.InstalledPostgres;
import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** From PostgreSQL into PostgreSQL, with pg_dump as the judge. */
class WithinPostgresTest {
  private static Database everything;
  private final PostgresServer server = PostgresServer.installed();
  private final Database target = server.newDatabase();

  @BeforeAll
  static void makeSource() {
    everything = PostgresServer.installed().newDatabase();
    everything.execute("CREATE ROLE clerk;" + TestDatabase.script("every-feature"));
  }

  private static String dump(Database database, String... options) throws IOException {
    return InstalledPostgres.find().dump(database, options);
  }

  private Outcome migrate(Database source, Object... options) {
    return TestDatabase.of(source).migrateTo(TestDatabase.of(target), options);
  }

  private Database source(String sql) {
    Database source = server.newDatabase();
    source.execute(sql);
    return source;
  }

  @Test
  void theDumpsAreEqual() throws IOException {
    assertThat(TestDatabase.leftBehind(migrate(everything, "--json"))).isEmpty();

    assertThat(dump(target))
        .contains("CREATE POLICY own", "Oslo\t7\tNO")
        .isEqualTo(dump(everything));
    assertThat(target.rows("SELECT count(*) FROM totals")).containsExactly("2");
  }

  @Test
  void aDryRunPrintsAllTheDdlAndRunsNone() throws IOException {
    String empty = dump(target);

    JsonNode statements =
        migrate(everything, "--dry-run", "--json").succeeded().json().get("statements");

    assertThat(dump(target)).isEqualTo(empty);
    statements.forEach(sql -> target.execute("SET check_function_bodies = off; " + sql.asText()));
    assertThat(dump(target, "--schema-only")).isEqualTo(dump(everything, "--schema-only"));
  }

  @Test
  void triggersAndSequencesWaitForTheCutOver() throws IOException {
    Database source = source(TestDatabase.script("every-feature"));
    Load.from(source.url()).to(target.url()).migrate().log().run();
    source.execute(
        "INSERT INTO staff (store, name) VALUES (10, 'cy'); INSERT INTO city VALUES ('York', 1); SELECT nextval('unused')");

    migrate(source, "--cut-over").succeeded();

    assertThat(target.rows("SELECT what FROM audit")).containsExactly("INSERT");
    assertThat(dump(target).lines().sorted().toList())
        .isEqualTo(dump(source).lines().sorted().toList());
    assertThat(
            source.rows(
                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"))
        .isEmpty();
  }

  @Test
  void aFailureLeavesNothing() throws IOException {
    // The last steps fail, when types, functions, rows and indexes are all there.
    target.execute("CREATE PROCEDURE wipe() LANGUAGE sql AS 'SELECT 1'");
    String before = dump(target);

    Outcome outcome = migrate(everything);

    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains("wipe", "already exists");
    assertThat(dump(target)).isEqualTo(before);
  }

  @Test
  void aResumedMigrationKeepsFinishedTables() throws IOException {
    target.execute("CREATE PROCEDURE wipe() LANGUAGE sql AS 'SELECT 1'");
    assertThat(migrate(everything, "--resume").status()).isNotZero();
    assertThat(target.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
        .isEmpty();
    target.execute("DROP PROCEDURE wipe");

    Outcome resumed = migrate(everything, "--resume").succeeded();

    assertThat(resumed.out() + resumed.err()).containsPattern("(?i)resumed|kept");
    assertThat(dump(target)).isEqualTo(dump(everything));
  }

  @Test
  void theNextMigrationRemovesWhatADeadOneHasLeft() throws IOException {
    target.execute("CREATE PROCEDURE wipe() LANGUAGE sql AS 'SELECT 1'");
    assertThat(migrate(everything, "--resume").status()).isNotZero();
    target.execute("DROP PROCEDURE wipe");
    assertThat(dump(target)).contains("_waybill_stage_migration_");
    Database other = source("CREATE TABLE t (n integer)");

    migrate(other).succeeded();

    assertThat(dump(target)).isEqualTo(dump(other));
  }

  @Test
  void largeTablesAreIndexedAndAnalysed() throws IOException {
    Database source =
        source(
            """
            CREATE TABLE parent (id serial PRIMARY KEY); CREATE TABLE child (parent integer REFERENCES parent); CREATE INDEX ON child (parent);
            INSERT INTO parent SELECT generate_series(1, 20000); INSERT INTO child SELECT id FROM parent""");

    migrate(source, "--verify", "values").succeeded();

    assertThat(dump(target, "--schema-only")).isEqualTo(dump(source, "--schema-only"));
    assertThat(target.rows("SELECT tablename FROM pg_stats WHERE schemaname = 'public'"))
        .containsExactlyInAnyOrder("parent", "child");
  }

  @Test
  void anOrphanThatTheSourceLetInIsNamed() {
    Database source =
        source(
            """
            CREATE TABLE parent (id integer PRIMARY KEY); CREATE TABLE child (id integer PRIMARY KEY, parent integer REFERENCES parent);
            SET session_replication_role = replica; INSERT INTO child VALUES (7, 9)""");

    migrate(source).failed(3, "id = 7, parent = 9", "--rejects");
  }

  @Test
  void whatNeedsAnExcludedTableIsListed() throws IOException {
    assertThat(TestDatabase.leftBehind(migrate(everything, "--exclude", "store", "--json")))
        .anyMatch(object -> object.matches("foreign key .*staff_store_fkey"))
        .contains("view public.teams");
    assertThat(
            target.rows("SELECT to_regclass('store'), to_regclass('teams'), count(*) FROM staff"))
        .containsExactly("NULL|NULL|2");
  }

  @Test
  void aPatternChoosesTablesAndAMigrationCanBeGivenUp() {
    Database source =
        source(
            "CREATE TABLE t (id serial PRIMARY KEY); CREATE TABLE other (id integer PRIMARY KEY)");
    String slots = "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()";
    Load.from(source.url()).to(target.url()).migrate().log().run();
    assertThat(source.rows(slots)).hasSize(1);
    TestDatabase part = TestDatabase.of(server.newDatabase());

    migrate(source, "--drop-log").succeeded();
    TestDatabase.of(source).migrateTo(part, "--from-table", "t").succeeded();

    assertThat(source.rows(slots)).isEmpty();
    assertThat(part.tables()).containsExactly("t");
    assertThat(part.rows("INSERT INTO t DEFAULT VALUES RETURNING id")).containsExactly("1");
  }

  @Test
  void aPlainUserOnOneConnectionGetsAllButTheOwners() throws IOException {
    String user = server.newUser("secret");
    target.execute(
        "ALTER DATABASE %s OWNER TO %s; ALTER USER %2$s CONNECTION LIMIT 1"
            .formatted(target.name(), user));

    Outcome outcome =
        Outcome.of("migrate", everything.url(), "--to", target.url(user, "secret"), "--json");

    assertThat(TestDatabase.leftBehind(outcome))
        .contains("owner public.staff")
        .allMatch(object -> object.matches("(owner|default privileges) .*"));
    assertThat(
            dump(target, "--no-owner", "--no-acl")
                .replace(user, "postgres")
                .replace("Owner: clerk", "Owner: postgres"))
        .isEqualTo(
            dump(everything, "--no-owner", "--no-acl").replace("Owner: clerk", "Owner: postgres"));
  }

  @Test
  void anotherServerNeedsTheRolesOfPoliciesAndDoesWithoutTheOthers() throws IOException {
    Database other = PostgresServer.shared().newDatabase();
    Database source =
        source(
            "CREATE ROLE guest; CREATE TABLE t (n integer); GRANT SELECT ON t TO guest; CREATE POLICY few ON t TO guest USING (n = 1)");

    Outcome.of("migrate", source.url(), "--to", other.url())
        .failed(4, "policy", "\"guest\"", "pg_dumpall --roles-only");
    source.execute("DROP POLICY few ON t");

    assertThat(
            TestDatabase.leftBehind(
                Outcome.of("migrate", source.url(), "--to", other.url(), "--json")))
        .singleElement()
        .asString()
        .startsWith("privileges");
  }

  @Test
  void aCutOverIsRefusedWhileTheSourceIsWrittenTo() {
    Database source = source("CREATE TABLE t (id serial PRIMARY KEY)");
    Load.from(source.url()).to(target.url()).migrate().log().run();
    AtomicBoolean writes = new AtomicBoolean(true);
    CompletableFuture<?> application =
        CompletableFuture.runAsync(
            () -> {
              while (writes.get()) {
                source.execute("INSERT INTO t DEFAULT VALUES");
              }
            });

    Outcome refused = migrate(source, "--cut-over");
    writes.set(false);
    application.join();

    refused.failed(3, "still being written to");
    migrate(source, "--cut-over").succeeded();
    String next = "INSERT INTO t DEFAULT VALUES RETURNING id, (SELECT count(*) FROM t)";
    assertThat(target.rows(next)).isEqualTo(source.rows(next));
  }

  @Test
  void aPoolerMayStandBeforeTheTarget() throws IOException {
    try (PgBouncer pooler = new PgBouncer(server, 3, Map.of(), Map.of())) {
      Outcome.of("migrate", everything.url(), "--to", pooler.in(target.url())).succeeded();
    }
    assertThat(dump(target)).isEqualTo(dump(everything));
  }

  @Test
  void theRowsOfAReaderWithAPolicyAreNotTakenForAll() {
    String user = server.newUser("secret");
    Database source =
        source(
            "CREATE TABLE t (n integer); INSERT INTO t VALUES (1), (2); ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON t USING (n = 1); GRANT SELECT ON t TO "
                + user);

    Outcome outcome = Outcome.of("migrate", source.url(user, "secret"), "--to", target.url());

    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).containsPattern("row.level security");
    assertThat(TestDatabase.of(target).tables()).isEmpty();
  }
}
