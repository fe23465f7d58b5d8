package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.RowScreen;
import dev.waybill.postgresql.stage.CopyStage;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables that keep one table's splits. An advisory lock of the main session is the claim, which
 * therefore ends with the process.
 */
final class PostgresKeptTables implements KeptTables {
  private final TableName table;
  private final KeptNames names;
  private final Supplier<LoadSessions> sessions;
  private final PlannedTables planned;
  private final String action;

  /** The schema of the stage and the notes; null while they do not exist. */
  private volatile @Nullable String place;

  /** Tells these notes from later ones of the same name. */
  private String notesOid = "0";

  /** The plan for which {@link #screen} was made. */
  private @Nullable PgTablePlan screened;

  private @Nullable RowScreen screen;

  /**
   * @param sessions gives those of the present attempt
   */
  PostgresKeptTables(
      TableName table,
      @Nullable PgTable existing,
      Supplier<LoadSessions> sessions,
      PlannedTables planned) {
    this.table = table;
    this.sessions = sessions;
    this.planned = planned;
    action = "cannot keep the parts of table " + Texts.quote(table.toString());
    names = sessions.get().read(action, session -> KeptNames.of(session, table, existing));
    place =
        sessions
            .get()
            .read(action, session -> Optional.ofNullable(names.find(session)))
            .orElse(null);
  }

  @Override
  public void claim() {
    sessions
        .get()
        .read(
            action,
            session -> {
              lock(session);
              place = names.find(session);
              if (place != null) {
                // A dead load's last COMMIT may still be on its way.
                session.execute(
                    "SAVEPOINT waybill_parts; LOCK TABLE %s IN SHARE MODE; ROLLBACK TO waybill_parts"
                        .formatted(notesTable()));
                notesOid = notesOid(session);
              }
              return true;
            });
  }

  private void lock(PgSession session) throws SQLException {
    try {
      sessions.get().claim(session, List.of(names.key()));
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "55P03")) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another load into table %s is running, and holds its kept parts; wait until that ends"
              .formatted(Texts.quote(table.toString())),
          e);
    }
  }

  @Override
  public boolean isAbandoned() {
    return sessions
        .get()
        .main()
        .call(
            action,
            session ->
                session.isTrue("pg_try_advisory_xact_lock(" + names.key() + ")")
                    && names.find(session) != null);
  }

  @Override
  public SqlSession reader() {
    return KitSession.reading(sessions.get(), action);
  }

  @Override
  public SqlSession writer() {
    return KitSession.on(sessions.get().main(), action);
  }

  @Override
  public @Nullable Notes notes() {
    return place == null ? null : new Notes(notesTable(), null);
  }

  private String notesTable() {
    return Sql.name(requireNonNull(place), names.notesName());
  }

  private String stageTable() {
    return Sql.name(requireNonNull(place), names.stageName());
  }

  private String notesOid(PgSession session) throws SQLException {
    return session
        .texts("SELECT coalesce(to_regclass(%s)::oid, 0)".formatted(Sql.literal(notesTable())))
        .get(0);
  }

  /** The claim lapses between transactions, and another load may then have started anew. */
  private void requireOurs(PgSession session, String lockMode) throws SQLException {
    if (notesOid(session).equals(notesOid)) {
      session.execute("LOCK TABLE %s IN %s MODE".formatted(notesTable(), lockMode));
    }
    if (!notesOid(session).equals(notesOid)) {
      throw KeptTables.takenOver(table);
    }
  }

  @Override
  public void store(Consumer<SqlSession> work) {
    SqlSession main = writer();
    sessions
        .get()
        .store(
            action,
            session -> {
              place = names.find(session);
              work.accept(main);
            });
  }

  @Override
  public void create(SqlSession main, TablePlan plan) {
    sessions.get().main().run(action, this::create);
  }

  private void create(PgSession session) throws SQLException {
    String schema = names.makeRoom(session);
    place = schema;
    String readLike = planned.get(table).createKeptStage(session, stageTable());
    session.execute(
        "CREATE TABLE %s (part integer PRIMARY KEY, note text NOT NULL)".formatted(notesTable()));
    if (new Publications(session).ofNewTablesIn(schema) != null) {
      session.execute(
          "ALTER TABLE %s SET UNLOGGED; ALTER TABLE %s SET UNLOGGED"
              .formatted(stageTable(), notesTable()));
    }
    Grants.shareWithReaders(session, notesTable(), readLike);
    notesOid = notesOid(session);
  }

  @Override
  public void drop(SqlSession main) {
    sessions.get().main().run(action, names::drop);
  }

  @Override
  public int maxWriters() {
    return KeptSplitWriter.mostAtOnce(sessions.get());
  }

  @Override
  public SplitWriter open(TablePlan plan, int split, NoteWriter notes) {
    LoadSessions all = sessions.get();
    all.start();
    CopyDestination destination = destination(screen(all));
    KeptSplitWriter writer = new KeptSplitWriter(destination, split, all, notes, action);
    try {
      writer.session().run(action, session -> requireOurs(session, "ROW EXCLUSIVE"));
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
    return writer;
  }

  private synchronized @Nullable RowScreen screen(LoadSessions all) {
    PgTablePlan plan = planned.get(table);
    if (!plan.equals(screened)) {
      all.main().run(action, session -> screen = plan.keptScreen(session, stageTable()));
      screened = plan;
    }
    return screen;
  }

  private CopyDestination destination(@Nullable RowScreen through) {
    return CopyDestination.stage(
        requireNonNull(place), names.stageName(), table, planned.get(table).format(), through);
  }

  @Override
  public StageTable stage(TablePlan plan) {
    LoadSessions all = sessions.get();
    all.main().run(action, session -> requireOurs(session, "EXCLUSIVE"));
    return new CopyStage.Filled(stageTable(), destination(null), all);
  }
}
