package dev.waybill.sql.analysis;

import static dev.waybill.api.type.UniqueNames.fold;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.api.TableName;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables, views and functions that a query names. Nothing has to exist. In doubt a name counts:
 * in SQL that has no syntax tree, such as a PIVOT without a list of values, every word does.
 */
public final class QueryNames {
  private static final Pattern LISTS_TABLES =
      Pattern.compile("query|information_schema|duckdb_\\w+");

  private final String sql;
  private final JsonNode query;

  /** Each is a dotted name, in steps. */
  private final List<List<String>> tables = new ArrayList<>();

  private final List<List<String>> functions = new ArrayList<>();

  private QueryNames(String sql, JsonNode query) {
    this.sql = sql;
    this.query = query;
    if (query.isMissingNode()) {
      tables.addAll(new SqlTokens(sql).dottedNames());
    } else {
      SqlTree.walk(query, this::visit);
    }
  }

  public static QueryNames in(String query, DuckDb duckDb) {
    return new QueryNames(query, SqlTree.parse(query, duckDb).query());
  }

  private void visit(JsonNode node) {
    List<String> name = nameOf(node);
    if (!name.isEmpty() && isTable(node)) {
      tables.add(name);
    } else if (!name.isEmpty() && node.has("function_name")) {
      functions.add(name);
    } else if (SqlTree.is(node, "TABLE_FUNCTION") && readerOf(node) == null) {
      // As in query_table('orders') and histogram(orders, price).
      SqlTree.walk(node.path("function"), this::visitArgument);
    }
  }

  private void visitArgument(JsonNode node) {
    if (SqlTree.is(node, "COLUMN_REF")) {
      tables.add(SqlTree.steps(node.path("column_names")));
    } else if (node.path("kind").asText().equals("STRING")) {
      tables.add(List.of(node.path("text").asText()));
      if (node.path("text").asText().contains(".")) {
        tables.add(List.of(node.path("text").asText().split("\\.", -1)));
      }
    }
  }

  private static boolean isTable(JsonNode node) {
    return SqlTree.is(node, "BASE_TABLE") || SqlTree.is(node, "SHOW_REF");
  }

  private static List<String> nameOf(JsonNode node) {
    return SqlTree.steps(node.path("qualified_name").path("path"));
  }

  private static @Nullable ReaderFunction readerOf(JsonNode tableFunction) {
    return ReaderFunction.of(fold(tableFunction.path("function").path("function_name").asText()));
  }

  private static TableName tableName(List<String> steps) {
    int last = steps.size() - 1;
    return new TableName(last == 0 ? null : steps.get(last - 1), steps.get(last));
  }

  /** The tables, views and functions, each with the qualifier that stands before it, if any. */
  public List<TableName> all() {
    return Stream.concat(tables.stream(), functions.stream()).map(QueryNames::tableName).toList();
  }

  private Stream<TableName> uses(String table) {
    return tables.stream()
        .map(QueryNames::tableName)
        .filter(use -> fold(use.name()).equals(fold(table)));
  }

  /** Whether it may read a table or view of this name, in any schema. */
  public boolean mayRead(String table) {
    return uses(table).findAny().isPresent();
  }

  /** Whether it may read a table that it would have to name with its schema. */
  public boolean mayRead(String schema, String table) {
    return uses(table)
        .anyMatch(use -> use.schema() != null && fold(use.schema()).equals(fold(schema)));
  }

  /** Whether it reads anything but files and table functions. */
  public boolean readsTables() {
    return query.isMissingNode()
        ? new SqlTokens(sql).hasNameAfter("from", "join", "pivot", "pivot_wider")
        : SqlTree.nodes(query, "BASE_TABLE").stream()
            .map(QueryNames::nameOf)
            .anyMatch(name -> name.size() > 1 || !FileQuery.looksLikeFile(name.get(0)));
  }

  /** Whether it may ask which tables there are, or name one inside a text. */
  public boolean listsTables() {
    boolean shows =
        query.isMissingNode()
            ? mayRead("show") || mayRead("describe")
            : SqlTree.nodes(query, "SHOW_REF").stream()
                .anyMatch(show -> !show.path("show_type").asText().equals("SUMMARY"));
    return shows
        || Stream.concat(tables.stream(), functions.stream())
            .flatMap(List::stream)
            .anyMatch(step -> LISTS_TABLES.matcher(fold(step)).matches());
  }

  /**
   * The condition in {@code FROM table WHERE ...}, if that is the only use of the table; else null.
   */
  @Nullable Condition conditionOn(String table) {
    if (uses(table).count() != 1) {
      return null;
    }
    for (JsonNode select : SqlTree.nodes(query, "SELECT_NODE")) {
      JsonNode from = select.path("from_table");
      if (SqlTree.is(from, "BASE_TABLE")
          && fold(from.path("table_name").asText()).equals(fold(table))
          && filtersRowsAsStored(select)) {
        String alias = from.path("alias").asText();
        return Condition.whereOf(select, alias.isEmpty() ? table : alias);
      }
    }
    return null;
  }

  /** Whether a SELECT's WHERE sees all rows of its table, under the columns' own names. */
  static boolean filtersRowsAsStored(JsonNode select) {
    JsonNode from = select.path("from_table");
    return !select.hasNonNull("sample")
        && !from.hasNonNull("sample")
        && from.path("column_name_alias").isEmpty();
  }

  /** The names that DuckDB takes for files, if there are such files and no such table. */
  public List<String> fileNames() {
    return tables.stream()
        .map(steps -> String.join(".", steps))
        .filter(FileQuery::looksLikeFile)
        .distinct()
        .toList();
  }

  /**
   * The SQL of the first argument, which names the files, of each call of a reader.
   *
   * @return null if that cannot be told
   */
  public @Nullable List<String> filesReadBy(ReaderFunction reader, DuckDb duckDb) {
    if (query.isMissingNode()) {
      return all().stream().anyMatch(name -> ReaderFunction.of(fold(name.name())) == reader)
          ? null
          : List.of();
    }
    List<String> arguments = new ArrayList<>();
    for (JsonNode call : SqlTree.nodes(query, "TABLE_FUNCTION")) {
      if (readerOf(call) == reader) {
        JsonNode first = call.at("/function/arguments/0/expression");
        String files = first.isObject() ? SqlTree.sqlOf(first, duckDb) : null;
        if (files == null) {
          return null;
        }
        arguments.add(files);
      }
    }
    return arguments;
  }
}
