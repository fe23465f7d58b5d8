package dev.waybill.kit.sql;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.target.KeptSplits;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.KeptTables.Notes;
import dev.waybill.kit.sql.dialect.SqlSession;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's kept splits. Each has a note, which is committed with its rows; one more note is the
 * heading.
 */
final class KeptNotes implements KeptSplits {
  private static final int HEADING = -1;

  private final TableName table;
  private final KeptTables tables;

  /** The heading as this load last read or wrote it. */
  private volatile @Nullable String knownHeading;

  KeptNotes(TableName table, KeptTables tables) {
    this.table = table;
    this.tables = tables;
  }

  @Override
  public @Nullable String heading() {
    knownHeading = find(tables.reader(), HEADING);
    return knownHeading;
  }

  @Override
  public Set<Integer> finished() {
    SqlSession session = tables.reader();
    Notes notes = tables.notes();
    return notes == null
        ? Set.of()
        : Set.copyOf(
            session.query(
                "SELECT part FROM %s AND part >= 0".formatted(ownRows(notes)),
                row -> row.getInt(1),
                key(notes)));
  }

  @Override
  public String note(int split) {
    return requireNonNull(find(tables.reader(), split));
  }

  @Override
  public void start(TablePlan plan, String heading) {
    tables.store(
        session -> {
          forget(session);
          tables.drop(session);
          tables.create(session, plan);
          add(session, HEADING, heading);
        });
    knownHeading = heading;
  }

  KeptTables tables() {
    return tables;
  }

  SplitWriter open(TablePlan plan, int split) {
    return tables.open(
        plan,
        split,
        (session, note) -> {
          requireOurs(session);
          if (tables.mayLoseClaim() && find(session, split) != null) {
            throw KeptTables.takenOver(table);
          }
          add(session, split, note);
        });
  }

  /** Refuses to go on if another load has started anew since this one's claim lapsed. */
  void requireOurs(SqlSession session) {
    if (tables.mayLoseClaim() && !Objects.equals(knownHeading, find(session, HEADING))) {
      throw KeptTables.takenOver(table);
    }
  }

  /** Whether a load that no longer runs has left splits. Asked within this load's transaction. */
  boolean isLeftOver() {
    SqlSession session = tables.writer();
    Notes notes = tables.notes();
    return notes != null
        && (notes.tableName() == null || session.count(ownRows(notes), key(notes)) > 0)
        && tables.isAbandoned();
  }

  /** Deletes the notes, after which the stage means nothing. */
  void forget(SqlSession session) {
    Notes notes = tables.notes();
    if (notes != null) {
      session.execute("DELETE FROM " + ownRows(notes), key(notes));
    }
  }

  private @Nullable String find(SqlSession session, int split) {
    Notes notes = tables.notes();
    List<String> found =
        notes == null
            ? List.of()
            : session.query(
                "SELECT note FROM %s AND part = %s".formatted(ownRows(notes), split),
                row -> row.getString(1),
                key(notes));
    return found.isEmpty() ? null : found.get(0);
  }

  private void add(SqlSession session, int split, String note) {
    Notes notes = tables.notes();
    if (notes == null) {
      throw KeptTables.takenOver(table);
    }
    String sql =
        notes.tableName() == null
            ? "INSERT INTO %s (part, note) VALUES (%s, ?)"
            : "INSERT INTO %s (table_name, part, note) VALUES (?, %s, ?)";
    String[] texts = Stream.concat(Stream.of(key(notes)), Stream.of(note)).toArray(String[]::new);
    if (!session.insertIfNew(sql.formatted(notes.table(), split), texts)) {
      throw KeptTables.takenOver(table);
    }
  }

  private static String ownRows(Notes notes) {
    return notes.table() + (notes.tableName() == null ? " WHERE 1 = 1" : " WHERE table_name = ?");
  }

  private static String[] key(Notes notes) {
    return Stream.ofNullable(notes.tableName()).toArray(String[]::new);
  }
}
