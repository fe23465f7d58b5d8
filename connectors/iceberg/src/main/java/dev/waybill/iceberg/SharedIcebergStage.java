package dev.waybill.iceberg;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.engine.Session;
import dev.waybill.engine.cluster.SharedStage;
import dev.waybill.engine.output.OutputOptions;
import dev.waybill.engine.output.PartsStage;
import dev.waybill.engine.output.StoredTable;
import dev.waybill.engine.table.TaskFolder;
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
  private final Session session;
  private final LongSupplier oldRows;
  private final List<DataFile> adopted = new ArrayList<>();

  SharedIcebergStage(
      TableLayout layout,
      OutputOptions options,
      TaskFolder folder,
      Session session,
      LongSupplier oldRows) {
    this.oldRows = oldRows;
    writing = new Writing(layout, options, folder);
    this.session = session;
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
  public long seal(List<Receipt> receipts) {
    writing.folder().keepOnly(sizes(), session);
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
    return writing.folder().holds(condition, writing.layout().fields(), sizes(), session);
  }

  List<DataFile> files() {
    return adopted;
  }

  void discard() {
    try {
      writing.folder().discard(session);
    } catch (LoadException e) {
      // No snapshot lists them.
    }
  }

  private record Writing(TableLayout layout, OutputOptions options, TaskFolder folder)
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
    public Attempt open(TablePlan plan, String name, Session session) {
      List<String> keys = layout.spec().fields().stream().map(PartitionField::name).toList();
      PartsStage.fitThreads(
          session.duckDb(), List.of(new StoredTable(List.of(), null, keys, true)));
      return new Writer(this, plan, session);
    }
  }

  private static final class Writer extends FileStage implements Attempt {
    private final Writing writing;
    private final Session session;

    Writer(Writing writing, TablePlan plan, Session session) {
      super(plan, writing.layout(), writing.options(), session.duckDb());
      this.writing = writing;
      this.session = session;
    }

    @Override
    Path newFolder() {
      return writing.folder().newName(session);
    }

    @Override
    String newFileName() {
      return writing.folder().newFileName();
    }

    @Override
    public Stage stage() {
      return this;
    }

    @Override
    public List<Serializable> handOver() {
      files()
          .forEach(
              file -> writing.folder().put(file.file(), writing.path(file.description()), session));
      return files().stream().map(file -> (Serializable) file.description()).toList();
    }

    @Override
    public void close() {
      connection().close();
    }
  }
}
