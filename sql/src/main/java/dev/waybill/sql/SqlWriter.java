package dev.waybill.sql;

import dev.waybill.api.target.SplitWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A writer whose rows the embedded DuckDB writes, so that none need enter the JVM. */
public interface SqlWriter extends SplitWriter {
  /** The connection on which {@link #write} runs its query. */
  DuckDb connection();

  /**
   * The table's constraints, which the engine applies first so as to name a row that breaks one.
   */
  List<RowRule> rules();

  /** Whether the rows go into a table of DuckDB's own, which limits how wide they may be. */
  default boolean fillsTable() {
    return false;
  }

  /** Rows with further columns, and rules over those columns. */
  record Judged(String query, List<RowRule> rules) {}

  /**
   * Tests the rows that keep the {@link #rules} against constraints that involve other rows, such
   * as a unique key.
   *
   * @param query may have more than the staged columns, which pass through
   * @param order a column that sorts as the source's rows do; null if they come in that order
   * @return null if there is nothing to test; the query has then not been run
   */
  default @Nullable Judged judge(String query, @Nullable String order) {
    return null;
  }

  /**
   * Stages the result of a query, which has the plan's staged columns in the delivered types.
   *
   * @param mayReadTarget whether the query may read the very rows that it replaces
   * @param rowBytes how wide a row is, for a writer that streams them. Asking may take a
   *     measurement
   * @return the number of rows
   */
  long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes);

  /**
   * In place of {@link #write}, makes a temporary table the stage, so that its rows are not copied.
   *
   * @param table has the staged columns, and perhaps others
   * @return the number of rows; empty if the writer cannot, and has left the table as it was
   */
  default OptionalLong adopt(String table) {
    return OptionalLong.empty();
  }
}
