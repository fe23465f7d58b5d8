package dev.waybill.kit.file.stage;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.kit.file.table.BatchFileLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one split into data files and a receipt. A thread of a plain load, a split that is kept and
 * a cluster's task differ only in their {@link Placement}, and in what they do with the files.
 */
abstract class FileSplitWriter implements SplitWriter {
  /** Is given a finished split's files, and returns those that its receipt lists. */
  interface Finish {
    Finish LIST_ALL = (files, note) -> files;

    List<StagedFile> apply(List<StagedFile> files, String note);
  }

  final StagedFiles table;
  final Placement placement;
  final DuckDb connection;
  final List<StagedFile> files = new ArrayList<>();
  private final int split;
  private final Finish finish;
  private final List<Path> paths = new ArrayList<>();
  private boolean finished;

  FileSplitWriter(
      int split, StagedFiles table, Placement placement, Finish finish, LoadContext context) {
    this.split = split;
    this.table = table;
    this.placement = placement;
    this.finish = finish;
    connection = DuckDb.of(context).duplicate();
  }

  static SplitWriter open(
      int split, StagedFiles table, Placement placement, Finish finish, LoadContext context) {
    if (table.layout() instanceof BatchFileLayout layout) {
      return new OfBatches(split, table, layout, placement, finish, context);
    }
    return placement.pace() == Placement.Pace.ONE_QUERY
        ? new OfQuery(split, table, placement, finish, context)
        : new BatchFileWriter(split, table, placement, finish, context);
  }

  /** Writes a query as files that wait on this machine, and returns their rows. */
  final long writeHere(String query) {
    return writeHere(path -> table.write(query, path, connection));
  }

  final long writeHere(Function<Path, List<StagedFile>> writer) {
    Path path = placement.newPath();
    paths.add(path);
    List<StagedFile> written = writer.apply(path);
    files.addAll(written);
    return StagedFiles.rows(written);
  }

  @Override
  public final Scan readBack() {
    return table.readBack(table.read(files, placement::io), connection);
  }

  @Override
  public final Receipt finish(String note) {
    List<StagedFile> placed = paths.isEmpty() ? files : table.place(files, placement, connection);
    Receipt receipt = new Receipt(split, StagedFiles.rows(files), finish.apply(placed, note));
    finished = true;
    return receipt;
  }

  @Override
  public void close() {
    FileStage.closeQuietly(connection);
    if (!finished) {
      paths.forEach(ScratchSpace::deleteQuietly);
    }
  }

  private static final class OfBatches extends FileSplitWriter implements BatchWriter {
    private final BatchFileLayout layout;
    private final LoadContext context;

    OfBatches(
        int split,
        StagedFiles table,
        BatchFileLayout layout,
        Placement placement,
        Finish finish,
        LoadContext context) {
      super(split, table, placement, finish, context);
      this.layout = layout;
      this.context = context;
    }

    @Override
    public long write(BatchReader batches, WriteAccount account) {
      long rows =
          writeHere(
              path -> List.of(layout.write(batches, account, path, this::checkpoint, context)));
      placement.measure();
      return rows;
    }

    private void checkpoint() {
      context.cancellation().throwIfCancelled();
      placement.measure();
    }
  }

  private static final class OfQuery extends FileSplitWriter implements SqlWriter {
    OfQuery(int split, StagedFiles table, Placement placement, Finish finish, LoadContext context) {
      super(split, table, placement, finish, context);
    }

    @Override
    public DuckDb connection() {
      return connection;
    }

    @Override
    public List<RowRule> rules() {
      return table.rules();
    }

    @Override
    public long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
      return writeHere(query);
    }

    @Override
    public @Nullable RowEncoding encoding() {
      return table.encoding();
    }

    @Override
    public long writeEncoded(BatchReader batches, WriteAccount account) {
      return writeHere(path -> table.writeEncoded(batches, path, connection));
    }
  }
}
