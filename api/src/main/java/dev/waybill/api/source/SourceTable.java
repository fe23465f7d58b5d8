package dev.waybill.api.source;

import dev.waybill.api.TableName;
import java.util.List;

/** Rows that become one table: some files, a table of a database, or a query's result. */
public interface SourceTable {
  SourceName name();

  /**
   * The same table, from which rows below a bound may be left out. The engine drops any that come.
   */
  default SourceTable from(LowerBound bound) {
    return this;
  }

  /** Whether {@link #from} also takes bounds of text and of floating-point numbers. */
  default boolean takesAnyBound() {
    return false;
  }

  /**
   * Whether a table that {@link #from} gave has no rows, and so is not planned. A source without a
   * schema could not tell its columns then.
   */
  default boolean isKnownEmpty() {
    return false;
  }

  /** Whether it is a query over files, which may need only some of their columns. */
  default boolean queriesFiles() {
    return false;
  }

  /** What besides its name chooses the rows, so that another choice gets a cursor of its own. */
  default String variant() {
    return "";
  }

  /** The tables that inherit from this one, and whose rows are read with its own. */
  default List<TableName> childTables() {
    return List.of();
  }

  /** Decides columns, types and splits. Called again after {@link SampleMisledException}. */
  Scan plan(ReadRequest request);
}
