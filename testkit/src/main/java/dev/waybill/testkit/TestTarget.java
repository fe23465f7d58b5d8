package dev.waybill.testkit;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fresh, empty target, with a way to read it that shares no code with Waybill's. */
public interface TestTarget {
  /** What to give to {@code --to}. */
  String location();

  /** Runs a statement in plain SQL that every database takes. */
  void execute(String sql);

  /** The tables that a reader finds, with whatever a load left behind but its history. */
  List<String> tables();

  /**
   * A column's values, in the order of the table's column {@code id}.
   *
   * @param type the type that the values had in the source
   * @return text that DuckDB casts to that type, or JSON for a nested one; null for NULL
   */
  List<@Nullable String> values(TableName table, String column, DataType type);

  /** Whether the target has no place for an edge value, and so must refuse it. */
  default boolean refuses(DataType type, String value) {
    return false;
  }

  /** The stages and notes that unfinished loads have left for {@code --resume}. */
  List<String> leftovers();

  /** Whether it is one file, which holds one table and is only ever written whole. */
  default boolean isOneFile() {
    return false;
  }

  /** Drops a table as a user would. */
  default void drop(String table) {
    execute("DROP TABLE " + table);
  }

  /** Renames a table's column as another program would. */
  default void renameColumn(String table, String from, String to) {
    execute("ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(table, from, to));
  }
}
