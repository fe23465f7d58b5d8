package dev.waybill.kit.sql.dialect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The two tables in which {@code --resume} keeps one table's splits: a stage with their rows, and
 * notes, which have the columns {@code part} (a number) and {@code note} (a text).
 */
public interface KeptTables {
  /**
   * Where the notes are.
   *
   * @param tableName this table's value in the further column {@code table_name}; null if the notes
   *     are all its own
   */
  record Notes(String table, @Nullable String tableName) {}

  /**
   * Stores a split's note. The writer calls it in the transaction that holds the split's rows, and
   * then commits.
   */
  interface NoteWriter {
    void write(SqlSession transaction, String note);
  }

  /**
   * Makes the tables this load's alone, until the target is closed.
   *
   * @throws LoadException with {@link ErrorCode#TARGET_LOCKED} if a running load has them
   */
  void claim();

  /**
   * Whether a claim can lapse while its load runs. The kit then looks at the heading before each
   * write.
   */
  default boolean mayLoseClaim() {
    return false;
  }

  /**
   * For tables that this load has not claimed: whether no running load has, so that the load's
   * transaction may drop them.
   */
  boolean isAbandoned();

  /** The session for reading, before the load's transaction. */
  SqlSession reader();

  /** The session of the load's transaction. */
  SqlSession writer();

  /** Null while there is no such table. */
  @Nullable Notes notes();

  /** Runs work in a transaction of its own, before the load's, and commits it. */
  void store(Consumer<SqlSession> work);

  /**
   * Creates an empty stage like that of {@link SqlTable#createStage}, but lasting, and the table of
   * notes unless it is there. A new table's stage has its whole definition, unless it is
   * {@linkplain NewSqlTable.Creation#COPY copied}.
   */
  void create(SqlSession session, TablePlan plan);

  /**
   * Drops the stage, if it is still there, and a table of notes that is this table's own. Where DDL
   * commits, this comes after the load's commit.
   */
  void drop(SqlSession session);

  /** How many splits may be written at once, of all tables together. */
  default int maxWriters() {
    return 1;
  }

  /** Starts a transaction that writes one split into the stage. */
  SplitWriter open(TablePlan plan, int split, NoteWriter notes);

  /** The filled stage, within the load's transaction. No writer is opened on it. */
  StageTable stage(TablePlan plan);

  /** The refusal for a load whose claim has lapsed, so that another could start anew. */
  static LoadException takenOver(TableName table) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "another load has taken over the kept parts of table %s; run this one again"
            .formatted(table));
  }
}
