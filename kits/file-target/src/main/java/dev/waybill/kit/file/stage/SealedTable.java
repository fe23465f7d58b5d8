package dev.waybill.kit.file.stage;

import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteResult;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.util.List;

/** A table's staged rows, and the one place that says what each kind of write does with them. */
final class SealedTable implements StagedTable {
  private final FileStage stage;
  private final long rows;
  private final StagedRows staged;
  private final List<StagedFile> files;

  /**
   * @param files those that the table gets as they are
   */
  SealedTable(FileStage stage, long rows, StagedRows staged, List<StagedFile> files) {
    this.stage = stage;
    this.rows = rows;
    this.staged = staged;
    this.files = files;
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public boolean holds(String condition) {
    try (Closer closer = new Closer()) {
      DuckDb connection = stage.connection();
      boolean holds =
          DuckDbChecks.holds(
              connection,
              stage.merge == null
                  ? DuckDbSql.enclose(staged.open(connection, closer))
                  : FileMerge.withoutDeletes(stage.merge),
              condition);
      stage.update.placement().measure();
      return holds;
    }
  }

  @Override
  public Scan readBack() {
    return stage.staged.readBack(
        (connection, closer) -> {
          String query = staged.open(connection, closer);
          stage.update.placement().measure();
          return query;
        },
        stage.connection());
  }

  @Override
  public boolean repeatsKeys() {
    return !holds(FileMerge.keysDiffer(stage.plan.request().mergeKey()));
  }

  @Override
  public WriteResult apply() {
    Write write = stage.plan.request().write();
    if (write instanceof Write.ReplaceRange range) {
      requireInRange(range);
    }
    return stage.write(this::write);
  }

  private WriteResult write() {
    TableUpdate update = stage.update;
    Write.Merge merge = stage.merge;
    // Versions must follow each other in time, and another writer's may be later than these.
    if (merge != null && !merge.addsVersions()) {
      update.followChangedRows();
    } else if (!(stage.plan.request().write() instanceof Write.Append) || update.rewritesRows()) {
      update.requireUnchangedRows();
    }
    try {
      return write(stage.plan.request(), update);
    } finally {
      // A merge's rows are in a temporary table, which it needs if it starts over.
      if (merge == null || !update.mayStartOver()) {
        stage.close();
      }
    }
  }

  private WriteResult write(TableRequest request, TableUpdate update) {
    boolean exists = request.existing() != null;
    if (stage.merge != null) {
      MergeCounts counts =
          new FileMerge(stage.plan, stage.merge, update, stage.connection()).run(rows);
      return exists ? WriteResult.merged(counts) : WriteResult.added(rows);
    }
    long removed = request.dropped() == null ? 0 : Stage.UNKNOWN;
    String condition = RangeDelete.conditionOf(request.write());
    if (request.dropped() != null) {
      update.removeAllFiles();
    } else if (exists && request.write() instanceof Write.Overwrite) {
      removed = update.removeAllFiles();
    } else if (exists && condition != null) {
      removed = RangeDelete.run(condition, update, stage.connection());
    } else if (update.rewritesRows()) {
      new RowChanges(update, List.of(), stage.connection()).apply();
    }
    update.addFiles(files);
    return WriteResult.replaced(rows, removed);
  }

  private void requireInRange(Write.ReplaceRange range) {
    long outside;
    try (Closer closer = new Closer()) {
      DuckDb connection = stage.connection();
      outside =
          rows
              - connection.queryLong(
                  "SELECT count(*) FROM %s WHERE %s"
                      .formatted(
                          DuckDbSql.enclose(staged.open(connection, closer)),
                          DuckDbSql.enclose(range.condition())));
      stage.update.placement().measure();
    } catch (LoadException e) {
      throw range.explain(e);
    }
    if (outside > 0) {
      throw range.outside(stage.plan.request().name(), outside);
    }
  }
}
