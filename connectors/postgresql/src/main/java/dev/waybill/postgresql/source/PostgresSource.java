package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.postgresql.catalog.TableLocks;
import dev.waybill.postgresql.connect.ConnectionParameters;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.decode.ServerEncoding;
import dev.waybill.postgresql.source.PostgresSourceTable.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database as a source: its chosen tables, locked, in one snapshot. */
public final class PostgresSource implements Source {
  private static final int MOST_ATTEMPTS = 5;
  private static final String QUERY = "the query";
  private static final Pattern QUERY_END = Pattern.compile(";(?:[;\\s]|--[^\\n'\"$]*+)*+\\z");

  private final ConnectionSettings settings;
  private final Location location;
  private final TableSelection selection;
  private final Snapshot snapshot;
  private final LoadContext context;

  /** Whether the rows that the user may see will do for a table's. */
  private final boolean takesVisibleRows;

  private final List<PostgresSourceTable> tables = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private List<SourceRelation> relations = List.of();
  private List<TableFamily> families = List.of();

  private PostgresSource(
      ConnectionSettings settings,
      TableSelection selection,
      boolean takesVisibleRows,
      LoadContext context) {
    this.settings = settings;
    this.location = settings.location();
    this.takesVisibleRows = takesVisibleRows;
    this.context = context;
    this.selection = selection;
    snapshot = new Snapshot(settings, context);
  }

  public static PostgresSource open(
      Location location, TableSelection selection, LoadContext context) {
    return open(ConnectionSettings.of(location, System.getenv()), selection, context);
  }

  public static PostgresSource open(
      ConnectionSettings settings, TableSelection selection, LoadContext context) {
    return open(
        settings,
        selection,
        "on".equals(settings.property(ConnectionParameters.ROW_SECURITY)),
        context);
  }

  /** Starts again while tables change under it, and then locks those before the snapshot. */
  private static PostgresSource open(
      ConnectionSettings settings,
      TableSelection selection,
      boolean takesVisibleRows,
      LoadContext context) {
    Set<String> known = new LinkedHashSet<>();
    for (int attempt = 1; ; attempt++) {
      PostgresSource source = new PostgresSource(settings, selection, takesVisibleRows, context);
      List<String> changed;
      try {
        changed =
            source.snapshot.call(
                source.location.toString(), session -> source.start(session, known));
      } catch (RuntimeException e) {
        source.close();
        throw e;
      }
      if (changed.isEmpty()) {
        return source;
      }
      source.close();
      if (attempt == MOST_ATTEMPTS) {
        throw changedMeanwhile(changed.get(0));
      }
    }
  }

  /**
   * Opens a table of a target, for the rows that a load into it deals with.
   *
   * @param children the table's, which are left out
   * @param but those of them to read with it, known by their names without a schema
   */
  public static PostgresSource openStored(
      ConnectionSettings settings,
      TableName table,
      List<TableName> children,
      List<TableName> but,
      LoadContext context) {
    List<String> exclusions =
        children.stream()
            .filter(
                child -> but.stream().noneMatch(read -> read.name().equalsIgnoreCase(child.name())))
            .map(TableName::toString)
            .toList();
    return open(
        settings,
        new TableSelection(List.of(table.toString()), exclusions, null, null),
        true,
        context);
  }

  /** Takes no lock, and leaves out what belongs to extensions. */
  public static List<TableName> tableNames(
      Location location, TableSelection selection, LoadContext context) {
    ConnectionSettings settings = ConnectionSettings.of(location, System.getenv());
    try (PostgresSource source = new PostgresSource(settings, selection, true, context)) {
      return source.snapshot.call(
          location.toString(),
          session ->
              TableFamily.choose(
                      SourceRelation.list(session, Encodings.of(session)),
                      selection,
                      defaultSchema(session),
                      location)
                  .stream()
                  .map(TableFamily::root)
                  .filter(root -> !root.isInternal())
                  .map(SourceRelation::name)
                  .toList());
    }
  }

  static LoadException changedMeanwhile(String table) {
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        SourceErrors.cannotRead(table)
            + ": it was truncated, rewritten or dropped while the load began; load again");
  }

  /**
   * Takes the snapshot and the locks, and returns what changed between the two.
   *
   * @param known tables to lock first; it gains those that are found
   */
  private List<String> start(PgSession session, Set<String> known) throws SQLException {
    ServerEncoding encoding;
    try {
      TableLocks.lock(session, known);
      encoding = Encodings.of(session);
      if (selection.query() == null) {
        chooseAndLock(session, encoding, known);
      }
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "42P01", "3F000")) {
        throw e;
      }
      known.clear();
      return List.of("a table of " + location);
    }
    if (selection.query() != null) {
      lockByReading(session, QUERY, queryAsTable());
    }
    List<TableLocks.Change> changes = TableLocks.changes(session);
    if (!changes.isEmpty()) {
      changes.stream().filter(TableLocks.Change::lockable).forEach(each -> known.add(each.sql()));
      return changes.stream().map(change -> "table " + change.sql()).toList();
    }
    CopyScanPlanner planner = new CopyScanPlanner(snapshot, selection.splitBy(), encoding, context);
    Database database = new Database(snapshot, planner, new RowVersions(snapshot, planner));
    if (selection.query() == null) {
      addTables(session, new TableFacts(session, families, encoding), database);
    } else {
      List<String> secured =
          TableLocks.secured(session).stream().map(PostgresSource::securityNotice).toList();
      RowSet rows = new RowSet(QUERY, queryAsTable(), null, null, List.of(), secured);
      tables.add(
          new PostgresSourceTable(
              SourceName.of(null, QUERY), rows, List.of(), List.of(), List.of(), false, database));
    }
    snapshot.share(
        !families.isEmpty() && families.stream().allMatch(family -> family.root().isTable()));
    return List.of();
  }

  private String queryAsTable() {
    return "("
        + QUERY_END.matcher(requireNonNull(selection.query())).replaceFirst("")
        + "\n) AS query";
  }

  private void chooseAndLock(PgSession session, ServerEncoding encoding, Set<String> known)
      throws SQLException {
    relations = SourceRelation.list(session, encoding);
    families = TableFamily.choose(relations, selection, defaultSchema(session), location);
    if (selection.patterns().isEmpty()) {
      relations.stream()
          .filter(SourceRelation::isGuestOfExtension)
          .map(table -> Texts.printable(new TableName(table.schema(), "*").toString()))
          .distinct()
          .map(
              "the load leaves out the schema of an extension; --from-table '%s' copies its tables"
                  ::formatted)
          .forEach(notices::add);
    }
    for (TableFamily family : families) {
      SourceRelation root = family.root();
      if (!root.named()) {
        throw new LoadException(
            ErrorCode.VALUE_REFUSED,
            "%s: its name has bytes that are no characters; rename it, or leave it out with --exclude '%s'"
                .formatted(
                    SourceErrors.cannotRead("table " + root.name()),
                    Texts.printable(root.name().toString())));
      }
      requireOnThisServer(family);
      if (root.isTable() && root.granted()) {
        known.add(root.sql());
      } else {
        lockByReading(session, "table " + root.name(), root.sql());
      }
    }
    TableLocks.lock(session, known);
    for (TableFamily family : families) {
      // Only a query locks the tables that hold the rows of compressed chunks.
      if (family.isHypertable()) {
        lockByReading(session, "table " + family.root().name(), family.root().sql());
      }
    }
  }

  private static void requireOnThisServer(TableFamily family) {
    SourceRelation missing =
        family.members().filter(member -> !member.stored()).findFirst().orElse(null);
    if (missing != null) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "%s: it is unlogged, so a standby does not have its rows; read it from the primary, or leave it out with --exclude '%s'"
              .formatted(
                  SourceErrors.cannotRead("table " + missing.name()),
                  Texts.printable(missing.name().toString())));
    }
  }

  private static String defaultSchema(PgSession session) throws SQLException {
    return session.texts("SELECT coalesce(current_schema(), 'public')").get(0);
  }

  /** For what LOCK TABLE does not take: queries, views, and tables granted column by column. */
  private static void lockByReading(PgSession session, String subject, String from)
      throws SQLException {
    try {
      session.execute("SELECT FROM " + from + " LIMIT 0");
    } catch (SQLException e) {
      if (ServerErrors.meansConnectionLost(e) || ServerErrors.is(e, "57014")) {
        throw e;
      }
      throw SourceErrors.of(subject, e);
    }
  }

  private void addTables(PgSession session, TableFacts facts, Database shared) throws SQLException {
    String database = session.texts("SELECT current_database()").get(0);
    String defaultSchema = defaultSchema(session);
    for (TableFamily family : families) {
      SourceRelation root = family.root();
      SourceName name = SourceName.ofTable(database, root.name(), defaultSchema);
      boolean hidesRows = root.hidesRows(session);
      RowSet rows =
          new RowSet(
              name.description(),
              family.from(),
              family.condition(),
              facts.of(family),
              family.decisions(),
              hidesRows ? List.of(securityNotice(root.name().toString())) : List.of());
      shared.planner().expect(rows);
      tables.add(
          new PostgresSourceTable(
              name,
              rows,
              family.childTables(),
              hidesRows ? List.of() : family.versioned(),
              List.of(),
              hidesRows && !takesVisibleRows,
              shared));
    }
  }

  private static String securityNotice(String table) {
    return "row-level security may hide rows of table %s from this user; to read them all, connect as one with BYPASSRLS"
        .formatted(Texts.printable(table));
  }

  @Override
  public List<SourceTable> tables() {
    return List.copyOf(tables);
  }

  @Override
  public List<TableName> unreadViews() {
    return relations.stream()
        .filter(each -> !each.isTable() && !each.isInternal() && each.parents().isEmpty())
        .map(SourceRelation::name)
        .toList();
  }

  @Override
  public Set<SourceName> selectedViews() {
    return IntStream.range(0, families.size())
        .filter(i -> !families.get(i).root().isTable())
        .mapToObj(i -> tables.get(i).name())
        .collect(toSet());
  }

  @Override
  public DatabaseSchema schema(@Nullable String targetSystem) {
    SchemaReader reader = new SchemaReader(settings, selection, relations, families, snapshot);
    return inSnapshot(session -> reader.read(session, defaultSchema(session), targetSystem));
  }

  public List<LoggableTable> loggableTables() {
    return tables.stream().map(LoggableTable::new).toList();
  }

  /** Runs queries in the source's snapshot. */
  public <T> T inSnapshot(PgSession.Work<T> work) {
    return snapshot.call(location.toString(), work);
  }

  @Override
  public List<String> notices() {
    return List.copyOf(notices);
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
