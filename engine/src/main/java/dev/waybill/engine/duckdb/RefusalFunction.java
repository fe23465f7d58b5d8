package dev.waybill.engine.duckdb;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A SQL function through which a query reports a row that it cannot pass on. It returns false, to
 * filter the row out, or fails the query with what the handler throws.
 */
public final class RefusalFunction {
  private static final AtomicLong FUNCTIONS = new AtomicLong();

  /** Called from DuckDB's threads. */
  public interface Handler {
    /**
     * Reports a row.
     *
     * @param rule the index of the rule that the row broke
     * @param key the text of the row's key, if it has one
     */
    void refuse(
        int rule,
        long origin,
        @Nullable String value,
        @Nullable String key,
        @Nullable String rawText);
  }

  private RefusalFunction() {}

  /** Returns the name of a new function that takes the handler's arguments. */
  public static String register(DuckDb duckDb, Handler handler) {
    String name = "waybill_refuse_" + FUNCTIONS.incrementAndGet();
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(name)
          .withParameters(
              DuckDBColumnType.INTEGER,
              DuckDBColumnType.BIGINT,
              DuckDBColumnType.VARCHAR,
              DuckDBColumnType.VARCHAR,
              DuckDBColumnType.VARCHAR)
          .withReturnType(DuckDBColumnType.BOOLEAN)
          .withVolatile()
          .withVectorizedFunction(
              (rows, result) -> {
                try {
                  for (long row = 0; row < rows.rowCount(); row++) {
                    handler.refuse(
                        rows.vector(0).getInt(row),
                        rows.vector(1).getLong(row, 0),
                        rows.vector(2).getString(row),
                        rows.vector(3).getString(row),
                        rows.vector(4).getString(row));
                    result.setBoolean(row, false);
                  }
                } catch (RuntimeException | Error e) {
                  duckDb.callbackFailure().record(e);
                  throw e;
                }
              })
          .register(duckDb.jdbc());
    } catch (SQLException e) {
      throw duckDb.failure(e);
    }
    return name;
  }
}
