package dev.waybill.sql;

import dev.waybill.api.target.SplitWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** A writer whose rows the embedded DuckDB writes, so that none need enter the JVM. */
public interface SqlWriter extends SplitWriter {
  /** The connection on which {@link #write} runs its query. */
  DuckDb connection();

  /**
   * The table's constraints, which the engine applies first so as to name a row that breaks one.
   */
  List<RowRule> rules();

  /**
   * Stages the result of a query, which has the plan's staged columns in the delivered types.
   *
   * @param mayReadTarget whether the query may read the very rows that it replaces
   * @param rowBytes how wide a row is, for a writer that streams them. Asking may take a
   *     measurement
   * @return the number of rows
   */
  long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes);
}
