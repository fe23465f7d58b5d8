package dev.waybill.api.source;

import dev.waybill.api.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that become one table: some files, a table of a database, or a query's result. */
public interface SourceTable {
  SourceName name();

  /**
   * The same table, from which rows below a bound may be left out. The engine drops any that come.
   */
  default SourceTable from(LowerBound bound) {
    return this;
  }

  /** Null if the source cannot tell, so that a cursor must overlap instead. */
  default @Nullable OpenTransactions openTransactions() {
    return null;
  }

  /**
   * As {@link #from}, and with the rows below the bound that an earlier view lacked.
   *
   * @param floor the least value that those may have; null for any
   * @param mark that view's {@link OpenTransactions#mark}
   * @param withTies whether to give every row that has the same value as one of those
   * @return null if they cannot be told from the others
   */
  default @Nullable SourceTable withLateRows(
      LowerBound bound, @Nullable LowerBound floor, String mark, boolean withTies) {
    return null;
  }

  /**
   * Finds the rows that have changed, without a cursor.
   *
   * @param mark an earlier {@link Changes#mark}; null if there is none
   * @param request has the select list and the condition with which the rows will be read
   * @return null if the source has no way to tell, now or later
   */
  default @Nullable Changes changesSince(@Nullable String mark, ReadRequest request) {
    return null;
  }

  /**
   * The same table, from which all but these columns may be left out if no select list is given.
   */
  default SourceTable withColumns(List<String> columns) {
    return this;
  }

  /** The time by the source's own clock, or else by this machine's. */
  default Instant clock() {
    return Instant.now();
  }

  /** The server and database that were reached, where the environment has a say in that. */
  default String origin() {
    return "";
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
