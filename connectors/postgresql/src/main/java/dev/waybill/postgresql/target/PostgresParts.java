package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.BatchStage;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.KeptStage;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's kept parts. Each is a transaction that copies its rows and adds its note. */
final class PostgresParts implements KeptParts {
  private static final int HEADING = -1;

  private final TableName name;
  private final KeptTables tables;
  private final Supplier<LoadSessions> lanes;
  private final Supplier<TableLoad> load;
  private final String action;

  /** The schema of the stage and the notes, once they exist. */
  private @Nullable String place;

  /** Tells these notes from later ones of the same name. */
  private String notesOid = "0";

  /**
   * Claims the parts. The main lane holds the claim, which therefore ends with the process.
   *
   * @param lanes gives the present attempt's connections
   * @param load gives the table's latest plan
   */
  PostgresParts(
      TableName name, KeptTables tables, Supplier<LoadSessions> lanes, Supplier<TableLoad> load) {
    this.name = name;
    this.tables = tables;
    this.lanes = lanes;
    this.load = load;
    action = "cannot keep the parts of table " + Texts.quote(name.toString());
    lanes
        .get()
        .read(
            action,
            session -> {
              claim(session);
              place = tables.find(session);
              if (place != null) {
                // A dead load's last COMMIT may still be on its way.
                session.execute(
                    "SAVEPOINT waybill_parts; LOCK TABLE %s IN SHARE MODE; ROLLBACK TO waybill_parts"
                        .formatted(notes()));
                notesOid = notesOid(session);
              }
              return true;
            });
  }

  private void claim(PgSession session) throws SQLException {
    try {
      session.claim(List.of(tables.key()));
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "55P03")) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another load into table %s is running, and holds its kept parts; wait until that ends"
              .formatted(Texts.quote(name.toString())),
          e);
    }
  }

  private List<String> notesOf(int part) {
    return lanes
        .get()
        .read(
            action,
            session -> session.texts("SELECT note FROM " + notes() + " WHERE part = " + part));
  }

  private String notes() {
    return Sql.name(requireNonNull(place), tables.notesName());
  }

  private String notesOid(PgSession session) throws SQLException {
    return session
        .texts("SELECT coalesce(to_regclass(%s)::oid, 0)".formatted(Sql.literal(notes())))
        .get(0);
  }

  @Override
  public @Nullable String heading() {
    // A crash of the server empties unlogged tables.
    return place == null ? null : notesOf(HEADING).stream().findFirst().orElse(null);
  }

  @Override
  public Set<Integer> finished() {
    if (place == null) {
      return Set.of();
    }
    String parts = "SELECT part FROM " + notes() + " WHERE part >= 0";
    return Set.copyOf(
        lanes.get().read(action, session -> session.query(parts, row -> row.getInt(1))));
  }

  @Override
  public String note(int part) {
    return notesOf(part).get(0);
  }

  @Override
  public void start(TablePlan plan, String heading) {
    lanes.get().store(action, session -> start(session, plan, heading));
  }

  private long start(PgSession session, TablePlan plan, String heading) throws SQLException {
    tables.drop(session);
    place = tables.makeRoom(session);
    String stage = Sql.name(place, tables.stageName());
    session.execute(load.get().createStage(session, stage));
    session.execute(
        "CREATE TABLE %s (part integer PRIMARY KEY, note text NOT NULL)".formatted(notes()));
    if (new Publications(session).ofNewTablesIn(place) != null) {
      session.execute(
          "ALTER TABLE %s SET UNLOGGED; ALTER TABLE %s SET UNLOGGED".formatted(stage, notes()));
    }
    // A new table's stage becomes the table, and has the privileges that it will have.
    String table =
        plan.request().existing() == null ? stage : Sql.name(tables.schema(), name.name());
    if (plan.request().existing() != null) {
      Grants.shareWithReaders(session, stage, table);
    }
    Grants.shareWithReaders(session, notes(), table);
    notesOid = notesOid(session);
    return addNote(session, HEADING, heading);
  }

  private long addNote(PgSession session, int part, String note) throws SQLException {
    return session.execute(
        "INSERT INTO %s VALUES (%s, %s) ON CONFLICT DO NOTHING"
            .formatted(notes(), part, Sql.literal(note)));
  }

  /** The claim lapses between transactions, and another load may then have started anew. */
  private void requireOurs(PgSession session, String lockMode) throws SQLException {
    if (notesOid(session).equals(notesOid)) {
      session.execute("LOCK TABLE %s IN %s MODE".formatted(notes(), lockMode));
    }
    if (!notesOid(session).equals(notesOid)) {
      throw takenOver();
    }
  }

  private LoadException takenOver() {
    return new LoadException(
        ErrorCode.CONFLICT, action + ": another load has taken them over; run this one again");
  }

  @Override
  public int maxOpen() {
    LoadSessions all = lanes.get();
    all.start();
    return all.first().equals(all.main()) ? 1 : all.main().context().jobs();
  }

  private CopyDestination copyTable() {
    return new CopyDestination(
        requireNonNull(place),
        tables.stageName(),
        name,
        load.get().format(),
        CopyDestination.Triggers.NONE,
        null);
  }

  @Override
  public Part open(TablePlan plan, int part) {
    LoadSessions all = lanes.get();
    all.start();
    SharedSession lane = all.take();
    OpenPart open = new OpenPart(part, all, lane);
    try {
      lane.call(
          action,
          session -> {
            requireOurs(session, "ROW EXCLUSIVE");
            return true;
          });
    } catch (RuntimeException e) {
      open.close();
      throw e;
    }
    return open;
  }

  @Override
  public KeptStage stage(OldTransaction transaction, TablePlan plan) {
    PostgresTransaction own = (PostgresTransaction) transaction;
    CopyDestination table = copyTable();
    own.lanes()
        .main()
        .call(
            action,
            session -> {
              requireOurs(session, "EXCLUSIVE");
              table.countStored(session);
              return true;
            });
    Whole whole = new Whole(table, own.lanes());
    own.add(whole);
    return whole;
  }

  private final class OpenPart implements Part, BatchStage {
    private final int number;
    private final LoadSessions all;
    private final SharedSession lane;
    private final CopyDestination table = copyTable();
    private boolean kept;

    OpenPart(int number, LoadSessions all, SharedSession lane) {
      this.all = all;
      this.number = number;
      this.lane = lane;
    }

    @Override
    public int maxWriters() {
      return 1;
    }

    @Override
    public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
      return CopyStage.copyOn(table, lane, writer, batches, account);
    }

    @Override
    public long seal(List<OldReceipt> receipts) {
      return table.stored();
    }

    @Override
    public void keep(String note) {
      lane.call(
          action,
          session -> {
            if (addNote(session, number, note) == 0) {
              throw takenOver();
            }
            session.commitAndChain();
            return true;
          });
      kept = true;
    }

    @Override
    public void close() {
      if (!kept) {
        lane.close();
      }
      all.giveBack(lane);
    }
  }

  /** Publishes as the table's usual stage does, and drops what was kept in the same commit. */
  private final class Whole extends CopyStage implements KeptStage {
    private final List<String> notices = new ArrayList<>();
    private final CopyStage usual;

    Whole(CopyDestination table, LoadSessions lanes) {
      super(table, lanes.main(), table.sql());
      usual = load.get().filled(table, lanes, notices::add);
    }

    @Override
    public List<String> notices() {
      return notices;
    }

    @Override
    public int maxWriters() {
      return 0;
    }

    @Override
    public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
      throw new UnsupportedOperationException("the parts have all the rows");
    }

    @Override
    public long deliver() {
      return usual.deliver();
    }

    @Override
    public long rowsRemoved() {
      return usual.rowsRemoved();
    }

    @Override
    public MergeCounts merge() {
      return ((MergingStage) usual).merge();
    }

    @Override
    void publish(PgSession session) throws SQLException {
      usual.publish(session);
      tables.drop(session);
    }
  }
}
