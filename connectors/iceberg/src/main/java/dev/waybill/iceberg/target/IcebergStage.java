package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.table.TaskFolder;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** One table's new rows, as data files that wait on this machine for the commit. */
final class IcebergStage extends FileStage implements AutoCloseable {
  private final StoreIo io;
  private final LongSupplier oldRows;

  private final Path root;
  private final List<Path> made;
  private final ScratchSpace staging;
  private @Nullable SharedIcebergStage shared;

  IcebergStage(
      TablePlan plan,
      IcebergLayout layout,
      StoreIo io,
      OutputOptions options,
      DuckDb instance,
      LongSupplier oldRows) {
    super(plan, layout, options, instance);
    this.oldRows = oldRows;
    this.io = io;

    LoadContext context = instance.context();
    // On the table's own disk, so that publishing is a rename.
    root =
        io.url(layout.location()) == null
            ? Path.of(io.resolve(layout.location()))
            : context.scratch().get();
    made = Disk.missing(root);
    staging = new ScratchSpace(root, ".waybill-staging-", UUID.randomUUID().toString());
  }

  @Override
  Path newFolder() {
    try {
      return staging.make().resolve("files");
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  @Override
  String newFileName() {
    return UUID.randomUUID() + ".parquet";
  }

  @Override
  public long rowsRemoved() {
    return oldRows.getAsLong();
  }

  /** Has a cluster's tasks write the files in place of this process. */
  SharedStage share(LoadContext context) {
    String data = FilePaths.asFolder(io.resolve(layout.dataLocation()));
    String mark = UUID.randomUUID() + "-";
    shared =
        new SharedIcebergStage(
            layout,
            options,
            FilePaths.isRemote(data)
                ? TaskFolder.in(io.bucket(data), data, mark)
                : TaskFolder.onDisk(data, requireNonNull(newFolder().getParent()), mark),
            context,
            oldRows);
    return shared;
  }

  /** Moves the files to their places, where no reader finds them before a snapshot lists them. */
  List<DataFile> place() {
    if (shared != null) {
      return shared.files();
    }
    Threads.forEach(
        "iceberg",
        files(),
        connection().context().jobs(),
        file -> io.place(file.file(), file.description().location()));
    return files().stream().map(IcebergLayout.Waiting::description).toList();
  }

  /** Removes the files that were placed. */
  void discard() {
    io.discardWritten();
    if (shared != null) {
      shared.discard();
    }
  }

  @Override
  public void close() {
    staging.close();
    Disk.removeEmpty(made);
    try {
      connection().close();
    } catch (LoadException e) {
      // It holds nothing that outlives the instance.
    }
  }
}
