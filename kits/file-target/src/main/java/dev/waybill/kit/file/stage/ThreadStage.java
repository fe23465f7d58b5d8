package dev.waybill.kit.file.stage;

import dev.waybill.api.LoadContext;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table that this process writes as one split, since DuckDB spreads it over its own threads. */
public final class ThreadStage extends FileStage {
  public ThreadStage(TablePlan plan, TableUpdate update, LoadContext context) {
    super(plan, update, context);
  }

  @Override
  public SplitWriter open(int split) {
    return merge != null
        ? new MergeWriter(split, merge)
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
    private final Write.Merge write;
    private long rows;

    MergeWriter(int split, Write.Merge write) {
      this.split = split;
      this.write = write;
    }

    @Override
    public DuckDb connection() {
      return ThreadStage.this.connection();
    }

    @Override
    public List<RowRule> rules() {
      return staged.rules();
    }

    /** It takes a copy of the rows. Without --rejects, the merge's own check will do. */
    @Override
    public @Nullable Judged judge(String query, @Nullable String order) {
      return context.keepsRawText()
          ? RequiredValues.judge(query, plan, write, update, connection())
          : null;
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
