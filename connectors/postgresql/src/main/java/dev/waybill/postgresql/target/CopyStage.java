package dev.waybill.postgresql.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.BatchStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.source.CopyScanPlanner;
import dev.waybill.postgresql.source.RowSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the stages of new and of existing tables share: the count, checks and reading back. */
abstract class CopyStage implements BatchStage, ReadableStage {
  final CopyDestination table;
  private final SharedSession main;
  private final String inspected;

  /**
   * Starts a stage.
   *
   * @param inspected the table that holds the new rows alone
   */
  CopyStage(CopyDestination table, SharedSession main, String inspected) {
    this.table = table;
    this.main = main;
    this.inspected = inspected;
  }

  /** Runs in the main transaction, just before its commit. */
  abstract void publish(PgSession session) throws SQLException;

  /** Moves the rows of a {@link TableLoad#filled} stage, and returns how many the table took. */
  long deliver() {
    return table.stored();
  }

  /** The next batch that holds a row, or null at the end. */
  static @Nullable Batch nextRows(BatchReader batches) {
    Batch batch = batches.next();
    while (batch != null && batch.rowCount() == 0) {
      batch.close();
      batch = batches.next();
    }
    return batch;
  }

  /** Writes batches into a stage that every lane sees, on the lane whose turn it is. */
  static OldReceipt copyShared(
      CopyDestination table,
      LoadSessions lanes,
      int writer,
      BatchReader batches,
      WriteAccount account) {
    return copyThrough(
        table,
        lanes::next,
        lane -> lanes.share(lane, table.action(), unused -> true),
        writer,
        batches,
        account);
  }

  /** Writes batches within one lane's transaction. */
  static OldReceipt copyOn(
      CopyDestination table,
      SharedSession lane,
      int writer,
      BatchReader batches,
      WriteAccount account) {
    return copyThrough(table, () -> lane, used -> used.flush(table), writer, batches, account);
  }

  /** Asks for the lane when the first row comes. */
  private static OldReceipt copyThrough(
      CopyDestination table,
      Supplier<SharedSession> lanes,
      Consumer<SharedSession> finish,
      int writer,
      BatchReader batches,
      WriteAccount account) {
    SharedSession lane = null;
    try {
      for (Batch batch = nextRows(batches); batch != null; batch = nextRows(batches)) {
        if (lane == null) {
          lane = laneFor(batch, lanes);
        }
        lane.copy(table, batch, account, () -> {});
      }
    } catch (RuntimeException e) {
      if (lane != null) {
        lane.abandon(e);
      }
      throw e;
    }
    if (lane != null) {
      finish.accept(lane);
    }
    return OldReceipt.of(writer, table.claim());
  }

  /** A writer that gets no rows opens no connection. */
  private static SharedSession laneFor(Batch first, Supplier<SharedSession> lanes) {
    try {
      return lanes.get();
    } catch (RuntimeException e) {
      first.close();
      throw e;
    }
  }

  @Override
  public final long seal(List<OldReceipt> receipts) {
    return table.stored();
  }

  @Override
  public final Scan readBack() {
    RowFormat format = table.format();
    RowSet rows =
        new RowSet(
            "the new rows of table " + table.shownName(),
            inspected,
            null,
            null,
            List.of(),
            List.of());
    return new CopyScanPlanner(new StageQueryRunner(main, main.context()), null, main.context())
        .plan(
            rows,
            new ReadRequest(
                null, null, format.deliveredTypes(), Map.of(), ReadRequest.Evidence.EVERYTHING));
  }

  @Override
  public final boolean holds(String condition) {
    // The line break ends a comment that the condition may close with.
    String holds =
        "NOT EXISTS (SELECT FROM (SELECT (%s\n) AS ok FROM %s AS %s) AS results WHERE ok IS NOT TRUE)"
            .formatted(condition, inspected, Sql.name(table.shownName()));
    return main.call(
        table.action(),
        session -> {
          try {
            return session.isTrue(holds);
          } catch (SQLException e) {
            if (!ServerErrors.is(e, "42", "22", "21", "0A")) {
              throw e;
            }
            throw new LoadException(
                ServerErrors.is(e, "22", "21") ? ErrorCode.CHECK_FAILED : ErrorCode.INVALID_SQL,
                "cannot evaluate the check %s: %s; write it in PostgreSQL's SQL, over the loaded columns"
                    .formatted(Texts.quote(condition), ServerErrors.text(e)),
                e);
          }
        });
  }
}
