package dev.waybill.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunction;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/** Registers SQL functions that call Java from DuckDB's threads. Each method returns the name. */
public final class JavaFunctions {
  private static final AtomicLong FUNCTIONS = new AtomicLong();

  /** Hears of a row that a query cannot pass on. */
  public interface RefusalHandler {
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

  private interface Signature {
    void declare(DuckDBScalarFunctionBuilder function) throws SQLException;
  }

  private JavaFunctions() {}

  /** Takes the handler's arguments and returns false, or fails the query with what it throws. */
  public static String refusing(DuckDb duckDb, RefusalHandler handler) {
    return register(
        duckDb,
        function ->
            function
                .withParameters(
                    DuckDBColumnType.INTEGER,
                    DuckDBColumnType.BIGINT,
                    DuckDBColumnType.VARCHAR,
                    DuckDBColumnType.VARCHAR,
                    DuckDBColumnType.VARCHAR)
                .withReturnType(DuckDBColumnType.BOOLEAN)
                .withVolatile(),
        (rows, result) -> {
          for (long row = 0; row < rows.rowCount(); row++) {
            handler.refuse(
                rows.vector(0).getInt(row),
                rows.vector(1).getLong(row, 0),
                rows.vector(2).getString(row),
                rows.vector(3).getString(row),
                rows.vector(4).getString(row));
            result.setBoolean(row, false);
          }
        });
  }

  /** Takes BIGINTs and returns true. Reports the count of some rows, then each argument's sum. */
  public static String summing(DuckDb duckDb, Consumer<long[]> listener) {
    try (DuckDBLogicalType bigint = DuckDBLogicalType.of(DuckDBColumnType.BIGINT)) {
      return register(
          duckDb,
          function ->
              function.withVarArgs(bigint).withReturnType(DuckDBColumnType.BOOLEAN).withVolatile(),
          (rows, result) -> {
            long count = rows.rowCount();
            long[] sums = new long[1 + (int) rows.columnCount()];
            sums[0] = count;
            for (int column = 1; column < sums.length; column++) {
              DuckDBReadableVector values = rows.vector(column - 1L);
              for (long row = 0; row < count; row++) {
                sums[column] += values.getLong(row);
              }
            }
            for (long row = 0; row < count; row++) {
              result.setBoolean(row, true);
            }
            listener.accept(sums);
          });
    } catch (SQLException e) {
      throw duckDb.failure(e);
    }
  }

  /**
   * Takes the number of a set and a position, as BIGINTs, and says whether the set lacks it. DuckDB
   * applies no condition of an outer query before this one.
   */
  public static String absentFrom(DuckDb duckDb, IntFunction<BitSet> sets) {
    return register(
        duckDb,
        function ->
            function
                .withParameters(DuckDBColumnType.BIGINT, DuckDBColumnType.BIGINT)
                .withReturnType(DuckDBColumnType.BOOLEAN)
                .withVolatile(),
        (rows, result) -> {
          DuckDBReadableVector numbers = rows.vector(0);
          DuckDBReadableVector positions = rows.vector(1);
          long count = rows.rowCount();
          for (long row = 0; row < count; ) {
            long number = numbers.getLong(row);
            BitSet set = sets.apply((int) number);
            for (; row < count && numbers.getLong(row) == number; row++) {
              long position = positions.getLong(row);
              result.setBoolean(row, position >= set.length() || !set.get((int) position));
            }
          }
        });
  }

  /** Takes a BIGINT and returns one; NULL for NULL. */
  public static String number(DuckDb duckDb, LongUnaryOperator change) {
    return register(
        duckDb,
        function ->
            function.withParameter(DuckDBColumnType.BIGINT).withReturnType(DuckDBColumnType.BIGINT),
        (rows, result) -> {
          DuckDBReadableVector input = rows.vector(0);
          for (long row = 0; row < rows.rowCount(); row++) {
            if (input.isNull(row)) {
              result.setNull(row);
            } else {
              result.setLong(row, change.applyAsLong(input.getLong(row)));
            }
          }
        });
  }

  /** Takes text and returns text; NULL for NULL. */
  public static String text(DuckDb duckDb, UnaryOperator<String> change) {
    return register(
        duckDb,
        function ->
            function
                .withParameter(DuckDBColumnType.VARCHAR)
                .withReturnType(DuckDBColumnType.VARCHAR),
        (rows, result) -> {
          for (long row = 0; row < rows.rowCount(); row++) {
            String text = rows.vector(0).getString(row);
            if (text == null) {
              result.setNull(row);
            } else {
              result.setString(row, change.apply(text));
            }
          }
        });
  }

  /** Takes text and returns text, many at a time; NULL for NULL. Every row calls it. */
  public static String texts(DuckDb duckDb, UnaryOperator<List<String>> change) {
    return register(
        duckDb,
        function ->
            function
                .withParameter(DuckDBColumnType.VARCHAR)
                .withReturnType(DuckDBColumnType.VARCHAR)
                .withVolatile(),
        (rows, result) -> {
          DuckDBReadableVector input = rows.vector(0);
          List<String> texts = new ArrayList<>();
          for (long row = 0; row < rows.rowCount(); row++) {
            if (!input.isNull(row)) {
              texts.add(input.getString(row));
            }
          }
          Iterator<String> changed = change.apply(texts).iterator();
          for (long row = 0; row < rows.rowCount(); row++) {
            if (input.isNull(row)) {
              result.setNull(row);
            } else {
              result.setString(row, changed.next());
            }
          }
        });
  }

  private static String register(DuckDb duckDb, Signature signature, DuckDBScalarFunction body) {
    String name = "waybill_function_" + FUNCTIONS.incrementAndGet();
    try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
      signature.declare(function.withName(name));
      function
          .withVectorizedFunction(
              (rows, result) -> {
                try {
                  body.apply(rows, result);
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
