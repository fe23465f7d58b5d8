package dev.waybill.testkit;

import dev.waybill.testkit.PostgresServer.Database;
import java.util.Map;

/** Two new databases of one server, with logical replication from the first to the second. */
public final class Subscription implements AutoCloseable {
  /** What the server must be started with. */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "wal_level", "logical",
          "max_wal_senders", "10",
          "wal_retrieve_retry_interval", "50ms",
          "wal_writer_delay", "10ms");

  private static final int MOST_ROUNDS = 6000;

  private final Database publisher;
  private final Database subscriber;
  private int beats;

  /**
   * Starts replicating.
   *
   * @param tables the statements that make the tables of both
   * @param published what follows {@code CREATE PUBLICATION ... FOR}
   */
  public Subscription(PostgresServer server, String tables, String published) {
    publisher = server.newDatabase();
    subscriber = server.newDatabase();
    String all = tables + "; CREATE TABLE heartbeat (beat int)";
    subscriber.execute(all);
    publisher.execute(
        "%s; CREATE PUBLICATION everything FOR %s; CREATE PUBLICATION beats FOR TABLE heartbeat"
            .formatted(all, published));
    // Within one server, CREATE SUBSCRIPTION would wait for itself to make the slot.
    publisher.execute(
        "SELECT pg_create_logical_replication_slot('%s', 'pgoutput')".formatted(subscriber.name()));
    subscriber.execute(
        """
        CREATE SUBSCRIPTION %s CONNECTION 'host=127.0.0.1 port=%s dbname=%s user=postgres'
        PUBLICATION everything, beats WITH (create_slot = false, copy_data = false, disable_on_error)"""
            .formatted(subscriber.name(), server.port(), publisher.name()));
  }

  public Database publisher() {
    return publisher;
  }

  public Database subscriber() {
    return subscriber;
  }

  /** Creates tables on the subscriber, and waits until it has copied their rows. */
  public void addTables(String tables) throws InterruptedException {
    subscriber.execute(tables);
    subscriber.execute("ALTER SUBSCRIPTION " + subscriber.name() + " REFRESH PUBLICATION");
    await("SELECT FROM pg_subscription_rel HAVING bool_and(srsubstate IN ('s', 'r'))");
  }

  /** Waits until all that was committed has arrived. Fails if the subscriber has halted. */
  public void awaitCaughtUp() throws InterruptedException {
    publisher.execute("INSERT INTO heartbeat VALUES (" + ++beats + ")");
    await("SELECT FROM heartbeat WHERE beat = " + beats);
  }

  private void await(String query) throws InterruptedException {
    String running =
        "SELECT FROM pg_subscription WHERE subenabled AND subname = current_database()";
    for (int round = 0; subscriber.rows(query).isEmpty(); round++) {
      if (subscriber.rows(running).isEmpty() || round == MOST_ROUNDS) {
        throw new AssertionError("replication has halted");
      }
      Thread.sleep(20);
    }
  }

  @Override
  public void close() {
    subscriber.execute("DROP SUBSCRIPTION " + subscriber.name());
  }
}
