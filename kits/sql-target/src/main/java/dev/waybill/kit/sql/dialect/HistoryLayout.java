package dev.waybill.kit.sql.dialect;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a database keeps the history of loads. A table of loads has the columns {@code load_id} and
 * {@code waybill}; a table of states has its key columns, {@code version} and {@code state}.
 */
public interface HistoryLayout {
  /**
   * The entries that are committed, and that this user may read.
   *
   * @param visible a condition on them
   * @param order the column that is greater in later entries
   * @param author an expression for {@link #trusts}
   */
  record Loads(String table, String visible, String order, String author) {
    public Loads(String table, String visible, String order) {
      this(table, visible, order, "NULL");
    }
  }

  /**
   * The row that holds one table's state, or would. Version 0 stands for no state.
   *
   * @param table for SELECT, UPDATE and DELETE
   * @param insertInto for INSERT
   * @param key the values of the key columns, by their names
   * @param readText an expression for the state's text
   * @param insertText an expression for the column {@code state} of a new row, with one question
   *     mark for the text
   * @param updateText the same for a row that is there
   */
  record StateRow(
      String table,
      String insertInto,
      Map<String, String> key,
      String readText,
      String insertText,
      String updateText) {
    /** A row with the key column {@code table_name}, which holds the text as it is. */
    public static StateRow of(String table, String tableName) {
      return new StateRow(table, table, Map.of("table_name", tableName), "state", "?", "?");
    }
  }

  /** The session for reading, outside a load's transaction. */
  SqlSession reader();

  /** The session of the load's transaction. */
  SqlSession writer();

  /** Null if there is no such table yet. */
  @Nullable Loads loads(SqlSession session);

  /** A condition that an entry has an id, for which it has one question mark. */
  default String hasId() {
    return "load_id = ?";
  }

  /**
   * Whether an entry that was found by its id may stand for that load, where several users write
   * entries.
   */
  default boolean trusts(@Nullable String author, String waybill) {
    return true;
  }

  /**
   * Where a table's state may be, in tables that exist. It is written to the first, and moves there
   * from the others.
   */
  List<StateRow> stateRows(TableName table);

  /** The same for each of several tables, in their order. */
  default List<List<StateRow>> stateRows(List<TableName> tables) {
    return tables.stream().map(this::stateRows).toList();
  }

  /** See {@link LoadHistory#requireWritable}. */
  default void requireWritable() {}

  /** See {@link LoadHistory#isShared}. */
  default boolean isShared() {
    return false;
  }

  /**
   * Makes the tables that an entry needs. Where no unique key would make one of two concurrent
   * writers fail, it also locks the entry's id and states.
   *
   * @return false if this user cannot write history. A required entry is refused instead
   */
  boolean prepare(SqlSession transaction, HistoryEntry entry);

  /**
   * Whether a unique key keeps a load's id from being stored twice. If not, the kit looks first.
   */
  default boolean hasUniqueIds() {
    return true;
  }

  /** Whether this user, who has added a row to the table of loads, may also delete one. */
  default boolean mayDeleteLoads() {
    return true;
  }

  /** Adds a row to the table of loads. Returns false if a unique key refuses its id. */
  boolean addLoad(SqlSession transaction, HistoryEntry entry);

  /** The refusal for a state whose row could neither be found nor added. */
  default LoadException stateRefused(SqlSession transaction, TableState state) {
    return state.conflict();
  }
}
