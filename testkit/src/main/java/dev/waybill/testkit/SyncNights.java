package dev.waybill.testkit;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source that changes at random night after night, and the check that a sync's copy equals it.
 * Table {@code a} has a key, and a column {@code ver} that grows with each change of a row; table
 * {@code b} has neither.
 */
public final class SyncNights {
  /** Reads a copy with no code of Waybill's. */
  public interface Copy {
    /** The values of the rows that stand for the source's, in any order; null for NULL. */
    List<List<@Nullable String>> rows(String table, List<String> columns) throws Exception;
  }

  /** Runs the sync. */
  public interface Sync {
    void finish() throws Exception;

    /** Has it fail at some moment, before or after its commit. */
    void interrupt(Random random) throws Exception;
  }

  private interface Connections {
    Connection open() throws SQLException;
  }

  /** The source at one moment, or what a copy has of the same columns. */
  private record Night(List<String> columns, boolean qtyIsText, List<String> rows) {}

  private static final List<String> NOTES = List.of("'a'", "'A'", "'it''s'", "'ü'", "'b c'");

  private final String location;
  private final Connections connections;
  private final boolean isServer;
  private final long seed;
  private final Random random;
  private final List<String> columns = new ArrayList<>(List.of("id", "ver", "qty", "note"));
  private final List<String> amounts = new ArrayList<>(List.of("1", "2", "-3"));
  private final List<String> notes = new ArrayList<>(NOTES);
  private final Deque<Runnable> alterations = new ArrayDeque<>();
  private boolean qtyIsText;
  private int counter;

  /** A transaction that stays open for some nights. It alone changes the rows with negative ids. */
  private @Nullable Connection slow;

  private SyncNights(String location, Connections connections, boolean isServer, long seed) {
    this.location = location;
    this.connections = connections;
    this.isServer = isServer;
    this.seed = seed;
    random = new Random(seed);
  }

  public static SyncNights of(PostgresServer.Database database, long seed) {
    return new SyncNights(database.url(), database::connect, true, seed);
  }

  /** A DuckDB file, which no transaction can hold open while it is read. */
  public static SyncNights of(Path file, long seed) {
    return new SyncNights(
        file.toString(), () -> DriverManager.getConnection("jdbc:duckdb:" + file), false, seed);
  }

  public String location() {
    return location;
  }

  /**
   * Plays the nights, and returns how often an interrupted sync left the old and the new state.
   *
   * @param calm one night in so many has a sync that is interrupted
   */
  public Map<String, Integer> play(int nights, int calm, Sync sync, Copy copy) throws Exception {
    create();
    Map<String, Integer> outcomes = new TreeMap<>();
    Night before = null;
    try {
      for (int number = 0; number < nights; number++) {
        String label = "seed %s, night %s".formatted(seed, number);
        if (before != null) {
          change();
        }
        Night now = read(this::sourceRows, new Night(List.copyOf(columns), qtyIsText, List.of()));
        if (before != null && random.nextInt(calm) == 0) {
          sync.interrupt(random);
          boolean isNew = holds(copy, now);
          if (!isNew) {
            assertThat(read(copy, before)).as("%s, interrupted", label).isEqualTo(before);
          }
          outcomes.merge(isNew ? "new" : "old", 1, Integer::sum);
        }
        sync.finish();
        assertThat(read(copy, now).rows()).as(label).isEqualTo(now.rows());
        before = now;
      }
    } finally {
      endSlow(false);
    }
    return outcomes;
  }

  private static boolean holds(Copy copy, Night night) {
    try {
      return read(copy, night).equals(night);
    } catch (Exception lacksAColumn) {
      return false;
    }
  }

  private static Night read(Copy copy, Night like) throws Exception {
    List<String> rows = new ArrayList<>();
    for (List<@Nullable String> row : copy.rows("a", like.columns())) {
      List<@Nullable String> values = new ArrayList<>(row);
      String qty = values.get(2);
      if (qty != null && !like.qtyIsText()) {
        values.set(2, new BigDecimal(qty).stripTrailingZeros().toPlainString());
      }
      rows.add("a" + values);
    }
    copy.rows("b", List.of("id")).forEach(row -> rows.add("b" + row));
    Collections.sort(rows);
    return new Night(like.columns(), like.qtyIsText(), rows);
  }

  private List<List<@Nullable String>> sourceRows(String table, List<String> names)
      throws SQLException {
    try (Connection connection = connections.open()) {
      return select(connection, "SELECT %s FROM %s".formatted(String.join(", ", names), table));
    }
  }

  /** A query's values, as its driver spells them. */
  public static List<List<@Nullable String>> select(Connection connection, String query)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private void create() {
    execute(
        "CREATE TABLE a (id INTEGER PRIMARY KEY, ver INTEGER, qty INTEGER, note VARCHAR(20) NOT NULL)",
        "CREATE TABLE b (id INTEGER)",
        "INSERT INTO b VALUES (1), (1)",
        insert(-1, 3),
        insert(1, 20));
    List<List<Runnable>> stories =
        List.of(
            List.of(
                () ->
                    alter("ADD COLUMN channel VARCHAR DEFAULT 'web'", () -> columns.add("channel")),
                () ->
                    alter(
                        "RENAME COLUMN channel TO way",
                        () -> columns.set(columns.indexOf("channel"), "way")),
                () -> alter("DROP COLUMN way", () -> columns.remove("way"))),
            List.of(
                () -> alter("ALTER COLUMN qty TYPE DECIMAL(12,2)", () -> amounts.add("5.25")),
                () ->
                    alter(
                        "ALTER COLUMN qty TYPE VARCHAR",
                        () -> {
                          qtyIsText = true;
                          amounts.addAll(List.of("'007'", "'many'"));
                        })),
            List.of(
                () -> alter("ALTER COLUMN note DROP NOT NULL", () -> notes.add("NULL")),
                () -> execute("TRUNCATE a", insert(1, 20))));
    List<Iterator<Runnable>> open =
        stories.stream().map(List::iterator).collect(toCollection(ArrayList::new));
    while (!open.isEmpty()) {
      alterations.add(pick(open).next());
      open.removeIf(story -> !story.hasNext());
    }
  }

  private void alter(String change, Runnable note) {
    execute("ALTER TABLE a " + change);
    note.run();
  }

  private void change() throws SQLException {
    if (random.nextInt(3) == 0) {
      endSlow(random.nextInt(4) > 0);
    }
    if (slow == null && !alterations.isEmpty() && random.nextInt(3) > 0) {
      alterations.remove().run();
    }
    if (isServer && slow == null && random.nextInt(3) == 0) {
      slow = connections.open();
      slow.setAutoCommit(false);
    }
    if (slow != null && random.nextInt(4) > 0) {
      run(slow, List.of(update("id < 0"), insert(-1, 1), "INSERT INTO b VALUES (-1)"));
    }
    List<String> statements = new ArrayList<>();
    for (String statement :
        List.of(
            insert(1, 3),
            update(someRows(4)),
            "UPDATE a SET id = id + %s, ver = %s WHERE %s"
                .formatted(1000 * ++counter, counter, someRows(9)),
            "DELETE FROM a WHERE " + someRows(7),
            "INSERT INTO b VALUES (%s)".formatted(random.nextInt(3) + 2),
            "DELETE FROM b WHERE id = " + (random.nextInt(3) + 2))) {
      if (random.nextBoolean()) {
        statements.add(statement);
      }
    }
    execute(statements.toArray(String[]::new));
  }

  private String someRows(int oneIn) {
    return "id > 0 AND id %% %s = %s".formatted(oneIn, random.nextInt(oneIn));
  }

  private String update(String rows) {
    return "UPDATE a SET ver = %s, qty = %s, note = %s WHERE %s"
        .formatted(++counter, pick(amounts), pick(notes), rows);
  }

  private String insert(int sign, int rows) {
    return IntStream.range(0, rows)
        .mapToObj(
            row ->
                "(%s, %s, %s, %s)".formatted(sign * ++counter, counter, pick(amounts), pick(notes)))
        .collect(joining(", ", "INSERT INTO a (id, ver, qty, note) VALUES ", ""));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void endSlow(boolean commits) throws SQLException {
    try (Connection ending = slow) {
      slow = null;
      if (ending != null && commits) {
        ending.commit();
      }
    }
  }

  private void execute(String... statements) {
    try (Connection connection = connections.open()) {
      run(connection, List.of(statements));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void run(Connection connection, List<String> statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }
}
