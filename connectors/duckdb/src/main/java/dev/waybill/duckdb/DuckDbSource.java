package dev.waybill.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.source.View;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.duckdb.migrate.DuckDbSchema;
import dev.waybill.files.query.StoredReaders;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbFile;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.WideComparisons;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables and views of a DuckDB file. Its lock keeps writers out, so they are consistent. */
final class DuckDbSource implements Source {
  private static final String DEFAULT_SCHEMA = "main";
  private static final String NAME = "(?:\"(?:[^\"]|\"\")*+\"|[^ .,()\"]++)";
  private static final Pattern CREATE_VIEW =
      Pattern.compile(
          "CREATE VIEW %1$s(?:\\.%1$s)*+(?: \\(%1$s(?:, %1$s)*+\\))? AS (.*?);?\\s*"
              .formatted(NAME),
          Pattern.DOTALL);

  /**
   * @param definition a view's CREATE statement; null for a table
   */
  private record Relation(@Nullable String comment, long rows, @Nullable String definition) {}

  private final DuckDb duckDb;
  private final String catalog;
  private final String here;
  private final Map<TableName, Relation> relations = new LinkedHashMap<>();
  private final Map<TableName, List<Column>> columns = new HashMap<>();
  private final Map<TableName, List<String>> keys = new HashMap<>();
  private final Set<TableName> withGeneratedColumns = new HashSet<>();
  private final List<TableName> chosen;
  private final boolean whole;
  private final TableSelection selection;

  public DuckDbSource(Path file, TableSelection selection, DuckDb duckDb) {
    this.duckDb = duckDb;
    this.selection = selection;
    catalog = DuckDbFile.attachForReading(file, duckDb);
    here = " WHERE database_name = " + DuckDbSql.literal(catalog);
    duckDb.forEach(
        "SELECT schema_name, table_name, comment, estimated_size, NULL FROM duckdb_tables()%1$s UNION ALL SELECT schema_name, view_name, comment, 0, sql FROM duckdb_views()%1$s AND NOT internal ORDER BY 1, 2"
            .formatted(here),
        row ->
            relations.put(
                name(row), new Relation(row.getString(3), row.getLong(4), row.getString(5))));
    chosen =
        selection.choose(
            List.copyOf(relations.keySet()), DEFAULT_SCHEMA, Location.of(file.toString()));
    whole =
        chosen.size()
                >= relations.keySet().stream().filter(table -> !TableSelection.isOwn(table)).count()
            && selection.exclusions().isEmpty();
    // Only what was chosen has to have types that can be loaded.
    Set<TableName> wanted = Set.copyOf(chosen);
    duckDb.forEach(
        "SELECT schema_name, table_name, column_name, data_type, is_nullable, comment, is_generated FROM duckdb_columns()"
            + here
            + " ORDER BY column_index",
        row -> {
          if (row.getBoolean(7)) {
            withGeneratedColumns.add(name(row));
          }
          if (wanted.contains(name(row)) && row.getString(4) != null) {
            columns
                .computeIfAbsent(name(row), table -> new ArrayList<>())
                .add(
                    new Column(
                        row.getString(3),
                        DuckDb.parseType(row.getString(3), row.getString(4)),
                        row.getBoolean(5),
                        row.getString(6)));
          }
        });
    duckDb.forEach(
        "SELECT schema_name, table_name, unnest(constraint_column_names) FROM duckdb_constraints()"
            + here
            + " AND constraint_type = 'PRIMARY KEY'",
        row -> keys.computeIfAbsent(name(row), table -> new ArrayList<>()).add(row.getString(3)));
  }

  private static TableName name(ResultSet row) throws SQLException {
    return new TableName(row.getString(1), row.getString(2));
  }

  @Override
  public List<SourceTable> tables() {
    return chosen.stream().<SourceTable>map(Table::new).toList();
  }

  @Override
  public Set<SourceName> selectedViews() {
    return chosen.stream()
        .map(Table::new)
        .filter(table -> table.relation.definition() != null)
        .map(Table::name)
        .collect(toSet());
  }

  @Override
  public DatabaseSchema schema(@Nullable String targetSystem) {
    return DuckDbSchema.read(duckDb, catalog, chosen, selection, targetSystem);
  }

  @Override
  public List<View> views() {
    if (!whole) {
      return List.of();
    }
    // A view that needs what is not copied would arrive broken; its rows are copied instead.
    List<String> notCopied =
        duckDb.query(
            "SELECT function_name FROM duckdb_functions()%1$s AND NOT internal UNION ALL SELECT type_name FROM duckdb_types()%1$s AND NOT internal UNION ALL SELECT sequence_name FROM duckdb_sequences()%1$s"
                .formatted(here),
            row -> row.getString(1));
    Pattern namesCatalog = Pattern.compile("(?i)\\b" + Pattern.quote(catalog) + "\"?\\.");
    Map<TableName, String> queries = new LinkedHashMap<>();
    relations.forEach(
        (name, relation) -> {
          Matcher definition =
              CREATE_VIEW.matcher(Objects.requireNonNullElse(relation.definition(), ""));
          if (definition.matches()
              && !namesCatalog.matcher(definition.group(1)).find()
              && notCopied.stream().noneMatch(word -> mentions(definition.group(1), word))) {
            queries.put(name, definition.group(1));
          }
        });
    List<View> views = new ArrayList<>();
    Set<TableName> visited = new HashSet<>();
    queries.keySet().forEach(name -> addAfterThoseItReads(name, queries, visited, views));
    return views;
  }

  private void addAfterThoseItReads(
      TableName name, Map<TableName, String> queries, Set<TableName> visited, List<View> views) {
    if (visited.add(name)) {
      String query = requireNonNull(queries.get(name));
      queries.keySet().stream()
          .filter(other -> mentions(query, other.name()))
          .forEach(other -> addAfterThoseItReads(other, queries, visited, views));
      Table view = new Table(name);
      views.add(new View(view.name(), query, view.columns(), view.comment()));
    }
  }

  private static boolean mentions(String query, String name) {
    String spelled = UniqueNames.fold(name.replace("\"", "\"\""));
    String folded = UniqueNames.fold(query);
    return folded.contains(spelled)
        && Pattern.compile("(?<!\\w)" + Pattern.quote(spelled) + "(?!\\w)").matcher(folded).find();
  }

  @Override
  public void close() {}

  private final class Table implements SourceTable, SqlScan {
    private final TableName table;
    private final Relation relation;

    Table(TableName table) {
      this.table = table;
      relation = requireNonNull(relations.get(table));
    }

    @Override
    public SourceName name() {
      return SourceName.ofTable(catalog, table, DEFAULT_SCHEMA);
    }

    @Override
    public Scan plan(ReadRequest request) {
      if (relation.definition() != null) {
        try (DuckDb connection = duckDb.duplicate()) {
          StoredReaders.refuseIn(query(connection), "view " + table, connection);
        }
      }
      return this;
    }

    @Override
    public List<Column> columns() {
      List<Column> listed = columns.getOrDefault(table, List.of());
      if (relation.definition() == null) {
        return listed;
      }
      // A view's types are those of its tables today, not those that the catalog remembers.
      try (DuckDb connection = duckDb.duplicate()) {
        return connection.describe(query(connection)).stream()
            .map(
                column ->
                    listed.stream()
                        .filter(known -> known.name().equals(column.name()))
                        .findFirst()
                        .orElse(column)
                        .withType(column.type()))
            .toList();
      } catch (LoadException e) {
        throw new LoadException(
            ErrorCode.SOURCE_FAILED,
            "view %s cannot be read (%s); mend it, or leave it out with --exclude"
                .formatted(table, e.getMessage()),
            e);
      }
    }

    @Override
    public List<String> primaryKey() {
      return keys.getOrDefault(table, List.of());
    }

    @Override
    public @Nullable String comment() {
      return relation.comment();
    }

    @Override
    public List<String> decisions() {
      return relation.definition() == null
          ? List.of()
          : List.of("the view's rows are copied as a table");
    }

    @Override
    public long weight() {
      return relation.rows() * columns.getOrDefault(table, List.of()).size();
    }

    @Override
    public String open(DuckDb connection, ReadAccount account, Closer closer) {
      String query = query(connection);
      if (relation.definition() != null || withGeneratedColumns.contains(table)) {
        WideComparisons.avoidIn(query, connection);
      }
      return query;
    }

    private String query(DuckDb connection) {
      if (relation.definition() != null) {
        // A view finds tables of other schemas through the default database.
        connection.execute("USE " + DuckDbSql.identifier(catalog));
      }
      return "SELECT * FROM " + DuckDbSql.table(catalog, table);
    }
  }
}
