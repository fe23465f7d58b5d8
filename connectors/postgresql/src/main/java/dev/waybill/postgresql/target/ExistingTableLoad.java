package dev.waybill.postgresql.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Mode;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.postgresql.catalog.ColumnRules;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.catalog.Sequences;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.type.PgType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An append or replace: the rows go into the table itself, within the main transaction. */
final class ExistingTableLoad implements TableLoad {
  private static final String TEMPORARY = "pg_temp";

  private final TableRequest request;
  private final PgTable relation;
  private final int jobs;
  private final List<PgType> types = new ArrayList<>();
  private final List<ColumnMapping> mappings = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private final @Nullable Replacement replacement;
  private final Sequences sequences;

  /** Whether the rows wait in a temporary table, and enter by one INSERT. */
  private final boolean inserts;

  /**
   * @param all the load's existing tables
   */
  ExistingTableLoad(
      PgSession session,
      TableRequest request,
      PgTable relation,
      Collection<PgTable> all,
      LoadContext context)
      throws SQLException {
    this.request = request;
    this.relation = relation;
    this.jobs = context.jobs();
    for (Column column : request.columns()) {
      PgTable.Attribute attribute = relation.column(column.name());
      types.add(attribute.type());
      mappings.add(TableLoad.mapping(column, attribute.typeName(), attribute.type()));
    }
    replacement =
        request.mode() == Mode.REPLACE
            ? Replacement.plan(session, request, relation, all, context.loadId())
            : null;
    sequences = Sequences.plan(session, relation, request.columns());
    // COPY ignores rules, refuses policies and most views, and here is several statements.
    inserts =
        relation.has(Trait.VIEW, Trait.POLICIES, Trait.RULES)
            || (relation.has(Trait.SELF_REFERENCE)
                && session.isTrue("has_database_privilege(current_database(), 'TEMP')"));
    notices.addAll(sequences.notices());
    if (replacement != null) {
      notices.addAll(replacement.notices());
    }
    if (inserts && context.keepsRawText()) {
      notices.add(
          "this table takes its rows in one INSERT, so a row that breaks one of its constraints or policies stops the load");
    }
  }

  @Override
  public TablePlan plan() {
    List<String> statements = replacement == null ? List.of() : List.of(replacement.statement());
    return new TablePlan(request, List.copyOf(mappings), statements, List.copyOf(notices));
  }

  @Override
  public @Nullable Replacement replacement() {
    return replacement;
  }

  @Override
  public CopyStage stage(LoadSessions lanes, StageNames stages) {
    SharedSession main = lanes.main();
    String action = CopyDestination.cannotLoad(request.name());
    if (replacement != null) {
      main.call(action, replacement::run);
    }
    String temporaryName = stages.nextTemporaryName();
    String temporary = Sql.name(TEMPORARY, temporaryName);
    if (inserts || request.inspected()) {
      main.execute(
          action,
          mappings.stream()
              .map(column -> Sql.name(column.name()) + " " + column.typeName())
              .collect(joining(", ", "CREATE TABLE " + temporary + " (", ") ON COMMIT DROP")));
    }
    RowFormat format = format();
    CopyDestination table =
        inserts
            ? new CopyDestination(
                TEMPORARY,
                temporaryName,
                request.name(),
                format,
                CopyDestination.Triggers.NONE,
                null)
            : new CopyDestination(
                relation.schema(),
                relation.name(),
                request.name(),
                format,
                triggers(),
                request.inspected() ? temporary : null);
    return new OrderedStage(table, main, temporary);
  }

  @Override
  public RowFormat format() {
    return new RowFormat(mappings, types);
  }

  @Override
  public String createStage(PgSession session, String name) throws SQLException {
    return "CREATE TABLE %s (%s)"
        .formatted(
            name, StageColumns.of(session, request, relation, ColumnRules.of(session, relation)));
  }

  @Override
  public CopyStage filled(CopyDestination table, LoadSessions lanes, Consumer<String> notice) {
    return new OrderedStage(table, lanes.main(), table.sql());
  }

  private CopyDestination.Triggers triggers() {
    if (relation.has(Trait.TALKING_TRIGGERS)) {
      return CopyDestination.Triggers.TALKING;
    }
    return relation.has(Trait.BEFORE_TRIGGERS, Trait.FOREIGN)
        ? CopyDestination.Triggers.QUIET
        : CopyDestination.Triggers.NONE;
  }

  /** One writer reads while the other sends, and rows reach the server in the reader's order. */
  private final class OrderedStage extends CopyStage {
    private final SharedSession main;
    private final ReentrantLock reading = new ReentrantLock();

    OrderedStage(CopyDestination table, SharedSession main, String inspected) {
      super(table, main, inspected);
      this.main = main;
    }

    @Override
    public int maxWriters() {
      return inserts ? 1 : Math.min(2, jobs);
    }

    @Override
    public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
      try {
        boolean more = true;
        while (more) {
          more = copyNext(batches, account);
        }
      } catch (RuntimeException e) {
        main.abandon(e);
        throw e;
      }
      main.flush(table);
      if (inserts) {
        insert(account);
      }
      requireNoneDiverted(table.dropped());
      return OldReceipt.of(writer, table.claim());
    }

    private boolean copyNext(BatchReader batches, WriteAccount account) {
      reading.lock();
      try {
        Batch batch = nextRows(batches);
        if (batch != null) {
          main.copy(table, batch, account, reading::unlock);
        }
        return batch != null;
      } finally {
        if (reading.isHeldByCurrentThread()) {
          reading.unlock();
        }
      }
    }

    @Override
    long deliver() {
      if (replacement != null) {
        main.call(table.action(), replacement::run);
      }
      long inserted = insertAll();
      requireNoneDiverted(table.stored() - inserted);
      return inserted;
    }

    private void requireNoneDiverted(long dropped) {
      if (replacement != null) {
        replacement.requireNoneDiverted(dropped);
      }
    }

    @Override
    public long rowsRemoved() {
      return replacement == null ? 0 : replacement.removed();
    }

    private long insertAll() {
      return main.execute(
          table.action(),
          "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT * FROM %s"
              .formatted(relation.sql(), Sql.names(table.format().columns()), table.sql()));
    }

    private void insert(WriteAccount account) {
      long inserted = insertAll();
      if (inserted < table.stored()) {
        table.drop(table.stored() - inserted, account);
      }
    }

    @Override
    void publish(PgSession session) throws SQLException {
      sequences.advance(session);
    }
  }
}
