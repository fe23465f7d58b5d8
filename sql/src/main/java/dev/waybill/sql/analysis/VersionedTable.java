package dev.waybill.sql.analysis;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A place where a query reads a table at another version, or reads its changes.
 *
 * @param start of the version as {@code --at} takes it, or of the first one whose changes are read
 * @param end the last version whose changes are read; null for the latest
 */
public record VersionedTable(
    TableName name, boolean readsChanges, String start, @Nullable String end) {
  private static final String CHANGES = "table_changes";

  /**
   * Finds each {@code name AT (VERSION => n)}, {@code name AT (TIMESTAMP => t)} and {@code
   * table_changes('name', first, last)}.
   *
   * @param standIn gives the name, as SQL, of a table or view to read in its place
   */
  public static String replaceAll(
      String sql, DuckDb duckDb, Function<VersionedTable, String> standIn) {
    if (!mayOccurIn(sql)) {
      return sql;
    }
    NavigableMap<Integer, JsonNode> found = new TreeMap<>();
    SqlTree.walk(
        SqlTree.parse(sql, duckDb).query(),
        node -> {
          if (node.hasNonNull("at_clause")
              || (SqlTree.is(node, "TABLE_FUNCTION")
                  && fold(node.at("/function/function_name").asText()).equals(CHANGES))) {
            found.put(node.path("query_location").asInt(), node);
          }
        });
    byte[] bytes = sql.getBytes(UTF_8);
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (Map.Entry<Integer, JsonNode> each : found.entrySet()) {
      JsonNode node = each.getValue();
      VersionedTable table = node.has("at_clause") ? at(node, duckDb) : changes(node, duckDb);
      result
          .append(new String(bytes, done, each.getKey() - done, UTF_8))
          .append(standIn.apply(table));
      String alias = node.path("alias").asText();
      result
          .append(" AS ")
          .append(
              identifier(
                  !alias.isEmpty() ? alias : table.readsChanges ? CHANGES : table.name.name()));
      List<String> columns = SqlTree.steps(node.path("column_name_alias"));
      result.append(columns.isEmpty() ? " " : "(" + DuckDbSql.identifiers(columns) + ") ");
      if (node.hasNonNull("sample")) {
        throw refusal(
            "a sample of another version must be taken in an outer query; write FROM (FROM t AT (VERSION => 1)) USING SAMPLE 10");
      }
      done = each.getKey() + node.path("query_location_length").asInt();
    }
    return result.append(new String(bytes, done, bytes.length - done, UTF_8)).toString();
  }

  public static boolean mayOccurIn(String sql) {
    SqlTokens tokens = new SqlTokens(sql);
    return IntStream.range(0, tokens.size())
        .anyMatch(i -> tokens.get(i).is("at", CHANGES) && tokens.get(i + 1).is("("));
  }

  private static VersionedTable at(JsonNode table, DuckDb duckDb) {
    String type =
        table.at("/at_clause/unit").asText().equalsIgnoreCase("VERSION") ? "BIGINT" : "TIMESTAMPTZ";
    List<String> steps = SqlTree.steps(table.at("/qualified_name/path"));
    int last = steps.size() - 1;
    return new VersionedTable(
        new TableName(last == 0 ? null : steps.get(last - 1), steps.get(last)),
        false,
        value(table.at("/at_clause/expr"), type, duckDb),
        null);
  }

  private static VersionedTable changes(JsonNode call, DuckDb duckDb) {
    List<String> arguments =
        call.at("/function/arguments")
            .valueStream()
            .map(each -> value(each.path("expression"), "VARCHAR", duckDb))
            .toList();
    if (arguments.size() < 2 || arguments.size() > 3) {
      throw refusal(
          "table_changes takes a table, its first snapshot and its last; write table_changes('orders', 3, 7)");
    }
    return new VersionedTable(
        TableName.parse(arguments.get(0)),
        true,
        arguments.get(1),
        arguments.size() == 3 ? arguments.get(2) : null);
  }

  private static String value(JsonNode expression, String type, DuckDb duckDb) {
    String sql = SqlTree.sqlOf(expression, duckDb);
    List<String> values =
        sql == null
            ? List.of()
            : duckDb.query(
                "SELECT CAST(value AS VARCHAR) FROM (SELECT CAST((%s) AS %s) AS value) WHERE value IS NOT NULL"
                    .formatted(sql, type),
                row -> row.getString(1));
    if (values.isEmpty()) {
      throw refusal(
          "a table's version must be a constant that is not NULL; write one such as 12 or '2031-05-06 18:00:00'");
    }
    return values.get(0);
  }

  private static LoadException refusal(String message) {
    return new LoadException(ErrorCode.INVALID_SQL, message);
  }
}
