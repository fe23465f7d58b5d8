package dev.waybill.ducklake.write;

import dev.waybill.api.LoadContext;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.ducklake.commit.FilePlacement;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TaskFolder;
import dev.waybill.files.write.ParquetWriter;
import dev.waybill.sql.DuckDb;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One table's new rows, as data files that a cluster's tasks put in the lake's folder. */
final class SharedLakeStage implements SharedStage {
  private final LakeTableChange change;
  private final Writing writing;
  private final LoadContext context;

  SharedLakeStage(
      LakeTableChange change,
      LakeFileWriter.Format format,
      TaskFolder folder,
      LoadContext context) {
    this.change = change;
    this.context = context;
    writing = new Writing(change.table, format, folder);
  }

  @Override
  public Opener opener() {
    return writing;
  }

  @Override
  public void adopt(List<? extends Serializable> files) {
    files.forEach(file -> change.added.add((NewFile) file));
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    writing.folder().keepOnly(sizes(), context);
    return change.added.stream().mapToLong(NewFile::rows).sum();
  }

  private Map<String, Long> sizes() {
    Map<String, Long> sizes = new LinkedHashMap<>();
    change.added.forEach(file -> sizes.put(absolute(file.path()), file.bytes()));
    return sizes;
  }

  private static String absolute(String path) {
    return FilePaths.isRemote(path) ? path : FilePaths.absolute(path).toString();
  }

  @Override
  public long rowsRemoved() {
    return change.oldRows;
  }

  @Override
  public boolean holds(String condition) {
    List<TableField> fields = change.table.fileFields();
    return writing.folder().holds(condition, fields, sizes(), context);
  }

  private record Writing(LakeTable table, LakeFileWriter.Format format, TaskFolder folder)
      implements Opener {
    @Override
    public Attempt open(TablePlan plan, String name, LoadContext context) {
      return new Writer(this, plan, context);
    }
  }

  private static final class Writer implements Attempt, FilePlacement {
    private final Writing writing;
    private final LoadContext context;
    private final LakeStage stage;
    private final Map<Path, String> places = new LinkedHashMap<>();

    Writer(Writing writing, TablePlan plan, LoadContext context) {
      this.writing = writing;
      this.context = context;
      LakeTable table = writing.table();
      ParquetWriter.fitThreads(DuckDb.of(context), LakeFileWriter.isPartitioned(table));
      DuckDb connection = DuckDb.of(context).duplicate();
      stage =
          new LakeStage(
              plan,
              new LakeTableChange(table, null),
              new LakeFileWriter(table, writing.format(), this, connection),
              connection);
    }

    @Override
    public Path newName() {
      return writing.folder().newName(context);
    }

    @Override
    public String place(Path staged, String folder, String suffix) {
      String path = folder + writing.folder().newFileName();
      // The lake's own spelling of its folder may be relative to the driver's.
      places.put(
          staged, writing.folder().folder() + path.substring(writing.table().folder().length()));
      return path;
    }

    @Override
    public OldStage stage() {
      return stage;
    }

    @Override
    public List<NewFile> handOver() {
      places.forEach((file, path) -> writing.folder().put(file, path, context));
      return stage.change.added;
    }

    @Override
    public void close() {
      stage.connection.close();
    }
  }
}
