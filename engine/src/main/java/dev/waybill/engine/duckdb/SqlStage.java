package dev.waybill.engine.duckdb;

import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import java.util.Set;

/** A stage that the embedded DuckDB writes, so that no row need enter the JVM. */
public interface SqlStage extends Stage {
  /** The names of the columns that take no NULL. The engine refuses one with its place. */
  Set<String> notNullColumns();

  /** Stages the result of a query, which has the plan's columns in the delivered types. */
  Receipt write(String query);
}
