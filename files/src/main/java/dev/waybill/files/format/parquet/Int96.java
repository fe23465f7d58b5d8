package dev.waybill.files.format.parquet;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDb;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * How to read a column with the timestamps of Hive, Impala and Spark, which count nanoseconds in
 * any year. No timestamp type does both, so the values decide. DuckDB gives them as a date and a
 * time.
 */
enum Int96 {
  MICROSECONDS("%1$s.date + CAST(%1$s.time AS TIME)"),
  NANOSECONDS(
      "make_timestamp_ns((%1$s.date - DATE '1970-01-01') * 86400000000000 + epoch_ns(%1$s.time))"),
  TEXT("CAST(%1$s.date AS VARCHAR) || ' ' || CAST(%1$s.time AS VARCHAR)");

  private static final DataType PAIR = DataType.parse("STRUCT(date DATE, time TIME_NS)");
  private static final String FINE = "epoch_ns(%1$s.time) %% 1000 <> 0";
  private static final String FAR = "%1$s.date NOT BETWEEN DATE '1677-09-23' AND DATE '2262-04-10'";

  private final String template;

  Int96(String template) {
    this.template = template;
  }

  /** Reads a column through, to see what it needs. */
  static Int96 needed(Consumer<BiConsumer<String, String>> values, DataType type, DuckDb duckDb) {
    Set<String> met = new HashSet<>();
    values.accept(
        (column, table) ->
            duckDb.forEach(
                "SELECT bool_or(%s), bool_or(%s) FROM %s"
                    .formatted(any(column, type, FINE), any(column, type, FAR), table),
                row -> {
                  if (row.getBoolean(1)) {
                    met.add(FINE);
                  }
                  if (row.getBoolean(2)) {
                    met.add(FAR);
                  }
                }));
    return !met.contains(FINE) ? MICROSECONDS : met.contains(FAR) ? TEXT : NANOSECONDS;
  }

  private static String any(String value, DataType type, String condition) {
    return requireNonNullElse(
        NestedSql.any(
            value,
            type,
            MICROSECONDS.type(type),
            (pair, from, to) -> from.equals(PAIR) ? condition.formatted("(" + pair + ")") : null),
        "false");
  }

  /** SQL for a pair, read in this way. */
  String read(String pair) {
    return template.formatted("(" + pair + ")");
  }

  /** A type with each of its pairs read in this way. */
  DataType type(DataType type) {
    if (!type.equals(PAIR)) {
      return type.mapMembers(this::type);
    }
    return switch (this) {
      case MICROSECONDS -> DataType.TIMESTAMP;
      case NANOSECONDS -> DataType.sized(TypeKind.TIMESTAMP, DataType.NANOSECONDS);
      case TEXT -> DataType.VARCHAR;
    };
  }
}
