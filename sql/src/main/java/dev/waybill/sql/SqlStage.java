package dev.waybill.sql;

import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** A stage that the embedded DuckDB writes, so that no row need enter the JVM. */
public interface SqlStage extends OldStage {

  /** The connection on which {@link #write} runs its query. */
  DuckDb connection();

  List<RowRule> rules();

  /**
   * Stages the result of a query, which has the plan's columns in the delivered types.
   *
   * @param mayReadTarget whether the query may read the very rows that it replaces
   */
  OldReceipt write(String query, boolean mayReadTarget);

  /** The same, for a stage that streams the result and so has to know how wide a row is. */
  default OldReceipt write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
    return write(query, mayReadTarget);
  }
}
