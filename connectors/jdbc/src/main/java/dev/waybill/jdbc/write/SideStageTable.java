package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.vector.FieldVector;

/** A new table's stage outside the transaction. Each writer commits its rows on its own session. */
final class SideStageTable extends JdbcStageTable {
  /**
   * A commit waits for the disk, and sets the server to tidying up beside the load. Yet clusters
   * limit a transaction's size, MySQL's to 143 MB.
   */
  private static final long BYTES_PER_COMMIT = 96 << 20;

  private final SideTables side;
  private final TargetSessions sessions;
  private final int maxWriters;
  private final long bytesPerCommit;

  SideStageTable(
      TargetDialect dialect,
      JdbcTable table,
      TableName stage,
      SideTables side,
      TargetSessions sessions) {
    super(dialect, table, stage, side.session());
    this.side = side;
    this.sessions = sessions;
    maxWriters = dialect.maxWriters();
    // A writer that repeats a key waits until the one that wrote it first commits.
    bytesPerCommit = table.request().primaryKey().isEmpty() ? BYTES_PER_COMMIT : 0;
  }

  @Override
  public int maxWriters() {
    return maxWriters;
  }

  @Override
  long write(Batch first, BatchReader rest, WriteAccount account) throws SQLException {
    JdbcSession own = sessions.lendIfAllowed();
    if (own == null) {
      return send(side.session(), first, rest, account, side::writeInTurn);
    }
    try {
      own.connection().setAutoCommit(false);
      AtomicLong uncommitted = new AtomicLong();
      long sent =
          send(
              own,
              first,
              rest,
              account,
              (writer, batch) -> {
                writer.write(batch);
                long bytes = batch.vectors().stream().mapToLong(FieldVector::getBufferSize).sum();
                if (uncommitted.addAndGet(bytes) >= bytesPerCommit) {
                  own.commit();
                  uncommitted.set(0);
                }
              });
      own.commit();
      return sent;
    } finally {
      sessions.takeBack(own);
    }
  }
}
