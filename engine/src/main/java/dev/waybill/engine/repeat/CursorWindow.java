package dev.waybill.engine.repeat;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.TextSql;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of one incremental load. It reads again from the last value, since more rows may have
 * come with that very value; an append then leaves out those that it has seen, by their hashes.
 */
public final class CursorWindow {
  private static final int MOST_ROWS_REMEMBERED = 1_000_000;
  private static final String SEEN = "temp.main.waybill_seen";

  private final Column column;
  private final String name;
  private final List<Column> identity;
  private final @Nullable Cursor last;
  private final Overlap overlap;
  private final boolean appends;
  private final Instant clock;

  /**
   * Plans the window.
   *
   * @param identity the columns by which a row is known again
   * @param appends false for a merge, to which a row read twice does no harm
   * @param clock the source's time, which the cursor does not pass
   */
  public CursorWindow(
      Column column,
      List<Column> identity,
      @Nullable Cursor last,
      Overlap overlap,
      boolean appends,
      Instant clock) {
    this.column = column;
    this.name = DuckDbSql.identifier(column.name());
    this.identity = identity;
    this.last = last;
    this.overlap = overlap;
    this.appends = appends;
    this.clock = clock;
  }

  /** The cursor's column, for SQL. */
  String name() {
    return name;
  }

  /** The least value to read, but for late rows; null for all. */
  public static @Nullable String start(
      @Nullable Cursor last, Overlap overlap, boolean appends, DuckDb duckDb) {
    if (last == null || last.value() == null) {
      return null;
    }
    return appends || last.notes().setByHand()
        ? last.floor()
        : evaluate(
            back(literal(last.value(), last.type()), last.type(), overlap.amount()),
            last.type(),
            duckDb);
  }

  /** The condition that a row's value is less than a stored one; false if there is none. */
  public String isBelow(@Nullable String value) {
    return value == null
        ? "false"
        : "%s < %s".formatted(name, literal(value, requireNonNull(last).type()));
  }

  public String isBelowStart(DuckDb duckDb) {
    return isBelow(start(last, overlap, appends, duckDb));
  }

  @Nullable String least(String rows, DuckDb duckDb) {
    return evaluate("(SELECT min(%s) FROM %s)".formatted(name, rows), column.type(), duckDb);
  }

  /**
   * Selects the {@code hash} and the {@code value} of rows that have the identity's columns and the
   * cursor.
   */
  public String hashes(String rows) {
    return "SELECT %s AS hash, %s AS value FROM %s".formatted(hash(), name, rows);
  }

  /** Refuses a column that has no useful order, or a lookback that does not suit it. */
  public void validate(DuckDb duckDb) {
    TypeKind kind = column.type().kind();
    if (!kind.isNumber()
        && !column.type().kind().hasDate()
        && kind != TypeKind.VARCHAR
        && kind != TypeKind.UUID) {
      throw usage(
          "--cursor %s is a %s; name a column of numbers, dates, timestamps or text that grows"
              .formatted(name, column.type()));
    }
    if (last != null
        && last.value() != null
        && (last.type().kind().hasDate() != column.type().kind().hasDate()
            || last.type().kind().isNumber() != kind.isNumber())) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "the cursor %s was a %s and is now a %s; give it its type with --type"
              .formatted(name, last.type(), column.type()));
    }
    String lookback = overlap.amount();
    if (lookback != null) {
      boolean valid =
          kind.isNumber()
              ? lookback.matches("\\d+(\\.\\d+)?")
              : column.type().kind().hasDate()
                  && lookback.matches(".*\\p{Alpha}.*|.*:.*")
                  && duckDb.queryLong(
                          "SELECT count(*) WHERE TRY_CAST(%s AS INTERVAL) >= INTERVAL 0 SECOND"
                              .formatted(DuckDbSql.literal(lookback)))
                      == 1;
      if (!valid) {
        throw usage(
            "--lookback %s does not suit the %s column %s; give a number for numbers, or a time such as 10m or '2 days' for dates"
                .formatted(Texts.quote(lookback), column.type(), name));
      }
    }
  }

  /** The rows of a query from a stored value on; all of them if it is null. */
  public String narrow(String query, @Nullable String start) {
    return start == null
        ? query
        : "SELECT * FROM %s WHERE %s"
            .formatted(
                DuckDbSql.enclose(query),
                from(literal(start, requireNonNull(last).type()))
                    + (isText()
                        ? " OR " + TextOrder.misplaced(name, DuckDbSql.literal(start))
                        : ""));
  }

  /**
   * Selects those of a table's rows that were not loaded before. Call it before {@link #advance}.
   */
  public String unseen(String rows, DuckDb duckDb) {
    String seen = last == null || last.seen() == null ? "" : last.seen();
    duckDb.execute(
        """
        CREATE OR REPLACE TEMP TABLE %s AS
        SELECT split_part(line, ' ', 1) AS hash, CAST(split_part(line, ' ', 2) AS BIGINT) AS copies, nullif(split_part(line, ' ', 3), '') AS value
        FROM (SELECT unnest(string_split(%s, chr(10))) AS line) WHERE line <> ''"""
            .formatted(SEEN, DuckDbSql.literal(seen)));
    if (!appends || seen.isEmpty()) {
      return "FROM " + rows;
    }
    // A row from the future may be among the seen ones, however great its value.
    String isNew =
        "coalesce(%s > greatest(%s, (SELECT max(%s) FROM %s)), false)"
            .formatted(
                name,
                last == null || last.value() == null ? "NULL" : literal(last.value(), last.type()),
                seenValue(column.type()),
                SEEN);
    return without(SEEN, rows, isNew);
  }

  /**
   * Selects a table's rows less those in {@code seen}, which has a {@code hash} and its {@code
   * copies}. Rows that meet {@code isNew} are not looked up.
   */
  String without(String seen, String rows, String isNew) {
    return """
        (SELECT * EXCLUDE (_waybill_hash, _waybill_copy)
         FROM (SELECT *, %3$s AS _waybill_hash, row_number() OVER (PARTITION BY _waybill_hash) AS _waybill_copy FROM %1$s WHERE NOT (%2$s)) AS again
         WHERE _waybill_copy > coalesce((SELECT seen.copies FROM %4$s AS seen WHERE seen.hash = again._waybill_hash), 0))
        UNION ALL SELECT * FROM %1$s WHERE %2$s"""
        .formatted(rows, isNew, hash(), seen);
  }

  /** The cursor after a table's rows have been loaded. */
  public Cursor advance(String rows, Cursor.Notes notes, DuckDb duckDb) {
    String greatest = "(SELECT max(%s) FROM %s WHERE %s)".formatted(name, rows, isPast(duckDb));
    boolean moved =
        last == null
            || last.value() == null
            || duckDb.queryLong(
                    "SELECT count(*) WHERE %s > %s"
                        .formatted(greatest, literal(last.value(), last.type())))
                == 1;
    DataType type = moved ? column.type() : requireNonNull(last).type();
    String value = moved ? evaluate(greatest, type, duckDb) : requireNonNull(last).value();
    if (isText() && value != null) {
      TextOrder.require(rows, name, value, duckDb);
    }
    if (!appends) {
      return new Cursor(column.name(), type, value, null, null, notes);
    }
    String floor = null;
    if (value != null) {
      String wanted = back(literal(value, type), type, overlap.amount());
      if (overlap.isDefault() && overlap.amount() != null) {
        wanted =
            "greatest(%s, %s, %s)"
                .formatted(
                    wanted,
                    leastOfFew("SELECT %s FROM %s".formatted(name, rows), literal(value, type)),
                    leastOfFew(
                        "SELECT %s FROM %s".formatted(seenValue(type), SEEN),
                        literal(value, type)));
      }
      // Rows below the old floor were not remembered, so a longer lookback cannot reach them.
      floor =
          evaluate(
              last == null || last.floor() == null
                  ? wanted
                  : "greatest(%s, %s)".formatted(wanted, literal(last.floor(), last.type())),
              type,
              duckDb);
    }
    return new Cursor(
        column.name(), type, value, floor, remember(rows, floor, type, duckDb), notes);
  }

  /** The least value from which on up to the cursor there are only a few; NULL if all are few. */
  private static String leastOfFew(String values, String cursor) {
    return """
        (SELECT CASE WHEN count(*) > %3$s THEN coalesce(min(v) FILTER (WHERE v > lowest), %2$s) END
         FROM (SELECT v, min(v) OVER () AS lowest
           FROM (SELECT v FROM (%1$s) AS all_values(v) WHERE v <= %2$s ORDER BY v DESC LIMIT %3$s + 1)))"""
        .formatted(values, cursor, Overlap.MOST_ROWS);
  }

  private static String seenValue(DataType type) {
    return "TRY_CAST(decode(unhex(value)) AS %s)".formatted(DuckDbSql.type(type));
  }

  private String remember(String rows, @Nullable String floor, DataType type, DuckDb duckDb) {
    String bound = floor == null ? "NULL" : literal(floor, type);
    String window =
        """
        SELECT hash, max(copies) AS copies, any_value(value) AS value FROM (
          SELECT %s AS hash, count(*) AS copies, any_value(hex(%s)) AS value FROM %s WHERE %s GROUP BY 1
          UNION ALL FROM %s WHERE value IS NULL OR coalesce(%s >= %s, true))
        GROUP BY hash"""
            .formatted(
                hash(),
                text(name, column.type()),
                rows,
                floor == null ? "true" : from(bound),
                SEEN,
                seenValue(type),
                bound);
    long size = duckDb.queryLong("SELECT count(*) FROM (%s)".formatted(window));
    if (size > MOST_ROWS_REMEMBERED) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s have the last value of the cursor %s, none, one in the future or one within --lookback, and an append remembers at most %s; use --mode merge, or a finer cursor"
              .formatted(Texts.count(size, "row"), name, Texts.count(MOST_ROWS_REMEMBERED, "row")));
    }
    return duckDb
        .query(
            "SELECT coalesce(string_agg(concat(hash, ' ', copies, ' ', value), chr(10) ORDER BY hash), '') FROM (%s)"
                .formatted(window),
            row -> row.getString(1))
        .get(0);
  }

  /**
   * A value in the future, or an infinity, would end all later loads as the cursor. So its row is
   * read each time, like one with NULL.
   */
  private String isPast(DuckDb duckDb) {
    if (column.type().kind().isFloatingPoint()) {
      return "isfinite(%s)".formatted(name);
    }
    return column.type().kind().hasDate()
        ? name + " <= " + time(clock, column.type(), duckDb)
        : "true";
  }

  /**
   * Whether a stored cursor is more than a day past a clock, as the first release could leave it.
   */
  public static boolean isAhead(Cursor cursor, Instant clock, DuckDb duckDb) {
    return cursor.value() != null
        && cursor.type().kind().hasDate()
        && duckDb.queryLong(
                "SELECT count(*) WHERE %s > %s"
                    .formatted(
                        literal(cursor.value(), cursor.type()),
                        time(clock.plus(Duration.ofDays(1)), cursor.type(), duckDb)))
            == 1;
  }

  /** An instant as a value of a type of dates. One without a zone is in the load's. */
  private static String time(Instant instant, DataType type, DuckDb duckDb) {
    Instant cut = instant.truncatedTo(ChronoUnit.MICROS);
    LocalDateTime local = LocalDateTime.ofInstant(cut, duckDb.context().timeZone());
    return literal(
        switch (type.kind()) {
          case TIMESTAMPTZ -> cut.toString();
          case DATE -> local.toLocalDate().toString();
          default -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local);
        },
        type);
  }

  private boolean isText() {
    return column.type().kind() == TypeKind.VARCHAR;
  }

  private String from(String bound) {
    return "(%1$s >= %2$s OR %1$s IS NULL)".formatted(name, bound);
  }

  /**
   * Stored, so it must not change: not with DuckDB's version, a wider type or a new NULL column.
   */
  String hash() {
    return identity.stream()
        .sorted(Comparator.comparing(part -> UniqueNames.fold(part.name())))
        .map(
            part ->
                DuckDbSql.literal(UniqueNames.fold(part.name()) + "=")
                    + " || "
                    + withoutPadding(
                        text(DuckDbSql.identifier(part.name()), part.type()), part.type()))
        .collect(joining(", ", "left(md5(concat_ws(chr(31), ", ")), 20)"));
  }

  private static String withoutPadding(String text, DataType type) {
    if (type.kind().isNumber()) {
      return "regexp_replace(%s, '(\\.\\d*[1-9])0+$|\\.0+$', '\\1')".formatted(text);
    }
    return type.kind() == TypeKind.TIMESTAMP
        ? "regexp_replace(%s, ' 00:00:00$', '')".formatted(text)
        : text;
  }

  /** The same text in every time zone. */
  private static String text(String value, DataType type) {
    if (type.kind() != TypeKind.TIMESTAMPTZ) {
      return TextSql.of(value, type);
    }
    String utc = type.inNanoseconds() ? "make_timestamp_ns(epoch_ns(%s))" : "timezone('UTC', %s)";
    return "CASE WHEN %1$s IN ('infinity', '-infinity') THEN CAST(%1$s AS VARCHAR) ELSE CAST(%2$s AS VARCHAR) || '+00' END"
        .formatted(value, utc.formatted(value));
  }

  private static String back(String value, DataType type, @Nullable String lookback) {
    if (lookback == null) {
      return value;
    }
    String moment = type.kind() == TypeKind.TIMESTAMPTZ ? "TIMESTAMPTZ" : "TIMESTAMP";
    String earlier =
        type.kind().hasDate()
            ? "CAST(%s AS %s) - CAST(%s AS INTERVAL)"
                .formatted(value, moment, DuckDbSql.literal(lookback))
            : "%s - %s"
                .formatted(
                    type.kind().isInteger() ? "CAST(" + value + " AS HUGEINT)" : value, lookback);
    // The result may be below the type's range, as a negative one is for an unsigned type.
    return "least(%s, coalesce(TRY_CAST(%s AS %s), %s))"
        .formatted(value, earlier, DuckDbSql.type(type), type.kind().hasDate() ? value : "0");
  }

  /** The lesser of two stored values. */
  public static String lesser(String one, String other, DataType type, DuckDb duckDb) {
    return requireNonNull(
        evaluate(
            "least(%s, %s)".formatted(literal(one, type), literal(other, type)), type, duckDb));
  }

  /** A cursor that a user has set to a value, which must be of its type and not in the future. */
  public static Cursor setByHand(Cursor cursor, String value, DuckDb duckDb) {
    Cursor moved = cursor.movedTo(RangeWindow.normalise(value, cursor.type(), duckDb));
    if (moved.value() == null || isAhead(moved, Instant.now(), duckDb)) {
      throw usage(
          "the cursor %s cannot be set to %s; give waybill state --set-cursor a %s that is not in the future"
              .formatted(Texts.quote(cursor.column()), Texts.quote(value), cursor.type()));
    }
    return moved;
  }

  static @Nullable String evaluate(String value, DataType type, DuckDb duckDb) {
    return duckDb
        .query(
            "SELECT %s FROM (SELECT CAST(%s AS %s) AS value)"
                .formatted(text("value", type), value, DuckDbSql.type(type)),
            row -> Optional.ofNullable(row.getString(1)))
        .get(0)
        .orElse(null);
  }

  static String literal(String value, DataType type) {
    return "CAST(%s AS %s)".formatted(DuckDbSql.literal(value), DuckDbSql.type(type));
  }

  /** Whether values of this type are ordered alike in every database. Text is not. */
  public static boolean ordersAlikeEverywhere(DataType type) {
    return type.kind().hasDate() || (type.kind().isNumber() && !type.kind().isFloatingPoint());
  }

  private static LoadException usage(String message) {
    return new LoadException(ErrorCode.INVALID_OPTION, message);
  }
}
