package dev.waybill.motherduck;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.KeptParts;
import dev.waybill.api.legacy.KeptStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.target.TablePlan;
import dev.waybill.duckdb.DuckDbCatalog;
import dev.waybill.duckdb.DuckDbKeptParts;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One table's kept parts in the service. A part is uploaded like any table's rows, and a short
 * transaction then adds it to the others.
 */
final class MotherDuckParts implements KeptParts {
  private final Database database;
  private final ServiceConnection service;
  private final LoadContext context;
  private final Lease lease;
  private final TableName table;
  private final DuckDbKeptParts kept;
  private @Nullable String heading;

  /** Claims the parts, for as long as the lease lasts. */
  MotherDuckParts(Database database, TableName table, Lease lease, LoadContext context) {
    this.database = database;
    this.table = table;
    this.lease = lease;
    this.context = context;
    service = database.service();
    kept = sql(database, table);
    alone(
        () -> {
          if (Lease.isHeld(database, claim(table))) {
            throw new LoadException(
                ErrorCode.TARGET_LOCKED,
                "another load into table %s holds its kept parts; wait until it ends, or for %s minutes if it was killed"
                    .formatted(table, Lease.HOLD_MINUTES));
          }
          lease.hold(claim(table));
        });
    heading = kept.heading(service);
  }

  private static DuckDbKeptParts sql(Database database, TableName table) {
    return new DuckDbKeptParts(
        database.catalog(), database.contents(), table, DuckDbKeptParts.Delivery.COPY);
  }

  private static String claim(TableName table) {
    return "parts " + DuckDbCatalog.key(table);
  }

  /** Has a transaction drop a table's parts, unless a running load holds them. */
  static void discard(Database database, TableName table, MotherDuckTransaction transaction) {
    DuckDbKeptParts kept = sql(database, table);
    if (kept.heading(database.service()) != null && !Lease.isHeld(database, claim(table))) {
      transaction.add(claim(table), () -> kept.discard(database.service()));
    }
  }

  /** Of two such transactions for one table that overlap, only one commits. */
  private void alone(Runnable work) {
    service.execute("BEGIN");
    try {
      MotherDuckTransaction.writeClaim(database, claim(table), context);
      work.run();
      service.uncancellable().execute("COMMIT");
    } catch (RuntimeException e) {
      service.rollBack();
      throw e;
    }
  }

  /** A load that has fallen silent for a while may have lost its parts to another. */
  private void requireOurs(boolean untouched) {
    if (!untouched || !Objects.equals(heading, kept.heading(service))) {
      throw new LoadException(
          ErrorCode.CONFLICT,
          "another load has taken over the kept parts of table %s; run this one again"
              .formatted(table));
    }
  }

  @Override
  public @Nullable String heading() {
    return heading;
  }

  @Override
  public Set<Integer> finished() {
    return kept.finished(service);
  }

  @Override
  public String note(int part) {
    return kept.note(part, service);
  }

  @Override
  public void start(TablePlan plan, String newHeading) {
    alone(() -> kept.start(plan, newHeading, service));
    heading = newHeading;
  }

  @Override
  public Part open(TablePlan plan, int part) {
    return new OpenPart(plan, part, lease.newTable());
  }

  @Override
  public KeptStage stage(OldTransaction transaction, TablePlan plan) {
    MotherDuckTransaction own = (MotherDuckTransaction) transaction;
    own.add(claim(table), () -> requireOurs(true));
    Whole whole = new Whole(plan);
    own.add(whole, plan);
    own.add(claim(table), () -> kept.discard(service));
    return whole;
  }

  private final class OpenPart extends MotherDuckStage implements Part {
    private final TablePlan plan;
    private final int number;
    private final String uploaded;

    OpenPart(TablePlan plan, int number, String uploaded) {
      super(database, plan, uploaded, context);
      this.plan = plan;
      this.number = number;
      this.uploaded = uploaded;
      create();
    }

    @Override
    public void keep(String note) {
      alone(
          () -> {
            requireOurs(!finished().contains(number));
            service.execute("INSERT INTO %s FROM %s".formatted(kept.stage(plan), uploaded));
            kept.keep(number, note, service);
          });
      service.execute("DROP TABLE " + uploaded);
    }
  }

  private final class Whole extends MotherDuckStage implements KeptStage {
    Whole(TablePlan plan) {
      super(database, plan, kept.stage(plan), context);
    }

    /** The rows move within the commit, which checks their count. */
    @Override
    public long deliver() {
      return rows();
    }
  }
}
