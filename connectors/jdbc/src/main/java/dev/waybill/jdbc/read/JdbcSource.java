package dev.waybill.jdbc.read;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.source.Changes;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.JdbcStageNames;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The chosen tables of a database, or one query, on one view of it. */
public final class JdbcSource implements Source {
  private final SourceDialect dialect;
  private final TableSelection selection;
  private final SourceSessions connections;
  private final List<Table> tables;
  private final int readers;
  private final List<TableName> views;

  private JdbcSource(
      SourceDialect dialect,
      TableSelection selection,
      SourceSessions connections,
      List<Table> tables,
      int readers,
      List<TableName> views) {
    this.dialect = dialect;
    this.selection = selection;
    this.connections = connections;
    this.tables = tables;
    this.readers = readers;
    this.views = views;
  }

  public static JdbcSource open(
      SourceDialect.Factory dialects, SourceRequest request, LoadContext context) {
    SourceDialect dialect = dialects.source(request.location(), context);
    JdbcSession session = dialect.database().open(JdbcDatabase.Access.READ);
    try {
      return open(dialects, dialect, request.selection(), session);
    } catch (SQLException e) {
      session.close();
      throw dialect
          .database()
          .failure("cannot read " + dialect.database().location(), e, ErrorCode.SOURCE_FAILED);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private static JdbcSource open(
      SourceDialect.Factory dialects,
      SourceDialect dialect,
      TableSelection selection,
      JdbcSession session)
      throws SQLException {
    String schema = dialect.defaultSchema(session);
    String catalog = session.connection().getCatalog();
    List<TableName> views = new ArrayList<>();
    List<JdbcListedTable> chosen =
        selection.query() == null ? choose(dialect, selection, session, schema, views) : List.of();
    List<TableName> names = chosen.stream().map(JdbcListedTable::name).toList();
    Map<TableName, List<ListedColumn>> columns =
        names.isEmpty()
            ? Map.of()
            : dialect.columns(session, names).stream()
                .collect(Collectors.groupingBy(ListedColumn::table));
    SourceDialect.View view = dialect.begin(session, names);
    SourceSessions connections = SourceSessions.startingWith(dialect, session);
    int readers =
        view.shared() && !names.isEmpty()
            ? connections.grow(dialect.database().context().jobs())
            : 1;
    JdbcScanPlanner planner =
        new JdbcScanPlanner(dialect, dialects, connections, view, readers, selection.splitBy());
    List<Table> tables = new ArrayList<>();
    if (selection.query() != null) {
      JdbcRelation query = JdbcRelation.ofQuery(selection.query(), "the query");
      tables.add(new Table(SourceName.of(null, query.description()), query, planner, null));
    }
    for (JdbcListedTable table : chosen) {
      SourceName name = SourceName.ofTable(catalog, table.name(), schema);
      tables.add(
          new Table(
              name,
              new JdbcRelation(
                  name.description(),
                  dialect.from(table.name()),
                  table,
                  columns.getOrDefault(table.name(), List.of()),
                  null),
              planner,
              null));
    }
    return new JdbcSource(dialect, selection, connections, tables, readers, views);
  }

  private static List<JdbcListedTable> choose(
      SourceDialect dialect,
      TableSelection selection,
      JdbcSession session,
      @Nullable String schema,
      List<TableName> views)
      throws SQLException {
    boolean everySchema =
        dialect.readsEverySchema()
            || schema == null
            || selection.patterns().stream()
                .anyMatch(pattern -> TableName.parse(pattern).schema() != null);
    Map<TableName, JdbcListedTable> listed = new LinkedHashMap<>();
    List<JdbcListedTable> all = dialect.tables(session, everySchema);
    all.stream().filter(JdbcListedTable::view).map(JdbcListedTable::name).forEach(views::add);
    for (JdbcListedTable table : all) {
      if (JdbcStageNames.loadId(table.name().name()) == null
          && !(table.view() && selection.patterns().isEmpty())) {
        listed.put(table.name(), table);
      }
    }
    return selection
        .choose(List.copyOf(listed.keySet()), schema, dialect.database().location())
        .stream()
        .map(name -> requireNonNull(listed.get(name)))
        .toList();
  }

  /** Reads a query in a session that the caller keeps, such as a target's own. */
  public static Scan scan(
      SourceDialect dialect, JdbcSession session, String query, String description) {
    return new JdbcScanPlanner(
            dialect,
            null,
            SourceSessions.borrowing(dialect, session),
            new SourceDialect.View(false, null),
            1,
            null)
        .plan(
            JdbcRelation.ofQuery(query, description),
            new ReadRequest(null, null, Map.of(), Map.of(), ReadRequest.Evidence.EVERYTHING),
            null);
  }

  @Override
  public List<SourceTable> tables() {
    return List.copyOf(tables);
  }

  /** The database's own name for one of the {@link #tables}. */
  public TableName nameOf(int table) {
    return requireNonNull(tables.get(table).relation().table()).name();
  }

  /** Those rows of one of the {@link #tables} that meet one of some conditions, each a query. */
  public SourceTable rowsOf(int table, List<String> conditions) {
    Table whole = tables.get(table);
    return new Table(whole.name(), whole.relation().inParts(conditions), whole.planner(), null);
  }

  @Override
  public int maxTables() {
    return readers;
  }

  @Override
  public List<TableName> unreadViews() {
    return views;
  }

  @Override
  public Set<SourceName> selectedViews() {
    return tables.stream()
        .filter(table -> requireNonNull(table.relation().table()).view())
        .map(Table::name)
        .collect(Collectors.toSet());
  }

  @Override
  public DatabaseSchema schema(@Nullable String targetSystem) {
    List<TableName> names =
        tables.stream()
            .map(table -> requireNonNull(table.relation().table()))
            .filter(table -> !table.view())
            .map(JdbcListedTable::name)
            .toList();
    JdbcSession session = connections.take();
    try {
      return dialect.schema(session, names, selection, targetSystem);
    } catch (SQLException e) {
      if (targetSystem == null && !session.isLost(e)) {
        // A load does not fail for a count, as on a server with an older catalog.
        return DatabaseSchema.of(new SqlSyntax("", Set.of(), Map.of()), null, List.of());
      }
      throw dialect
          .database()
          .failure(
              "cannot read the schema of " + dialect.database().location(),
              e,
              ErrorCode.SOURCE_FAILED);
    } finally {
      connections.release(session);
    }
  }

  @Override
  public void close() {
    connections.close();
  }

  private record Table(
      SourceName name, JdbcRelation relation, JdbcScanPlanner planner, @Nullable LowerBound bound)
      implements SourceTable {
    @Override
    public SourceTable from(LowerBound newBound) {
      return new Table(name, relation, planner, newBound);
    }

    @Override
    public Scan plan(ReadRequest request) {
      return planner.plan(relation, request, bound);
    }

    @Override
    public SourceTable withColumns(List<String> columns) {
      return new Table(name, relation.withColumns(columns), planner, bound);
    }

    @Override
    public @Nullable Changes changesSince(@Nullable String mark, ReadRequest request) {
      return planner.changesSince(
          relation, mark, request, some -> new Table(name, some, planner, bound));
    }

    @Override
    public Instant clock() {
      return planner.clock();
    }
  }
}
