package dev.waybill.engine.repeat;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.DuckDbChecks;
import dev.waybill.sql.convert.Conversion;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.sql.scan.ScanQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows that a target's table has before the load. That must happen while the load is
 * planned, since its transaction may lock the table against other connections.
 */
public record TargetRows(Target target, ExistingTable table, LoadContext context) {
  private static final AtomicLong COPIES = new AtomicLong();

  /**
   * Which of the rows to read.
   *
   * @param where a condition of the user's; null for none
   * @param inOwnDialect whether the target's system is to evaluate that, if it can, and not DuckDB
   * @param unset columns that must be NULL
   */
  public record Choice(
      @Nullable String where,
      boolean inOwnDialect,
      List<String> unset,
      @Nullable LowerBound bound) {
    public static final Choice ALL = new Choice(null, false, List.of(), null);

    /** At least the rows from a bound on. */
    public static Choice from(@Nullable LowerBound bound) {
      return new Choice(null, false, List.of(), bound);
    }
  }

  /** The table's own spelling of a column's name; null if it has no such column. */
  public @Nullable String find(String column) {
    return table.columns().stream()
        .map(ExistingColumn::name)
        .filter(column::equalsIgnoreCase)
        .findFirst()
        .orElse(null);
  }

  public boolean isEmpty() {
    return number(
            "1 AS one", (scan, rows) -> "SELECT count(*) FROM (FROM %s LIMIT 1)".formatted(rows))
        == 0;
  }

  /** Has the target count the rows, where it can. */
  public long count(Choice choice) {
    if (choice.where() != null || !choice.unset().isEmpty()) {
      return read(
          List.of(),
          List.of(),
          choice,
          (rows, duckDb) -> duckDb.queryLong("SELECT count(*) FROM " + rows));
    }
    return number(
        "count(*) AS n",
        (scan, rows) ->
            "SELECT %s FROM %s"
                .formatted(scan.isFiltered() ? "CAST(n AS BIGINT)" : "count(*)", rows));
  }

  private SourceTable open(Closer closer) {
    return closer.add(target.openTable(table.name(), List.of())).tables().get(0);
  }

  /**
   * @param list what a server is asked to select, in SQL that all of them take
   */
  private long number(String list, BiFunction<Scan, String, String> query) {
    try (Closer closer = new Closer()) {
      Scan scan = open(closer).plan(ReadRequest.DEFAULT.withSelect(list));
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      return duckDb.queryLong(
          query.apply(scan, DuckDbSql.enclose(ScanQuery.openStrictly(scan, duckDb, closer))));
    }
  }

  /**
   * Hands over a query of some columns, in parentheses, which can run once. A column that the table
   * is yet to gain is NULL, and so is a value that has no equal in the wanted type.
   *
   * @param names the columns as the table calls them
   * @param wanted the name and type that each is to have
   */
  public <T> T read(
      List<String> names,
      List<Column> wanted,
      Choice choice,
      BiFunction<String, DuckDb, T> reader) {
    try (Closer closer = new Closer()) {
      SourceTable stored = open(closer);
      LowerBound bound = choice.bound();
      if (bound != null && !stored.from(bound).isKnownEmpty()) {
        stored = stored.from(bound);
      }
      List<String> needed =
          Stream.concat(names.stream(), choice.unset().stream())
              .flatMap(name -> Stream.ofNullable(find(name)))
              .distinct()
              .toList();
      if (choice.where() == null && !needed.isEmpty()) {
        stored = stored.withColumns(needed);
      }
      Map<String, DataType> hints = new HashMap<>();
      IntStream.range(0, names.size()).forEach(i -> hints.put(names.get(i), wanted.get(i).type()));
      Scan scan =
          stored.plan(
              new ReadRequest(
                  null,
                  choice.inOwnDialect() ? choice.where() : null,
                  Map.of(),
                  hints,
                  ReadRequest.Evidence.EVERYTHING));
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      StringJoiner list = new StringJoiner(", ").setEmptyValue("1");
      for (int i = 0; i < names.size(); i++) {
        list.add(
            converted(names.get(i), scan, wanted.get(i).type())
                + " AS "
                + identifier(wanted.get(i).name()));
      }
      return reader.apply(
          "(SELECT %s FROM %s)".formatted(list, chosen(scan, choice, duckDb, closer)), duckDb);
    }
  }

  /** What follows FROM to give the chosen rows of a scan that was planned for that choice. */
  public static String chosen(Scan scan, Choice choice, DuckDb duckDb, Closer closer) {
    StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    choice.unset().forEach(column -> conditions.add(identifier(column) + " IS NULL"));
    if (choice.where() != null && !(choice.inOwnDialect() && scan.isFiltered())) {
      conditions.add(DuckDbSql.enclose(choice.where()));
    }
    return DuckDbSql.enclose(ScanQuery.openStrictly(scan, duckDb, closer)) + conditions;
  }

  private static String converted(String name, Scan scan, DataType type) {
    Column stored =
        scan.columns().stream()
            .filter(column -> column.name().equalsIgnoreCase(name))
            .findFirst()
            .orElse(null);
    if (stored == null) {
      return "CAST(NULL AS %s)".formatted(DuckDbSql.type(type));
    }
    String input = identifier(stored.name());
    Conversion conversion =
        new Conversions(Conversions.Purpose.DECLARED).of(input, stored.type(), type);
    String accepts = conversion.accepts(input);
    return accepts == null
        ? conversion.value()
        : "CASE WHEN %s THEN %s END".formatted(accepts, conversion.value());
  }

  /**
   * Keeps a query's result where every connection of the load can read it, and returns its name.
   */
  public static String keep(String query, DuckDb duckDb) {
    String name = "memory.main.waybill_kept_" + COPIES.incrementAndGet();
    duckDb.execute("CREATE TABLE %s AS %s".formatted(name, query));
    return name;
  }

  /** Whether each value of a column has an equal in another type. */
  public boolean allFit(ExistingColumn column, DataType type) {
    DataType own = requireNonNull(column.type());
    Conversion conversion = new Conversions(Conversions.Purpose.SQL_TARGET).of("value", own, type);
    String accepts = conversion.accepts("value");
    return accepts == null
        || read(
            List.of(column.name()),
            List.of(Column.of("value", own)),
            Choice.ALL,
            (rows, duckDb) -> DuckDbChecks.holds(duckDb, rows, accepts));
  }
}
