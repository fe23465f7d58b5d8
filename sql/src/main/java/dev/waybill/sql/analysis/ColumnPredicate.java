package dev.waybill.sql.analysis;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every wanted row's value in one column meets.
 *
 * @param possible SQL over {@code low} and {@code high}, the least and greatest of some values,
 *     that is false if none of them can pass
 * @param keepsNulls whether rows with a NULL in the column are wanted too
 */
public record ColumnPredicate(Column column, String possible, boolean keepsNulls) {
  private static final int BOUNDS_AT_ONCE = 2000;

  /**
   * What is known of a column in one file. The values are text that DuckDB casts to its type.
   *
   * @param low no value is less; null if not known
   * @param high no value is greater; null if not known
   */
  public record Bounds(
      @Nullable String low, @Nullable String high, boolean mayHaveNulls, boolean mayHaveValues) {
    public static final Bounds UNKNOWN = new Bounds(null, null, true, true);

    /** Of a column that has one value, or NULL, in all rows. */
    public static Bounds exactly(@Nullable String value) {
      return new Bounds(value, value, value == null, value != null);
    }
  }

  /** The values from one SQL constant to another. */
  public static ColumnPredicate between(Column column, String least, String most) {
    return new ColumnPredicate(column, overlaps(least, most), false);
  }

  static String overlaps(String least, String most) {
    return "(high >= %s AND low <= %s)".formatted(least, most);
  }

  /** The indexes of the files that hold no wanted row. In doubt a file is kept. */
  public BitSet ruledOut(List<Bounds> files, DuckDb duckDb) {
    BitSet ruledOut = new BitSet();
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      Bounds bounds = files.get(i);
      if (keepsNulls && bounds.mayHaveNulls()) {
        continue;
      }
      if (!bounds.mayHaveValues()) {
        ruledOut.set(i);
      } else if (bounds.low() != null || bounds.high() != null) {
        rows.add("(%s, %s, %s)".formatted(i, text(bounds.low()), text(bounds.high())));
      }
    }
    try {
      for (int from = 0; from < rows.size(); from += BOUNDS_AT_ONCE) {
        duckDb.forEach(
            "SELECT id FROM (SELECT id, TRY_CAST(l AS %1$s) AS low, TRY_CAST(h AS %1$s) AS high FROM (VALUES %2$s) AS stats(id, l, h)) WHERE CASE WHEN NOT (%3$s) THEN 1 END = 1"
                .formatted(
                    DuckDbSql.type(column.type()),
                    String.join(
                        ", ", rows.subList(from, Math.min(rows.size(), from + BOUNDS_AT_ONCE))),
                    possible),
            row -> ruledOut.set(row.getInt(1)));
      }
    } catch (LoadException e) {
      // The query itself will say what is wrong with its constant.
      duckDb.context().cancellation().throwIfCancelled();
    }
    return ruledOut;
  }

  private static String text(@Nullable String value) {
    return value == null ? "NULL" : literal(value);
  }
}
