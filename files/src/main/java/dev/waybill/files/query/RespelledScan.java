package dev.waybill.files.query;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.InputColumn;
import dev.waybill.sql.scan.ForwardingSqlScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A query that computes with typed columns of files, and gives some of them as they are written
 * there. It reads those columns with and without their types, and looks each value's spelling up.
 */
final class RespelledScan extends ForwardingSqlScan {
  /** Two readings of the same rows. */
  record Source(List<InputColumn> columns, FileRead values, FileRead spellings) {}

  /** A file's column, the tables that hold it in both readings, and its name in them. */
  private record Pair(
      InputColumn input, String file, String values, String spellings, String name) {}

  private final QueryScan query;
  private final List<Source> sources;
  private final Map<Integer, Set<InputColumn>> inputs = new TreeMap<>();
  private final List<Column> typed;
  private final List<Column> columns;

  /**
   * @param origins the files' columns that reach each text column, by its position in the result
   */
  RespelledScan(QueryScan query, List<Source> sources, Map<Integer, Set<InputColumn>> origins) {
    super(query);
    this.query = query;
    this.sources = sources;
    typed = query.columns();
    columns = new ArrayList<>(typed);
    origins.forEach(
        (position, reaching) -> {
          if (sources.stream()
              .anyMatch(source -> !Collections.disjoint(source.columns(), reaching))) {
            inputs.put(position, reaching);
            columns.set(position, typed.get(position).withType(DataType.VARCHAR));
          }
        });
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<String> fileNames() {
    return inner.fileNames();
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    Map<Integer, List<Pair>> pairs = readTwice(connection, closer);
    pairs
        .entrySet()
        .removeIf(
            output ->
                output.getValue().stream()
                    .allMatch(pair -> spellsAlike(pair, typed.get(output.getKey()), connection)));
    String rows = inner.open(connection, account, closer);
    if (!pairs.isEmpty()) {
      rows =
          QueryScan.stage(
              "SELECT *, row_number() OVER () AS _waybill_number FROM " + DuckDbSql.enclose(rows),
              connection);
    }
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM ");
    StringBuilder from = new StringBuilder(DuckDbSql.enclose(rows) + " AS result");
    for (int i = 0; i < typed.size(); i++) {
      String name = identifier(typed.get(i).name());
      String value = "result." + name;
      if (inputs.containsKey(i)) {
        value = "CAST(%s AS VARCHAR)".formatted(value);
      }
      List<Pair> differing = pairs.get(i);
      if (differing != null) {
        String spellings = spellings(differing, typed.get(i), rows, connection, closer);
        from.append(
            " LEFT JOIN (%s) AS s%2$s ON s%2$s.value = %3$s".formatted(spellings, i, value));
        // What no file holds was computed, or came from a table.
        value = "coalesce(s%s.spelling, %s)".formatted(i, value);
      }
      select.add(value + " AS " + name);
    }
    return select.toString() + from + (pairs.isEmpty() ? "" : " ORDER BY result._waybill_number");
  }

  private Map<Integer, List<Pair>> readTwice(DuckDb connection, Closer closer) {
    Map<Integer, List<Pair>> pairs = new HashMap<>();
    for (Source source : sources) {
      String values =
          QueryScan.stage(
              source.values().numbered(source.columns(), connection, closer), connection);
      String spellings =
          QueryScan.stage(
              source.spellings().numbered(source.columns(), connection, closer), connection);
      String file = source.values().scan().fileNames().get(0);
      inputs.forEach(
          (position, reaching) -> {
            for (int i = 0; i < source.columns().size(); i++) {
              InputColumn input = source.columns().get(i);
              if (reaching.contains(input)) {
                pairs
                    .computeIfAbsent(position, key -> new ArrayList<>())
                    .add(new Pair(input, file, values, spellings, "c" + i));
              }
            }
          });
    }
    return pairs;
  }

  /** A file's value as the result would spell it; NULL if the result's type cannot hold it. */
  private static String rendered(Pair pair, Column output) {
    String value = pair.name();
    String converted = "TRY_CAST(%s AS %s)".formatted(value, DuckDbSql.type(output.type()));
    return "CASE WHEN TRY_CAST(%1$s AS %2$s) IS NOT DISTINCT FROM %3$s THEN CAST(%1$s AS VARCHAR) END"
        .formatted(converted, DuckDbSql.type(pair.input().type()), value);
  }

  /** Whether there is nothing to put back, as for most whole numbers. It spares two sorts. */
  private static boolean spellsAlike(Pair pair, Column output, DuckDb connection) {
    String checksum = "(SELECT sum(hash(concat(%s, ':', %s))) %s)";
    return connection.queryLong(
            "SELECT count(*) WHERE %s IS DISTINCT FROM %s"
                .formatted(
                    checksum.formatted(SqlScan.ORIGIN, rendered(pair, output), pair.values()),
                    checksum.formatted(SqlScan.ORIGIN, pair.name(), pair.spellings())))
        == 0;
  }

  /** A query for the one spelling of each value in the result. Refuses a value that has several. */
  private String spellings(
      List<Pair> pairs, Column output, String rows, DuckDb connection, Closer closer) {
    // Several records of JSON may start on one line.
    String reading =
        "(SELECT %1$s AS %2$s, %3$s, row_number() OVER (PARTITION BY %3$s ORDER BY _waybill_number) AS nth %4$s)";
    StringJoiner all = new StringJoiner(" UNION ALL ");
    for (Pair pair : pairs) {
      all.add(
          "SELECT value, spelling FROM %s JOIN %s USING (%s, nth)"
              .formatted(
                  reading.formatted(rendered(pair, output), "value", SqlScan.ORIGIN, pair.values()),
                  reading.formatted(pair.name(), "spelling", SqlScan.ORIGIN, pair.spellings()),
                  SqlScan.ORIGIN));
    }
    String table =
        QueryScan.stage(
            "SELECT value, min(spelling) AS spelling, max(spelling) AS other FROM (%s) WHERE value IN (SELECT CAST(%s AS VARCHAR) %s) GROUP BY value"
                .formatted(all, identifier(output.name()), rows),
            connection);
    String rivals = "SELECT spelling, other %s WHERE spelling <> other".formatted(table);
    // In a result that is text already, the same value may also be another branch's own text.
    if (KeptSpellings.isText(output.type())
        && connection.queryLong("SELECT count(*) %s WHERE spelling <> value".formatted(table))
            > 0) {
      rivals +=
          " UNION ALL SELECT spelling, value %s WHERE spelling <> value AND %s"
              .formatted(
                  table, mayComeFromElsewhere(pairs, output, rows, table, connection, closer));
    }
    connection.forEach(
        rivals + " ORDER BY ALL LIMIT 1",
        row -> {
          throw ambiguous(pairs, output, row.getString(1), row.getString(2));
        });
    return table;
  }

  /** A condition on {@code value}: the query gives it also without these columns of the files. */
  private String mayComeFromElsewhere(
      List<Pair> pairs,
      Column output,
      String rows,
      String table,
      DuckDb connection,
      Closer closer) {
    String name = identifier(output.name());
    String without =
        query.openWithout(pairs.stream().map(Pair::input).toList(), connection, closer);
    String others =
        QueryScan.stage(
            "SELECT DISTINCT %s FROM %s".formatted(name, DuckDbSql.enclose(without)), connection);
    // A branch that shares the file may have lost its rows by the NULLs, and then nothing is known.
    boolean unknown =
        query.text().hasCommonTables()
            && connection.queryLong(
                    "SELECT count(%1$s) FROM (SELECT %1$s %2$s EXCEPT SELECT value %3$s EXCEPT %4$s)"
                        .formatted(name, rows, table, others))
                > 0;
    return unknown ? "true" : "value IN (%s)".formatted(others);
  }

  /** Its remedies name every column that reaches the output, as those must all be text. */
  private LoadException ambiguous(List<Pair> pairs, Column output, String one, String other) {
    List<Pair> sorted =
        pairs.stream().sorted(Comparator.comparing(pair -> pair.input().sql())).toList();
    Map<String, Map<String, DataType>> byFile = new TreeMap<>();
    for (Pair pair : sorted) {
      Column column = pair.input().column();
      Map<String, DataType> types = byFile.computeIfAbsent(pair.file(), file -> new TreeMap<>());
      types.put(
          column.name(), pair.input().asTextIn(types.getOrDefault(column.name(), column.type())));
    }
    return new LoadException(
        ErrorCode.VALUE_REFUSED,
        "%s: the query uses column %s by its type, and so cannot tell %s from %s for the text column %s; add %s and cast the column where you compute with it, or give up the spelling with %s"
            .formatted(
                Texts.printable(String.join(", ", byFile.keySet())),
                listed(sorted, pair -> Texts.quote(pair.input().column().name())),
                Texts.quote(one),
                Texts.quote(other),
                Texts.quote(output.name()),
                Texts.printable(
                    byFile.entrySet().stream()
                        .map(file -> declaration(file.getKey(), file.getValue()))
                        .collect(Collectors.joining(", and "))),
                Texts.printable(
                    listed(sorted, pair -> "CAST(%s AS VARCHAR)".formatted(pair.input().sql())))));
  }

  private static String listed(List<Pair> pairs, Function<Pair, String> words) {
    return pairs.stream().map(words).distinct().collect(Collectors.joining(" and "));
  }

  private String declaration(String file, Map<String, DataType> types) {
    if (query.text().references().stream().anyMatch(TypedFilter::standsForSource)) {
      return TypedFilter.typeOptions(types);
    }
    StringJoiner all = new StringJoiner(", ");
    types.forEach((name, type) -> all.add(literal(name) + ": " + literal(DuckDbSql.type(type))));
    return "types = {%s} to a call of read_csv, read_json or read_xlsx for %s".formatted(all, file);
  }

  /** The columns of files whose spellings it puts back. */
  List<InputColumn> respelled() {
    return sources.stream().flatMap(source -> source.columns().stream()).toList();
  }
}
