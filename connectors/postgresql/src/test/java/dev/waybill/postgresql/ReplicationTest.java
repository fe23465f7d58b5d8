package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads into a database that logical replication publishes to a subscriber. */
class ReplicationTest {
  private static final String TABLE = "create table t (id bigint primary key, v text)";
  private static final String ALL = "ALL TABLES";
  private static PostgresServer server;

  @TempDir Path folder;
  private Subscription replica;

  @BeforeAll
  static void startServer() {
    server = PostgresServer.start(Subscription.SETTINGS, "");
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @AfterEach
  void unsubscribe() {
    replica.close();
  }

  private void publish(String what) {
    replica = new Subscription(server, TABLE, what);
  }

  /** Loads one file for each row. */
  private Load load(Mode mode, String... rows) throws IOException {
    Path in = Files.createTempDirectory(folder, "in");
    for (int i = 0; i < rows.length; i++) {
      Files.writeString(in.resolve(i + ".csv"), "id,v\n" + rows[i] + "\n");
    }
    return Load.from(in).to(replica.publisher().url()).table("t").mode(mode).jobs(2);
  }

  private List<String> replicated(String table) throws InterruptedException {
    replica.awaitCaughtUp();
    return replica.subscriber().rows("select * from " + table + " order by 1");
  }

  private static String remedyOf(Load refused) {
    LoadException refusal = catchThrowableOfType(LoadException.class, refused::run);
    assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_OPTION);
    return refusal.getMessage().split("and then here[a-z ]*: ", 2)[1];
  }

  @ParameterizedTest
  @ValueSource(strings = {ALL, "TABLES IN SCHEMA public"})
  void everyWriteToATableArrives(String what) throws Exception {
    publish(what);
    load(Mode.APPEND, "1,a", "2,a").run();
    assertThat(replicated("t")).containsExactly("1|a", "2|a");
    load(Mode.MERGE, "2,b", "3,b").run();
    load(Mode.APPEND, "4,c", "5,c").resume().run();
    assertThat(replicated("t")).containsExactly("1|a", "2|b", "3|b", "4|c", "5|c");
    load(Mode.REPLACE, "6,d").run();
    assertThat(replicated("t")).containsExactly("6|d");
  }

  @Test
  void aTruncatedTableKeepsItsKeyWhileItsRowsAreDecoded() throws Exception {
    publish(ALL);
    String key = "select 't_pkey'::regclass::oid";
    List<String> before = replica.publisher().rows(key);
    Load.query("select range as id from range(20000)")
        .to(replica.publisher().url())
        .table("t")
        .mode(Mode.REPLACE)
        .truncate()
        .run();
    assertThat(replica.publisher().rows(key)).isEqualTo(before);
    assertThat(replicated("t")).hasSize(20_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {ALL, "TABLES IN SCHEMA public"})
  void aNewTableHaltsNothingAndArrivesOnceTheSubscriberHasIt(String what) throws Exception {
    publish(what);
    assertThat(load(Mode.CREATE, "1,a", "2,a").table("fresh").run().tables().get(0).notices())
        .anyMatch(notice -> notice.contains("REFRESH PUBLICATION"));
    load(Mode.CREATE, "3,a", "4,a").table("kept").resume().run();
    Load next = load(Mode.APPEND, "5,b").table("fresh");
    String remedy = remedyOf(next);
    assertThat(load(Mode.APPEND, "1,a", "2,a").table("fresh").verify()).allMatch(Comparison::equal);
    replica.awaitCaughtUp();

    replica.addTables("create table fresh (id bigint, v text); create table kept (like fresh)");
    replica.publisher().execute(remedy);
    next.run();

    assertThat(replicated("fresh")).containsExactly("1|a", "2|a", "5|b");
    assertThat(replicated("kept")).containsExactly("3|a", "4|a");
    assertThat(
            replica
                .publisher()
                .rows("select relpersistence from pg_class where relname in ('fresh', 'kept')"))
        .containsExactly("p", "p");
  }

  @Test
  void aLoadThatNeedsHistoryIsRefusedUntilBothSidesHaveItsTables() throws Exception {
    publish(ALL);
    Load nightly = load(Mode.APPEND, "1,a").cursor("id").loadId("night-1");
    String remedy = remedyOf(nightly);
    assertThat(replica.publisher().rows("table t")).isEmpty();

    replica.subscriber().execute(remedy);
    replica.publisher().execute(remedy);
    nightly.run();
    load(Mode.APPEND, "1,a", "2,b").cursor("id").run();

    assertThat(replicated("t")).containsExactly("1|a", "2|b");
    assertThat(
            replica.publisher().rows("select count(*) from pg_views where schemaname = '_waybill'"))
        .containsExactly("4");
  }

  @Test
  void aPublishedTableEvolvesOnlyByHandSubscribersFirst() throws Exception {
    publish("TABLE t");
    Load wider = load(Mode.APPEND, "1,a").select("*, 7 as extra").evolve();
    String remedy = remedyOf(wider);

    replica.subscriber().execute(remedy);
    replica.publisher().execute(remedy);
    wider.run();

    assertThat(replicated("t")).containsExactly("1|a|7");
  }

  @Test
  void aReplaceThatReplicationCannotCarryNamesTheRemedy() throws IOException {
    publish(ALL);
    replica.publisher().execute("create table keyless (id bigint, v text)");
    PostgresFixture.assertFails(
        load(Mode.REPLACE, "1,a").table("keyless"), ErrorCode.INVALID_OPTION, "REPLICA IDENTITY");
  }

  @Test
  void aTableThatAMergeCreatesSaysWhatItsUpdatesWillNeed() throws Exception {
    publish(ALL);
    assertThat(PostgresFixture.report(load(Mode.MERGE, "1,a").table("fresh").key("id")).notices())
        .anyMatch(notice -> notice.contains("REPLICA IDENTITY FULL"));
    assertThat(
            replica.publisher().rows("select indexname from pg_indexes where tablename = 'fresh'"))
        .containsExactly("fresh_id_idx");
    load(Mode.APPEND, "2,b").run();
    assertThat(replicated("t")).containsExactly("2|b");
  }
}
