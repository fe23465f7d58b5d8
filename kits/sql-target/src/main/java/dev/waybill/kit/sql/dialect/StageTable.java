package dev.waybill.kit.sql.dialect;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.SplitWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one table's new rows are written, with the connector's bulk transport to it. */
public interface StageTable {
  /** For SQL in the load's transaction: a table that holds the new rows alone. */
  String name();

  /** How many writers may be open at once. */
  default int maxWriters() {
    return 1;
  }

  /** Starts to write a split, whose rows have the plan's staged columns. */
  SplitWriter open(int split);

  /**
   * The rows that were written, by the database's count. Asked once, when all writers are closed.
   */
  default long count(SqlSession transaction) {
    return transaction.count(name());
  }

  /** Reads the plan's staged columns. */
  Scan readBack();

  /** See {@link dev.waybill.api.target.StagedTable#read}. */
  default @Nullable Scan read(List<Field> columns) {
    return null;
  }

  /**
   * A further column of a stage for a {@link TableWork#lookupKey}, quoted, which holds NULL or 0 in
   * each row. The kit notes there which rows the table has, and then needs only inner joins. That
   * is for a database which runs NOT EXISTS slowly without an index.
   *
   * @return null if there is none
   */
  default @Nullable String markColumn() {
    return null;
  }

  /** Whether it keeps its rows while the next table is staged. */
  default boolean isLasting() {
    return true;
  }

  /**
   * Says that the rows have been copied into their table, so that a stage of {@link
   * SqlTable#createStage} may be dropped now. Otherwise {@link DatabaseTransaction#close} drops it.
   */
  default void release() {}

  /** The notice for a table that has taken fewer rows than it was given. */
  static String droppedRows(TableName table) {
    return "a trigger or rule of table %s dropped rows or sent them elsewhere; they count as skipped"
        .formatted(Texts.quote(table.toString()));
  }
}
