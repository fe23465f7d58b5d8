package dev.waybill.jdbc.write;

import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.SqlSession;
import org.jspecify.annotations.Nullable;

/** An existing table that takes new rows directly, so that they cannot be counted by themselves. */
final class ExistingTableStage extends JdbcStageTable {
  private final @Nullable String lockedCount;
  private final long rowsBefore;

  ExistingTableStage(TargetDialect dialect, JdbcTable table, JdbcSession session) {
    super(dialect, table, table.name(), session);
    String query = dialect.lockedCount(table.name());
    lockedCount = query;
    rowsBefore =
        query == null
            ? 0
            : dialect.database().call(table.cannotLoad(), () -> session.number(query));
  }

  @Override
  public long count(SqlSession transaction) {
    return lockedCount == null ? taken() : transaction.number(lockedCount) - rowsBefore;
  }
}
