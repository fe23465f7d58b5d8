package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.legacy.BatchStage;
import dev.waybill.api.legacy.MergingStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.jdbc.read.JdbcSource;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One table's rows on their way: in the table itself, in a stage, or in a scratch table. */
final class JdbcStage implements BatchStage, ReadableStage, MergingStage {
  private final TargetDialect dialect;
  private final JdbcDatabase database;
  private final JdbcTable load;
  private final TableName into;
  private final JdbcSession session;
  private final @Nullable SideTables side;
  private final AtomicLong taken = new AtomicLong();
  private final @Nullable String lockedCount;
  private final long rowsBefore;
  private final long rowsRemoved;

  /**
   * @param side lends the writers their sessions; null if they write through {@code session}
   */
  JdbcStage(
      TargetDialect dialect,
      JdbcTable load,
      TableName into,
      JdbcSession session,
      @Nullable SideTables side,
      long rowsRemoved)
      throws SQLException {
    this.dialect = dialect;
    this.database = dialect.database();
    this.load = load;
    this.into = into;
    this.session = session;
    this.side = side;
    this.rowsRemoved = rowsRemoved;
    lockedCount = dialect.lockedCount(load.name());
    rowsBefore = lockedCount == null ? 0 : session.number(lockedCount);
  }

  @Override
  public int maxWriters() {
    return side == null ? 1 : dialect.maxWriters();
  }

  @Override
  public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
    try (Batch first = batches.next()) {
      if (first == null) {
        return OldReceipt.of(writer, 0);
      }
      if (side == null) {
        return OldReceipt.of(writer, write(session, first, batches, account));
      }
      JdbcSession own = side.takeWriter();
      if (own == null) {
        return OldReceipt.of(writer, write(session, first, batches, account));
      }
      try {
        return OldReceipt.of(writer, write(own, first, batches, account));
      } finally {
        side.release(own);
      }
    } catch (SQLException e) {
      throw database.failure(load.cannotLoad(), e, ErrorCode.TARGET_FAILED);
    }
  }

  private long write(JdbcSession through, Batch first, BatchReader batches, WriteAccount account)
      throws SQLException {
    try (RowSender sender = dialect.sender(through, into, load)) {
      BisectingWriter writer = new BisectingWriter(database, through, sender, load, account);
      for (Batch next = first; next != null; next = batches.next()) {
        try (Batch batch = next) {
          if (side == null) {
            writer.write(batch);
          } else if (through == session) {
            side.writeInTurn(writer, batch);
          } else {
            writer.write(batch);
            through.commit();
          }
        }
      }
      taken.addAndGet(writer.taken());
      return writer.sent();
    }
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    try {
      if (load.isNew() || load.merges()) {
        return session.number(
            lockedCount != null ? lockedCount : "SELECT count(*) FROM " + database.quote(into));
      }
      long rows = into.equals(load.name()) ? taken.get() : dialect.transfer(session, into, load);
      return lockedCount == null ? rows : session.number(lockedCount) - rowsBefore;
    } catch (SQLException e) {
      throw database.failure(load.cannotLoad(), e, ErrorCode.TARGET_FAILED);
    }
  }

  @Override
  public long rowsRemoved() {
    return rowsRemoved;
  }

  @Override
  public MergeCounts merge() {
    try {
      return new Merge((RepeatingDialect) dialect, load, into).run(session);
    } catch (SQLException e) {
      throw database.failure(load.cannotLoad(), e, ErrorCode.TARGET_FAILED);
    }
  }

  @Override
  public boolean holds(String condition) {
    try {
      return dialect.holds(session, into, load, condition);
    } catch (SQLException e) {
      throw database.failure(
          "cannot evaluate the check %s on table %s".formatted(Texts.quote(condition), load.name()),
          e,
          ErrorCode.INVALID_SQL);
    }
  }

  @Override
  public Scan readBack() {
    return JdbcSource.scan(
        dialect.reader(),
        session,
        "SELECT %s FROM %s".formatted(database.quote(load.columnNames()), database.quote(into)),
        "table " + load.name());
  }
}
