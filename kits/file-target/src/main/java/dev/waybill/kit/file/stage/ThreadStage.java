package dev.waybill.kit.file.stage;

import dev.waybill.api.LoadContext;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** A table that this process writes as one split, since DuckDB spreads it over its own threads. */
public final class ThreadStage extends FileStage {
  public ThreadStage(TablePlan plan, TableUpdate update, LoadContext context) {
    super(plan, update, context);
  }

  @Override
  public SplitWriter open(int split) {
    return merge != null
        ? new MergeWriter(split)
        : FileSplitWriter.open(
            split, staged, update.placement(), FileSplitWriter.Finish.LIST_ALL, context);
  }

  @Override
  public StagedTable seal(List<Receipt> receipts) {
    return merge != null ? sealForMerge() : sealFiles(filesOf(receipts), update.placement()::io);
  }

  /** The rows of a merge are only read again, so they need no files. */
  private final class MergeWriter implements SqlWriter {
    private final int split;
    private long rows;

    MergeWriter(int split) {
      this.split = split;
    }

    @Override
    public DuckDb connection() {
      return ThreadStage.this.connection();
    }

    @Override
    public List<RowRule> rules() {
      return staged.rules();
    }

    @Override
    public long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
      rows = FileMerge.stage(staged, query, connection());
      return rows;
    }

    @Override
    public Receipt finish(String note) {
      return Receipt.of(split, rows);
    }
  }
}
