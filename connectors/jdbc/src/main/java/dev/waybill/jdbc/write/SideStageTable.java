package dev.waybill.jdbc.write;

import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;

/** A new table's stage outside the transaction. Each writer commits batches on its own session. */
final class SideStageTable extends JdbcStageTable {
  private final SideTables side;
  private final TargetSessions sessions;
  private final int maxWriters;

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
      return send(
          own,
          first,
          rest,
          account,
          (writer, batch) -> {
            writer.write(batch);
            own.commit();
          });
    } finally {
      sessions.takeBack(own);
    }
  }
}
