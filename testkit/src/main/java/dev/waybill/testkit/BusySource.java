package dev.waybill.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A source whose writers never pause, and the checks of its copy. Each writer has rows of its own
 * in table {@code items}, and each of its transactions ends by writing their sum into table {@code
 * totals}. A copy in which the two agree holds whole transactions.
 */
public final class BusySource implements AutoCloseable {
  private static final int WRITERS = 2;
  private static final int KEYS = 60;
  private static final List<String> ITEMS = List.of("writer", "id", "qty", "note");

  private final Callable<Connection> connections;
  private final long seed;
  private final ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
  private final List<Future<?>> writers = new ArrayList<>();
  private final AtomicLong commits = new AtomicLong();
  private volatile boolean isStopped;

  public BusySource(Callable<Connection> connections, long seed) throws Exception {
    this.connections = connections;
    this.seed = seed;
    try (Connection connection = connections.call();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE items (writer INTEGER, id INTEGER, qty INTEGER, note TEXT, PRIMARY KEY (writer, id))");
      statement.execute("CREATE TABLE totals (writer INTEGER PRIMARY KEY, total BIGINT)");
      for (int writer = 0; writer < WRITERS; writer++) {
        statement.execute("INSERT INTO totals VALUES (%s, 0)".formatted(writer));
        statement.execute("INSERT INTO items VALUES (%s, -1, 0, '')".formatted(writer));
      }
    }
    for (int writer = 0; writer < WRITERS; writer++) {
      int own = writer;
      writers.add(threads.submit(() -> write(own)));
    }
  }

  private @Nullable Void write(int writer) throws Exception {
    Random random = new Random(seed + writer);
    while (!isStopped) {
      try (Connection connection = connections.call();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        while (!isStopped) {
          transact(writer, random, connection, statement);
        }
      } catch (SQLException e) {
        // The server is restarting, or the statement has met a key or a lock.
        Thread.sleep(20);
      }
    }
    return null;
  }

  private void transact(int writer, Random random, Connection connection, Statement statement)
      throws Exception {
    if (writer == 0 && random.nextInt(150) == 0) {
      statement.execute(
          "ALTER TABLE items ADD COLUMN added%s INTEGER DEFAULT 1".formatted(commits.get()));
      connection.commit();
    }
    for (int changes = 1 + random.nextInt(5); changes > 0; changes--) {
      String mine = "writer = %s AND id = %s".formatted(writer, random.nextInt(KEYS));
      int other = random.nextInt(KEYS);
      statement.execute("DELETE FROM items WHERE writer = %s AND id = %s".formatted(writer, other));
      statement.execute(
          switch (random.nextInt(4)) {
            case 0 -> "UPDATE items SET id = %s WHERE %s".formatted(other, mine);
            case 1 -> "UPDATE items SET qty = qty + 1 WHERE " + mine;
            default ->
                "INSERT INTO items (writer, id, qty, note) VALUES (%s, %s, %s, '%s')"
                    .formatted(writer, other, random.nextInt(1000), note(random));
          });
    }
    // Now and then a transaction stays open across a run.
    Thread.sleep(random.nextInt(60) == 0 ? 300 : 10);
    statement.execute(
        "UPDATE totals SET total = (SELECT sum((id + 2) * (qty + length(note))) FROM items WHERE writer = %1$s) WHERE writer = %1$s"
            .formatted(writer));
    if (random.nextInt(10) == 0) {
      connection.rollback();
    } else {
      connection.commit();
      commits.incrementAndGet();
    }
  }

  /** Some are too large to stay in PostgreSQL's row, and so are left out of its log's updates. */
  private static String note(Random random) {
    byte[] bytes = new byte[random.nextInt(8) == 0 ? 3000 : 2];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Fails unless the copy is in a state that the source once had. */
  public void assertWhole(SyncNights.Copy copy) throws Exception {
    Map<String, Long> sums = new TreeMap<>();
    for (List<@Nullable String> row : copy.rows("items", ITEMS)) {
      long weight = Long.parseLong(row.get(2)) + requireNonNull(row.get(3)).length();
      sums.merge(requireNonNull(row.get(0)), (Long.parseLong(row.get(1)) + 2) * weight, Long::sum);
    }
    Map<String, Long> totals = new TreeMap<>();
    copy.rows("totals", List.of("writer", "total"))
        .forEach(row -> totals.put(requireNonNull(row.get(0)), Long.valueOf(row.get(1))));
    assertThat(sums).as("seed %s", seed).hasSize(WRITERS).isEqualTo(totals);
  }

  /** Stops the writers, and fails unless the copy equals the source after one more sync. */
  public void assertCaughtUp(Callable<?> sync, SyncNights.Copy copy) throws Exception {
    close();
    assertThat(commits).as("commits of the writers").hasPositiveValue();
    sync.call();
    try (Connection connection = connections.call()) {
      assertThat(copy.rows("items", ITEMS))
          .as("seed %s", seed)
          .containsExactlyInAnyOrderElementsOf(
              SyncNights.select(
                  connection, "SELECT %s FROM items".formatted(String.join(", ", ITEMS))));
    }
    assertWhole(copy);
  }

  @Override
  public void close() throws ExecutionException, InterruptedException {
    isStopped = true;
    threads.shutdown();
    for (Future<?> writer : writers) {
      writer.get();
    }
  }
}
