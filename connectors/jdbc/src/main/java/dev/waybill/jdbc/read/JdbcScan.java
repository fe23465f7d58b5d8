package dev.waybill.jdbc.read;

import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A plan for reading a table or query. Each split's selector is its whole SQL. */
record JdbcScan(
    SourceDialect dialect,
    SourceSessions connections,
    String description,
    ResultShape shape,
    @Override List<Column> columns,
    @Override List<String> primaryKey,
    @Override @Nullable String comment,
    @Override List<Split> splits,
    @Override int maxReaders,
    @Override List<String> decisions,
    @Override List<String> notices,
    NulledValues nulled,
    BiFunction<JdbcScan, Integer, TaskSplits> divider)
    implements BatchScan {
  @Override
  public TaskSplits splitForTasks(int readers) {
    return divider.apply(this, readers);
  }

  @Override
  public boolean isFiltered() {
    return true;
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new ResultReader(this, split, account);
  }
}
