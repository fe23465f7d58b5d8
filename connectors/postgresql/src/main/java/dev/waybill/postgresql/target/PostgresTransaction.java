package dev.waybill.postgresql.target;

import static dev.waybill.postgresql.stage.LoadSessions.CANNOT_START;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.ForeignKey;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.migrate.HiddenTables;
import dev.waybill.postgresql.migrate.PostgresSchemaBuilder;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;
import dev.waybill.postgresql.stage.StageRegistry;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One load: a transaction on the main session, which publishes every table or none. */
final class PostgresTransaction implements DatabaseTransaction {
  private static final String CANNOT_COMMIT = "cannot commit the load";

  private static final String FOREIGN_KEYS =
      """
      SELECT conrelid, confrelid,
        CASE WHEN condeferrable THEN format('%%s.%%I', connamespace::regnamespace, conname) END
      FROM pg_constraint
      WHERE contype = 'f' AND conrelid <> confrelid AND conrelid IN (%1$s) AND confrelid IN (%1$s)
      ORDER BY oid""";

  private final LoadSessions sessions;
  private final SharedSession main;
  private final PlannedTables planned;
  private final StageRegistry stages = new StageRegistry();

  /** Null unless the load is a migration. */
  private final @Nullable PostgresSchemaBuilder builder;

  /** Null unless it is one that makes its tables. */
  private final @Nullable HiddenTables hidden;

  private final DeferredKeys deferred = new DeferredKeys();
  private boolean hasCircle;
  private @Nullable TransactionId pending;

  PostgresTransaction(LoadSessions sessions, PlannedTables planned, @Nullable HiddenTables hidden) {
    builder = hidden == null ? null : new PostgresSchemaBuilder(sessions, hidden);
    this.hidden = hidden != null && hidden.migration().creates() ? hidden : null;
    this.sessions = sessions;
    this.planned = planned;
    main = sessions.main();
  }

  @Override
  public void start() {
    sessions.start();
    List<String> labels = planned.newLabels();
    if (!labels.isEmpty()) {
      sessions.store(
          "cannot add a label to an enum", session -> session.execute(String.join("; ", labels)));
    }
    if (hidden != null) {
      hidden.open(sessions);
    }
    main.execute(
        CANNOT_START,
        stages.lock() + "; " + TruncatedTable.buildInParallel(sessions.context().jobs()));
  }

  /** With foreign keys the order of the tables decides the outcome, so it must not be chance. */
  @Override
  public int maxTables() {
    return planned.haveForeignKeys() ? 1 : sessions.context().jobs();
  }

  @Override
  public NewSqlTable newTable(TablePlan plan) {
    TableName name = plan.request().name();
    return builder == null
        ? planned.created(name).in(sessions, stages)
        : planned.migrated(name).in(sessions, stages, builder);
  }

  @Override
  public ExistingSqlTable existingTable(TablePlan plan) {
    return planned.existing(plan.request().name()).in(sessions, stages);
  }

  @Override
  public List<ForeignKey> foreignKeys(List<TableName> tables) {
    Map<Long, TableName> byOid = new HashMap<>();
    tables.forEach(name -> byOid.put(planned.existing(name).table().oid(), name));
    return KitSession.on(main, CANNOT_START)
        .query(
            FOREIGN_KEYS.formatted(
                byOid.keySet().stream().map(oid -> oid + "::oid").collect(joining(", "))),
            row ->
                new ForeignKey(
                    requireNonNull(byOid.get(row.getLong(1))),
                    requireNonNull(byOid.get(row.getLong(2))),
                    row.getString(3)));
  }

  @Override
  public void defer(ForeignKey key) {
    main.executeLater(CANNOT_START, "SET CONSTRAINTS " + key.deferrable() + " DEFERRED");
  }

  @Override
  public void breakCircles(List<ForeignKey> keys, List<TableName> tables) {
    hasCircle = true;
    if (DatabaseTransaction.triesOrderFirst(sessions.context())) {
      return;
    }
    for (ForeignKey key : keys) {
      long child = planned.existing(key.child()).table().oid();
      long parent = planned.existing(key.parent()).table().oid();
      if (!main.call(CANNOT_START, session -> deferred.defer(session, child, parent))
          && !sessions.context().keepsRawText()) {
        throw new LoadException(
            ErrorCode.CONSTRAINT_VIOLATED,
            "a row was refused, and tables %s and %s refer to each other; to fill both, load as the owner of %1$s or make its foreign key DEFERRABLE"
                .formatted(key.child(), key.parent()));
      }
    }
  }

  @Override
  public Map<TableName, Long> emptyTogether(
      List<TableName> childrenFirst, ToLongFunction<TableName> deleteAll) {
    List<TableEmptier> emptiers =
        childrenFirst.stream().map(name -> planned.existing(name).emptier()).toList();
    return main.call(
        CANNOT_START, session -> TableEmptier.runTogether(session, emptiers, hasCircle));
  }

  @Override
  public SchemaBuilder schemaBuilder() {
    return requireNonNull(builder);
  }

  @Override
  public boolean mayHaveKeptSplits() {
    return main.call(CANNOT_START, KeptNames::any);
  }

  @Override
  public void execute(String statement) {
    main.run(
        "cannot run it",
        session -> {
          try {
            session.spoil();
            session.execute(statement);
          } catch (SQLException e) {
            boolean wrongSql =
                ServerErrors.is(e, "42", "3F", "0A", "2B", "25001") && !ServerErrors.is(e, "42501");
            if (!wrongSql && !ServerErrors.meansBadData(e)) {
              throw e;
            }
            throw new LoadException(
                wrongSql ? ErrorCode.INVALID_SQL : ServerErrors.of("", e).code(),
                ServerErrors.text(e),
                e);
          }
        });
  }

  /** Deferred constraints come first, as a sequence that was advanced does not roll back. */
  @Override
  public void beforeCommit() {
    sessions.shareAll(CANNOT_COMMIT);
    main.executeLater(CANNOT_COMMIT, "SET CONSTRAINTS ALL IMMEDIATE");
    deferred.restoration().forEach(statement -> main.executeLater(CANNOT_COMMIT, statement));
  }

  @Override
  public void prepareCommit() {
    main.run(CANNOT_COMMIT, stages::dropSchema);
    if (hidden != null) {
      main.run(CANNOT_COMMIT, hidden::dropSchemas);
    }
    pending = main.call(CANNOT_COMMIT, TransactionId::of);
    main.ignoreCancellation();
  }

  @Override
  public void commit() {
    main.call(CANNOT_COMMIT, PgSession::commit);
  }

  /** Even an error is no proof: a server that crashes may have written the commit first. */
  @Override
  public CommitOutcome outcomeOf(LoadException failure) {
    sessions.close();
    return requireNonNull(pending)
        .outcome(sessions::connect, sessions.context().cancellation(), failure);
  }

  @Override
  public String unknownOutcome(LoadException failure) {
    return "the connection to PostgreSQL was lost during the commit, so either all rows were loaded or none; look at the table, or run SELECT pg_xact_status('%s'), before loading again"
        .formatted(requireNonNull(pending).id());
  }

  @Override
  public void rollBack() {
    if (builder != null) {
      builder.close();
    }
    sessions.close();
  }

  @Override
  public void close(CommitOutcome outcome) {
    sessions.close();
    if (outcome == CommitOutcome.NOT_COMMITTED && (stages.any() || hidden != null)) {
      try (PgSession session = sessions.connect()) {
        stages.discard(session);
        if (hidden != null) {
          hidden.discard(session);
        }
      } catch (SQLException | LoadException ignored) {
        // The next load sweeps them.
      }
    }
  }
}
