package dev.waybill.engine.repeat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.options.CursorRange.Boundary;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of an append in a {@link CursorRange}. It recognises rows as a {@link CursorWindow} does,
 * but takes the hashes of earlier rows from the target's table, not from a stored cursor.
 */
public final class RangeWindow {
  private static final String STORED = "temp.main.waybill_stored";

  private final CursorRange range;
  private final CursorWindow window;
  private final DataType type;
  private final String name;
  private final boolean keyed;

  /** Selects the hashes of the table's rows in the range; null if it has none there. */
  private @Nullable String seen;

  /** The greatest value among those rows. */
  private @Nullable String greatest;

  /**
   * Refuses a column that cannot be a cursor, and limits that are not of its type.
   *
   * @param identity the columns by which a row is known again
   * @param keyed whether those are a key, not all columns
   */
  public RangeWindow(
      CursorRange range, Column column, List<Column> identity, boolean keyed, DuckDb duckDb) {
    this.range = range;
    this.window =
        new CursorWindow(column, identity, null, new Overlap(null, false), true, Instant.MAX);
    this.type = column.type();
    this.name = DuckDbSql.identifier(column.name());
    this.keyed = keyed;
    window.validate(duckDb);
    requireValue("--cursor-from", range.from(), duckDb);
    requireValue("--cursor-to", range.to(), duckDb);
  }

  private void requireValue(String option, @Nullable String text, DuckDb duckDb) {
    if (text != null && normalise(text, type, duckDb) == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s %s does not suit the %s column %s; give a value of that type"
              .formatted(option, Texts.quote(text), type, name));
    }
  }

  /** A limit as a stored cursor would spell it; null if it is no value of the type. */
  public static @Nullable String normalise(String text, DataType type, DuckDb duckDb) {
    return CursorWindow.evaluate(
        "TRY_CAST(%s AS %s)".formatted(DuckDbSql.literal(text), DuckDbSql.type(type)),
        type,
        duckDb);
  }

  /**
   * Notes which rows of the range the table has. Their hashes go to a file in scratch space, since
   * another connection reads them.
   *
   * @param stored selects the table's rows, with the identity's names and types
   */
  public void remember(String stored, DuckDb duckDb) {
    duckDb.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS %s"
            .formatted(
                STORED,
                window.hashes("(" + within(stored, range.boundary() == Boundary.MISSING) + ")")));
    if (duckDb.queryLong("SELECT count(*) FROM " + STORED) == 0) {
      return;
    }
    greatest = CursorWindow.evaluate("(SELECT max(value) FROM %s)".formatted(STORED), type, duckDb);
    Path file = duckDb.context().scratch().get().resolve(UUID.randomUUID() + ".parquet");
    duckDb.execute(
        "COPY (SELECT hash, count(*) AS copies, count(value) > 0 AS valued FROM %s GROUP BY hash) TO %s (FORMAT parquet)"
            .formatted(STORED, DuckDbSql.literal(file.toString())));
    duckDb
        .context()
        .budget()
        .claim("the hashes of the table's rows in the cursor's range", "raise --cursor-from")
        .resize(file.toFile().length());
    seen = "read_parquet(%s)".formatted(DuckDbSql.fileLiteral(file));
  }

  /** Whether the table has no row in the range, so that every row that is read is new. */
  public boolean isAllNew() {
    return seen == null;
  }

  /** The rows of a query that are in the range. */
  public String narrow(String query) {
    return within(query, range.boundary() != Boundary.NONE);
  }

  private String within(String query, boolean includesFrom) {
    String lower = limit(includesFrom ? ">=" : ">", range.from());
    return "SELECT * FROM %s WHERE (%s AND %s) OR %s IS NULL"
        .formatted(DuckDbSql.enclose(query), lower, limit("<=", range.to()), name);
  }

  private String limit(String operator, @Nullable String value) {
    return value == null
        ? "true"
        : "%s %s %s".formatted(name, operator, CursorWindow.literal(value, type));
  }

  /** Selects those of a table's rows that the target lacks. */
  public String unseen(String rows, DuckDb duckDb, Consumer<String> notices) {
    if (seen == null) {
      return "FROM " + rows;
    }
    String isNew = "(%s IS NOT NULL AND %s)".formatted(name, limit(">", greatest));
    if (keyed || !mayHaveChanged(rows, isNew, duckDb)) {
      return window.without(seen, rows, isNew);
    }
    notices.accept(
        "rows where %s is at most %s have changed, and none of them is loaded, as only a primary key would tell new ones from old"
            .formatted(name, greatest));
    return window.without(
        seen, "(FROM %s WHERE %s OR %s IS NULL)".formatted(rows, isNew, name), isNew);
  }

  /**
   * Whether the source has both lost and gained rows, which without a key is how a change looks.
   * Rows without a value do not count, since one that gets a value leaves them.
   */
  private boolean mayHaveChanged(String rows, String isNew, DuckDb duckDb) {
    return duckDb.queryLong(
            """
            SELECT count(DISTINCT sign(gained)) FROM (
              SELECT sum(copies) AS gained FROM (
                SELECT %s AS hash, 1 AS copies FROM %s WHERE %s IS NOT NULL AND NOT %s
                UNION ALL SELECT hash, -copies FROM %s WHERE valued)
              GROUP BY hash)
            WHERE gained <> 0"""
                .formatted(window.hash(), rows, name, isNew, seen))
        == 2;
  }
}
