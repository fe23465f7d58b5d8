package dev.waybill.api.legacy;

import dev.waybill.api.TableName;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import org.jspecify.annotations.Nullable;

/**
 * An open target. The engine calls {@link #describe} and {@link #plan} for each table, which write
 * nothing, then {@link #begin}; a dry run stops before that.
 */
public interface OldTarget extends AutoCloseable {
  /** The longest name of a table or column, in UTF-8 bytes. The engine shortens longer ones. */
  default int maxNameBytes() {
    return Integer.MAX_VALUE;
  }

  /** The dialect whose native types new columns can keep, if any. */
  default @Nullable String dialect() {
    return null;
  }

  /** The name under which the target keeps a table, such as one without a schema if it has none. */
  default TableName localName(TableName name) {
    return name;
  }

  /** The schema that a table's name means where it has none; null if that is no schema at all. */
  default @Nullable String schemaOf(String table) {
    return "main";
  }

  /** The name of the one table that the target can hold, as a file does; null if it holds many. */
  default @Nullable TableName onlyTable() {
    return null;
  }

  /** Whether a replace gives a table the new rows' columns, as files have no definition to keep. */
  default boolean replacesColumns() {
    return false;
  }

  /** The table of this name, or null if there is none. */
  @Nullable ExistingTable describe(TableName name);

  /** Maps each column to the target's types, and says what DDL the load needs. */
  TablePlan plan(TableRequest request);

  /** Starts a load, and clears what dead ones left. May be called again after one was closed. */
  OldTransaction begin();

  @Override
  void close();

  default boolean isKnownOnlyByReading(TableName name) {
    return false;
  }
}
