package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.Shortcuts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.TypeKind;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.catalog.Sequences;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.RowScreen;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.encode.UuidEncoder;
import dev.waybill.postgresql.stage.CopyStage;
import dev.waybill.postgresql.stage.LoadSessions;
import dev.waybill.postgresql.stage.ScreenRules;
import dev.waybill.postgresql.stage.StageColumns;
import dev.waybill.postgresql.stage.StageRegistry;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table that is there. Rows that are only added go straight into it, within the main transaction,
 * unless COPY cannot take them there. Rows that update others fill a stage first.
 */
final class ExistingTablePlan implements PgTablePlan {
  private final TableWork work;
  private final ColumnChanges changes;
  private final PgTable table;
  private final Collection<PgTable> loaded;
  private final boolean setsAside;
  private final List<PgType> types = new ArrayList<>();
  private final @Nullable TableEmptier emptier;
  private final Sequences sequences;
  private final TablePlan plan;

  /** Whether added rows wait in a temporary table, and enter by one INSERT. */
  private final boolean inserts;

  /** Null unless the rows update others. */
  private final @Nullable StageColumns merged;

  /**
   * @param loaded the load's existing tables
   */
  ExistingTablePlan(
      PgSession session,
      TableRequest request,
      TableWork work,
      PgTable before,
      Collection<PgTable> loaded,
      LoadContext context)
      throws SQLException {
    this.work = work;
    this.loaded = loaded;
    setsAside = context.keepsRawText();
    changes = new ColumnChanges(session, request, before, context.loadId());
    table = changes.table();
    List<ColumnMapping> mappings = new ArrayList<>();
    for (Column column : request.columns()) {
      PgTable.Attribute attribute = table.column(column.name());
      types.add(attribute.type());
      mappings.add(PgTablePlan.mapping(column, attribute.typeName(), attribute.type()));
    }
    // Bad rows are expected with rejects, and checksums are taken of the values as they travel.
    if (!setsAside && !request.inspected() && Shortcuts.of(context).allow(UuidEncoder.FROM_TEXT)) {
      leaveUuidsAsText(mappings);
    }
    emptier =
        work.makesRoom()
            ? TableEmptier.plan(
                session,
                request.name(),
                work.mayTruncate(),
                table,
                work.deletesAll() ? loaded : List.of(),
                context.loadId())
            : null;
    sequences = Sequences.plan(session, table, request.columns());
    // COPY ignores rules, refuses policies and most views, and here is several statements.
    inserts =
        !work.updatesRows()
            && (table.has(Trait.VIEW, Trait.POLICIES, Trait.RULES)
                || (table.has(Trait.SELF_REFERENCE)
                    && session.isTrue("has_database_privilege(current_database(), 'TEMP')")));
    plan = new TablePlan(request, List.copyOf(mappings), statements(), notices());
    merged = work.updatesRows() ? StageColumns.of(session, table, plan) : null;
    if (merged != null) {
      PostgresMerge.requirePossible(session, request.name(), merged, work.lookupKey());
    }
  }

  /** Has text for a UUID column delivered as it is, if binary COPY will pack it. */
  private void leaveUuidsAsText(List<ColumnMapping> mappings) {
    if (new RowFormat(mappings, types).isBinary()) {
      mappings.replaceAll(
          column ->
              column.sourceType().kind() == TypeKind.VARCHAR
                      && column.delivered().kind() == TypeKind.UUID
                  ? new ColumnMapping(
                      column.name(),
                      column.sourceType(),
                      column.typeName(),
                      column.sourceType(),
                      column.fidelity())
                  : column);
    }
  }

  private List<String> statements() {
    List<String> statements = new ArrayList<>(changes.statements());
    if (work.deletesAll()) {
      statements.add(emptier().statement());
    }
    return List.copyOf(statements);
  }

  private List<String> notices() {
    List<String> notices = new ArrayList<>(sequences.notices());
    if (emptier != null) {
      notices.addAll(emptier.notices());
    }
    if (inserts && setsAside) {
      notices.add(
          "this table takes its rows in one INSERT, so a row that breaks one of its constraints or policies stops the load");
    }
    return List.copyOf(notices);
  }

  @Override
  public TablePlan plan() {
    return plan;
  }

  PgTable table() {
    return table;
  }

  /** For a table whose old rows are to go. */
  TableEmptier emptier() {
    return requireNonNull(emptier);
  }

  @Override
  public RowFormat format() {
    List<PgType> staged = new ArrayList<>(types);
    if (merged != null && merged.marksAbsent()) {
      staged.add(PgType.of(PgType.Family.TEXT));
    }
    return new RowFormat(plan.stagedColumns(), staged);
  }

  private StageColumns stageColumns(PgSession session) throws SQLException {
    return merged != null ? merged : StageColumns.of(session, table, plan);
  }

  private @Nullable ScreenRules screenRules(PgSession session, boolean parentsLoaded)
      throws SQLException {
    return setsAside
        ? ScreenRules.find(session, stageColumns(session), work, loaded, parentsLoaded)
        : null;
  }

  @Override
  public String createKeptStage(PgSession session, String name) throws SQLException {
    session.execute(
        "CREATE TABLE %s (%s)".formatted(name, stageColumns(session).definitions(session)));
    Grants.shareWithReaders(session, name, table.sql());
    ScreenRules rules = screenRules(session, /* parentsLoaded= */ false);
    if (rules != null) {
      rules.index(session, name);
    }
    return table.sql();
  }

  @Override
  public @Nullable RowScreen keptScreen(PgSession session, String stage) throws SQLException {
    ScreenRules rules = screenRules(session, /* parentsLoaded= */ false);
    return rules == null ? null : rules.screen(session, stage);
  }

  /** The table within one attempt's transaction. */
  ExistingSqlTable in(LoadSessions sessions, StageRegistry stages) {
    return new Written(sessions, stages);
  }

  private final class Written extends PostgresTable implements ExistingSqlTable {
    Written(LoadSessions sessions, StageRegistry stages) {
      super(sessions, stages, plan.request().name(), table.sql());
    }

    @Override
    public String ownRows() {
      return table.ownRows();
    }

    @Override
    public void alter(List<ColumnChange> all) {
      sessions.main().run(action(), changes::run);
    }

    @Override
    public long deleteAll() {
      return sessions.main().call(action(), emptier()::run);
    }

    @Override
    public long deleteWhere(String condition) {
      return sessions.main().call(action(), session -> emptier().run(session, condition));
    }

    @Override
    public @Nullable StageTable writeDirectly(Runnable makeRoom) {
      if (inserts) {
        return null;
      }
      makeRoom.run();
      String mirror =
          plan.request().inspected() ? Sql.temporary(createTemporary(plainColumns())) : null;
      TruncatedTable truncated =
          work.mayTruncate()
              ? TruncatedTable.ifPlain(sessions.main(), action(), table, sessions.context())
              : null;
      boolean frozen = truncated != null && truncated.freezes();
      return new CopyStage.Ordered(
          requireNonNullElse(mirror, name()),
          CopyDestination.table(
              table.schema(), table.name(), shown, format(), triggers(), frozen, mirror),
          sessions,
          truncated != null ? truncated : this::requireNoneDiverted);
    }

    private CopyDestination.Triggers triggers() {
      if (table.has(Trait.TALKING_TRIGGERS)) {
        return CopyDestination.Triggers.TALKING;
      }
      return table.has(Trait.BEFORE_TRIGGERS, Trait.FOREIGN)
          ? CopyDestination.Triggers.QUIET
          : CopyDestination.Triggers.NONE;
    }

    @Override
    public StageTable createStage() {
      if (merged == null) {
        return temporaryStage(createTemporary(plainColumns()), null);
      }
      SharedSession main = sessions.main();
      String definitions = main.call(action(), merged::definitions);
      ScreenRules rules =
          main.call(
                  action(),
                  session -> Optional.ofNullable(screenRules(session, /* parentsLoaded= */ true)))
              .orElse(null);
      // A screen must see what this load has written into other tables.
      if (rules == null && main.call(action(), this::mayShareStage)) {
        return sharedStage(definitions);
      }
      String name = createTemporary(definitions);
      if (rules == null) {
        return temporaryStage(name, null);
      }
      main.run(action(), session -> rules.index(session, Sql.temporary(name)));
      return temporaryStage(
          name, main.call(action(), session -> rules.screen(session, Sql.temporary(name))));
    }

    /** Other connections cannot see a temporary table. */
    private boolean mayShareStage(PgSession session) throws SQLException {
      return table.isTrue(
          session,
          "has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = table_id), 'CREATE') AND (%s OR NOT has_database_privilege(current_database(), 'TEMP'))"
              .formatted(sessions.context().jobs() > 1));
    }

    private StageTable sharedStage(String definitions) {
      String name = stages.nextName();
      String stage = Sql.name(table.schema(), name);
      return new CopyStage.Parallel(
          stage,
          CopyDestination.stage(table.schema(), name, shown, format(), null),
          sessions,
          session -> {
            session.execute("CREATE UNLOGGED TABLE %s (%s)".formatted(stage, definitions));
            Grants.shareWithReaders(session, stage, table.sql());
          },
          /* readsEarly= */ true);
    }

    private StageTable temporaryStage(String name, @Nullable RowScreen screen) {
      return new CopyStage.Ordered(
          Sql.temporary(name),
          CopyDestination.stage(Sql.TEMPORARY, name, shown, format(), screen),
          sessions,
          dropped -> {});
    }

    private String plainColumns() {
      return plan.columns().stream()
          .map(column -> Sql.name(column.name()) + " " + column.typeName())
          .collect(joining(", "));
    }

    private String createTemporary(String definitions) {
      String name = stages.nextTemporaryName();
      session()
          .execute(
              "CREATE TABLE %s (%s) ON COMMIT DROP".formatted(Sql.temporary(name), definitions));
      return name;
    }

    @Override
    public long insert(String columns, String query, long rows) {
      long inserted =
          session()
              .execute(
                  "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE %s"
                      .formatted(name(), columns, query));
      requireNoneDiverted(rows - inserted);
      return inserted;
    }

    private void requireNoneDiverted(long dropped) {
      if (emptier != null) {
        emptier.requireNoneDiverted(dropped);
      }
    }

    @Override
    public MergeDialect mergeDialect() {
      return new PostgresMerge(session(), shown, requireNonNull(merged), work.lookupKey());
    }

    @Override
    public void finish() {
      if (!sequences.isEmpty()) {
        sessions.main().run(action(), sequences::advance);
      }
    }
  }

  List<String> newLabels() {
    return changes.newLabels();
  }
}
