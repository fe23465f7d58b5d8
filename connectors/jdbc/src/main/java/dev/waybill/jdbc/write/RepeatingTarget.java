package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.HistoryKeeper;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database that merges and keeps a history. */
final class RepeatingTarget extends JdbcTarget implements HistoryKeeper {
  private final RepeatingDialect dialect;
  private final PlanningSession planning;

  RepeatingTarget(RepeatingDialect dialect, PlanningSession planning) {
    super(dialect, planning);
    this.dialect = dialect;
    this.planning = planning;
  }

  @Override
  List<String> primaryKey(TableName table) throws SQLException {
    return dialect.primaryKey(planning.get(), table);
  }

  @Override
  public boolean sharesHistory() {
    return dialect.sharesHistory();
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    try {
      return new History(dialect).waybills(planning.get(), loadId, limit);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public @Nullable TableState state(TableName table) {
    try {
      return new History(dialect).state(planning.get(), table);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private LoadException failure(SQLException cause) {
    return dialect
        .database()
        .failure("cannot read the history of loads", cause, ErrorCode.TARGET_FAILED);
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    ((JdbcTransaction) transaction).record(entry);
  }
}
