package dev.waybill.sql.analysis;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A user's query, and the places in it that read files. They are replaced in the text, so that all
 * else stays as it was written. They are found among its tokens, as the syntax tree gives no place
 * for some and a PIVOT that takes its columns from the data has no tree; DuckDB's parser confirms
 * each.
 */
public final class FileQuery {
  private static final String EXTENSION =
      "\\.(csv|tsv|json|jsonl|ndjson|parquet|xlsx?|arrows?|feather|ipc|avro|txt|zip)(\\.(gz|zst|bz2|xz))?";
  private static final Pattern FILE_NAME =
      Pattern.compile("(?is)\\w+://.+|.*" + EXTENSION + "(\\?.*)?");
  private static final Pattern READS_FILES =
      Pattern.compile(
          "(?i)" + EXTENSION + "\\b|\\b(read_(csv|json|ndjson|parquet|xlsx)|parquet_scan)");

  /** SQL that parses in the place of a table, and not in that of a value. */
  private static final String ONLY_A_TABLE = " range(1) WITH ORDINALITY ";

  /**
   * A place that reads files.
   *
   * @param reader null for a file's name that stands alone
   * @param name what the rest of the query calls it, unless it has an alias
   * @param template puts a query in its place
   */
  public record Reference(
      int start,
      int end,
      @Nullable ReaderFunction reader,
      List<Argument> arguments,
      String name,
      UnaryOperator<String> template) {}

  /**
   * An argument of a reader.
   *
   * @param name folded; {@code path} if it has none
   * @param value as an expression
   * @param text as it is written
   */
  public record Argument(String name, String value, String text) {}

  private final String sql;
  private final SqlTokens tokens;
  private final DuckDb duckDb;
  private final List<Reference> references = new ArrayList<>();
  private final SqlTree tree;
  private final boolean pivots;

  /**
   * The query's tree with a {@link #placeholder} for each reference; a missing node if it has none.
   */
  private final JsonNode outline;

  /** Refuses anything but one statement that gives rows and changes nothing. */
  public FileQuery(String text, DuckDb duckDb) {
    this.duckDb = duckDb;
    sql = Objects.requireNonNullElse(SqlText.singleStatement(text), "");
    tokens = new SqlTokens(sql);
    if (sql.isEmpty()) {
      throw invalid("the query must be one statement; join several with WITH or UNION ALL");
    }
    SqlTree bare = parse(sql);
    if (!bare.isValid()) {
      throw invalid("the query cannot be read: " + Texts.printable(bare.errorMessage()));
    }
    SqlTree nested = parse("FROM " + DuckDbSql.enclose(sql));
    if (!nested.isValid() || changesTables()) {
      throw invalid(
          "the query must only give rows, as SELECT, FROM, PIVOT, DESCRIBE, SHOW and SUMMARIZE do; it starts with "
              + Texts.quote(Texts.shorten(sql, 40)));
    }
    pivots = nested.failed();
    tree = nested;
    for (int index = 0; index < tokens.size(); ) {
      index = visit(index);
    }
    outline =
        references.isEmpty()
            ? MissingNode.getInstance()
            : parse(
                    with(
                        IntStream.range(0, references.size())
                            .mapToObj(i -> "FROM " + placeholder(i))
                            .toList()))
                .query();
  }

  static boolean looksLikeFile(String name) {
    return FILE_NAME.matcher(name).matches();
  }

  private boolean changesTables() {
    return IntStream.range(0, tokens.size())
        .anyMatch(
            i ->
                tokens.get(i - 2).is("as", "materialized")
                    && tokens.get(i - 1).is("(")
                    && tokens.get(i).is("insert", "update", "delete", "merge", "truncate", "copy"));
  }

  /** Takes note of a reference that starts at this token. Returns the next token to look at. */
  private int visit(int first) {
    int last = first;
    while (tokens.get(last + 1).is(".") && last + 2 < tokens.size()) {
      last += 2;
    }
    if (tokens.get(first).nesting() != 0 || tokens.get(first).is(",")) {
      return first + 1;
    }
    if (tokens.get(last + 1).is("(")) {
      return visitCall(first, last);
    }
    List<String> parts = new ArrayList<>();
    for (int i = first; i <= last; i += 2) {
      parts.add(tokens.get(i).unquoted());
    }
    String path = String.join(".", parts);
    if (looksLikeFile(path)) {
      boolean whole = tokens.get(first - 1).is("describe", "summarize", "show", "table", "desc");
      boolean table =
          whole
              || (tokens
                      .get(first - 1)
                      .is(
                          "from",
                          "join",
                          ",",
                          "(",
                          ":",
                          "pivot",
                          "unpivot",
                          "pivot_wider",
                          "pivot_longer")
                  && parsesWith(first, last, ONLY_A_TABLE));
      if (table && !namesTable(parts)) {
        String name =
            path.replaceFirst("(?s)^(\\w+://[^?]*)\\?.*", "$1")
                .replaceFirst("/$", "")
                .replaceFirst(".*[/\\\\]", "")
                .replaceFirst("(?<=.)\\..*", "");
        add(
            tokens.get(first - 1).is("table") ? first - 1 : first,
            last,
            null,
            List.of(new Argument("path", literal(path), literal(path))),
            name,
            whole ? "FROM (%s)" : "(%s)");
      }
    }
    return last + 1;
  }

  private int visitCall(int first, int last) {
    String function = UniqueNames.fold(tokens.get(last).unquoted());
    ReaderFunction reader = ReaderFunction.of(function);
    if (reader == null) {
      if (function.startsWith("read_single_")
          || ((function.equals("query") || function.equals("query_table"))
              && READS_FILES.matcher(tokens.text(last, tokens.closing(last + 1))).find())) {
        throw invalid(
            "files that %s() reads would not be read exactly; name them in the query itself"
                .formatted(function));
      }
      return last + 1;
    }
    int close = tokens.closing(last + 1);
    List<Argument> arguments = new ArrayList<>();
    int start = last + 2;
    for (int i = start; i <= close; i++) {
      if (tokens.get(i).nesting() > 0) {
        i = tokens.closing(i);
      } else if (i > start && (i == close || tokens.get(i).is(","))) {
        arguments.add(argument(start, i));
        start = i + 1;
      }
    }
    boolean numbered = tokens.get(close + 1).is("with") && tokens.get(close + 2).is("ordinality");
    int end = numbered ? close + 2 : close;
    add(
        first,
        end,
        reader,
        arguments,
        function,
        numbered ? "(SELECT *, row_number() OVER () AS ordinality FROM (%s))" : "(%s)");
    return end + 1;
  }

  private Argument argument(int start, int end) {
    boolean named = end - start > 1 && tokens.get(start + 1).is("=", ":=", "=>");
    int first = named ? start + 2 : start;
    String value = tokens.text(first, end);
    // DuckDB takes a bare or double-quoted name for a string here.
    boolean bare =
        end - first == 1 && value.matches("(?is)\".*\"|(?!(true|false|null)$)[a-z_]\\w*");
    return new Argument(
        named ? UniqueNames.fold(tokens.get(start).unquoted()) : "path",
        bare ? literal(tokens.get(first).unquoted()) : value,
        tokens.text(start, end));
  }

  private void add(
      int first,
      int last,
      @Nullable ReaderFunction reader,
      List<Argument> arguments,
      String name,
      String form) {
    String alias = " AS " + identifier(name) + " ";
    // It does not parse if the user gave an alias.
    String suffix = parsesWith(first, last, form.replace("%s", "SELECT 1") + alias) ? alias : " ";
    references.add(
        new Reference(
            tokens.get(first).start(),
            tokens.get(last).end(),
            reader,
            arguments,
            name,
            query -> " " + form.replace("%s", query) + suffix));
  }

  /** Whether a name that looks like a file's is a table's, view's or common table expression's. */
  private boolean namesTable(List<String> parts) {
    String name = parts.get(parts.size() - 1);
    if (parts.size() == 1
        && IntStream.range(0, tokens.size())
            .anyMatch(
                i ->
                    tokens.get(i).unquoted().equalsIgnoreCase(name)
                        && tokens.get(i + 1).is("as")
                        && tokens.get(i + 2).is("(", "materialized", "not"))) {
      return true;
    }
    return duckDb.queryLong(
            "SELECT count(*) FROM system.information_schema.tables WHERE lower(table_name) = lower(%s) AND lower(%s) IN (lower(table_schema), lower(table_catalog))"
                .formatted(
                    literal(name),
                    parts.size() == 1 ? "current_schema()" : literal(parts.get(parts.size() - 2))))
        > 0;
  }

  private SqlTree parse(String text) {
    return SqlTree.parse(text, duckDb);
  }

  private boolean parsesWith(int first, int last, String replacement) {
    return parse(
            sql.substring(0, tokens.get(first).start())
                + replacement
                + sql.substring(tokens.get(last).end()))
        .isValid();
  }

  private static LoadException invalid(String message) {
    return new LoadException(ErrorCode.INVALID_SQL, Location.redactUrls(message));
  }

  public List<Reference> references() {
    return references;
  }

  /** Whether it has a PIVOT that takes its columns from the data, which it then reads twice. */
  public boolean pivots() {
    return pivots;
  }

  /** Whether it has a part that runs again and again. */
  public boolean recurses() {
    return tree.hasNode("RECURSIVE_CTE_NODE");
  }

  /** Whether several of its parts may read one reference. */
  public boolean hasCommonTables() {
    return pivots ? hasWord("with") : tree.json().contains("\"query_node\":");
  }

  private boolean hasWord(String... words) {
    return tokens.all().stream().anyMatch(token -> token.is(words));
  }

  /** Whether it has a UNION or one of its kin. */
  public boolean unites() {
    return tree.hasNode("SET_OPERATION_NODE");
  }

  /** Null unless it only picks columns and rows of its first reference. */
  public @Nullable SingleRead singleRead() {
    return !references.isEmpty() && readsOnly(outline, 0) ? SingleRead.of(outline) : null;
  }

  /** A column's folded name, and those of the columns that the query renames to it. */
  public Set<String> earlierNames(String column) {
    return ColumnAliases.in(sql, tree.query()).earlierNames(column);
  }

  private static String placeholder(int reference) {
    return "_waybill_read_" + reference;
  }

  /** Whether a reference is alone in a SELECT's FROM. */
  private static boolean readsOnly(JsonNode select, int reference) {
    return select
        .at("/from_table/subquery/node/from_table/table_name")
        .asText()
        .equals(placeholder(reference));
  }

  /** Whether it gives the columns of one reference as they are. */
  public boolean isPlainRead() {
    SingleRead read = singleRead();
    return read != null && read.isWhole();
  }

  /** A select list with all that the query may need of any file, and perhaps other names. */
  public String neededColumns(DuckDb connection) {
    Set<String> names =
        NamedColumns.in(sql, references.stream().map(Reference::name).toList(), connection);
    return names == null ? "*" : names.isEmpty() ? "1" : DuckDbSql.identifiers(List.copyOf(names));
  }

  /** Whether it may number or sample rows before its condition has a say. */
  public boolean dependsOnEveryRow() {
    return pivots
        ? hasWord("sample", "tablesample", "ordinality")
        : tree.json().contains("\"sample\":{") || tree.json().contains("\"WITH_ORDINALITY\"");
  }

  /**
   * The WHERE of a reference that is alone in its FROM, without the table's name before its
   * columns; else null.
   */
  public @Nullable String conditionOn(int reference, DuckDb connection) {
    for (JsonNode select : SqlTree.nodes(outline, "SELECT_NODE")) {
      if (readsOnly(select, reference) && QueryNames.filtersRowsAsStored(select)) {
        Condition condition = Condition.whereOf(select, select.at("/from_table/alias").asText());
        return condition == null ? null : condition.sql(connection);
      }
    }
    return null;
  }

  /** The query, with one of these queries in the place of each reference. */
  public String with(List<String> queries) {
    StringBuilder result = new StringBuilder();
    int position = 0;
    for (int i = 0; i < references.size(); i++) {
      Reference reference = references.get(i);
      result
          .append(sql, position, reference.start())
          .append(reference.template().apply(queries.get(i)));
      position = reference.end();
    }
    return result.append(sql, position, sql.length()).toString();
  }
}
