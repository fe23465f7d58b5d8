package dev.waybill.iceberg.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.table.TaskFolder;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.sql.DuckDb;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;

/** One table's new rows, as data files that a cluster's tasks put in its folder. */
final class SharedIcebergStage implements SharedStage {
  private final Writing writing;
  private final LoadContext context;
  private final LongSupplier oldRows;
  private final List<DataFile> adopted = new ArrayList<>();

  SharedIcebergStage(
      IcebergLayout layout,
      OutputOptions options,
      TaskFolder folder,
      LoadContext context,
      LongSupplier oldRows) {
    this.oldRows = oldRows;
    writing = new Writing(layout, options, folder);
    this.context = context;
  }

  @Override
  public Opener opener() {
    return writing;
  }

  @Override
  public void adopt(List<? extends Serializable> files) {
    files.forEach(file -> adopted.add((DataFile) file));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    writing.folder().keepOnly(sizes(), context);
    return adopted.stream().mapToLong(DataFile::recordCount).sum();
  }

  private Map<String, Long> sizes() {
    return adopted.stream().collect(Collectors.toMap(writing::path, DataFile::fileSizeInBytes));
  }

  @Override
  public long rowsRemoved() {
    return oldRows.getAsLong();
  }

  @Override
  public boolean holds(String condition) {
    return writing.folder().holds(condition, writing.layout().fields(), sizes(), context);
  }

  List<DataFile> files() {
    return adopted;
  }

  void discard() {
    try {
      writing.folder().discard(context);
    } catch (LoadException e) {
      // No snapshot lists them.
    }
  }

  private record Writing(IcebergLayout layout, OutputOptions options, TaskFolder folder)
      implements Opener {
    /** Where a file is, as the engine spells it. */
    String path(DataFile file) {
      if (!file.location().startsWith(layout.dataLocation())) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--spark does not work with a table whose data files go outside its folder and its write.data.path; load without --spark");
      }
      return folder.folder() + file.location().substring(layout.dataLocation().length());
    }

    @Override
    public Attempt open(TablePlan plan, String name, LoadContext context) {
      List<String> keys = layout.spec().fields().stream().map(PartitionField::name).toList();
      ParquetWriter.fitThreads(DuckDb.of(context), !keys.isEmpty());
      return new Writer(this, plan, context);
    }
  }

  private static final class Writer extends FileStage implements Attempt {
    private final Writing writing;
    private final LoadContext context;

    Writer(Writing writing, TablePlan plan, LoadContext context) {
      super(plan, writing.layout(), writing.options(), DuckDb.of(context));
      this.writing = writing;
      this.context = context;
    }

    @Override
    Path newFolder() {
      return writing.folder().newName(context);
    }

    @Override
    String newFileName() {
      return writing.folder().newFileName();
    }

    @Override
    public OldStage stage() {
      return this;
    }

    @Override
    public List<Serializable> handOver() {
      files()
          .forEach(
              file -> writing.folder().put(file.file(), writing.path(file.description()), context));
      return files().stream().map(file -> (Serializable) file.description()).toList();
    }

    @Override
    public void close() {
      connection().close();
    }
  }
}
