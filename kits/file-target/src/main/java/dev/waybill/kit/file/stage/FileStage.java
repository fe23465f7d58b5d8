package dev.waybill.kit.file.stage;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteResult;
import dev.waybill.files.io.FileIo;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the three ways of collecting a table's splits share: sealing them for the write. */
public abstract class FileStage implements Stage {
  final TablePlan plan;
  final TableUpdate update;
  final LoadContext context;

  /** How the rows wait: as the table's own files or, for a merge, as the load's columns alone. */
  final StagedFiles staged;

  /** Null if the staged files are themselves added to the table. */
  final Write.@Nullable Merge merge;

  private @Nullable Supplier<WriteResult> write;
  private @Nullable WriteResult result;

  private @Nullable DuckDb connection;

  FileStage(TablePlan plan, TableUpdate update, LoadContext context) {
    this.plan = plan;
    this.update = update;
    this.context = context;
    merge =
        plan.request().write() instanceof Write.Merge wanted
                && (plan.request().existing() != null || wanted.marksAbsent())
            ? wanted
            : null;
    staged =
        new StagedFiles(
            plan, merge == null ? update.layout() : new MergeLayout(plan, update.layout()));
  }

  /** The stage's own connection, which lasts until its rows are applied. */
  final DuckDb connection() {
    if (connection == null) {
      connection = DuckDb.of(context).duplicate();
    }
    return connection;
  }

  static List<StagedFile> filesOf(List<Receipt> receipts) {
    return receipts.stream()
        .flatMap(receipt -> receipt.files().stream())
        .map(StagedFile.class::cast)
        .toList();
  }

  /** Seals files that the table will get as they are. */
  final StagedTable sealFiles(List<StagedFile> written, Supplier<FileIo> io) {
    List<StagedFile> files = written;
    if (files.isEmpty() && update.needsFile()) {
      Placement placement = update.placement();
      StagedFile empty = staged.writeEmpty(placement.newPath(), connection());
      files = staged.place(List.of(empty), placement, connection());
    }
    return new SealedTable(this, staged.count(files, connection()), staged.read(files, io), files);
  }

  /** Seals the rows that wait in {@link FileMerge#STAGED}. */
  final StagedTable sealForMerge() {
    return new SealedTable(
        this,
        connection().queryLong("SELECT count(*) FROM " + FileMerge.STAGED),
        (reader, closer) -> "FROM " + FileMerge.STAGED,
        List.of());
  }

  /** Makes the write, and remembers how. */
  WriteResult write(Supplier<WriteResult> how) {
    write = how;
    result = how.get();
    return result;
  }

  /**
   * Makes the write again if another writer has overtaken it.
   *
   * @param revise is asked if the result then differs, and says whether the load may go on
   */
  public final boolean catchUp(BiPredicate<TableName, WriteResult> revise) {
    if (!update.isOvertaken()) {
      return true;
    }
    update.startOver();
    WriteResult before = result;
    WriteResult after = write(requireNonNull(write));
    return after.equals(before) || revise.test(plan.request().name(), after);
  }

  /**
   * Removes the files that the connector cannot know of, when nothing was committed. Never throws.
   */
  public void discard() {}

  /** Frees the connection and its temporary tables. Never throws. */
  public final void close() {
    if (connection != null) {
      closeQuietly(connection);
      connection = null;
    }
  }

  static void closeQuietly(DuckDb connection) {
    try {
      connection.close();
    } catch (LoadException e) {
      // It holds nothing that outlives the instance.
    }
  }
}
