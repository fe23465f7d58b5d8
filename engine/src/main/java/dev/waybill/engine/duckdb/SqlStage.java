package dev.waybill.engine.duckdb;

import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.WriteAccount;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stage that the embedded DuckDB writes, so that no row need enter the JVM. */
public interface SqlStage extends Stage {
  /**
   * A constraint of the table, which the engine applies first so as to name the row that breaks it.
   *
   * @param column the column at fault, or null if there are several
   * @param condition SQL over the plan's columns that is true for a good row
   * @param reason as for {@link WriteAccount#reject}
   */
  record Rule(@Nullable String column, String condition, String reason) {}

  /** The connection on which {@link #write} runs its query. */
  DuckDb connection();

  List<Rule> rules();

  /**
   * Stages the result of a query, which has the plan's columns in the delivered types.
   *
   * @param mayReadTarget whether the query may read the very rows that it replaces
   */
  Receipt write(String query, boolean mayReadTarget);

  /** The same, for a stage that streams the result and so has to know how wide a row is. */
  default Receipt write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
    return write(query, mayReadTarget);
  }
}
