package dev.waybill.files.format.union;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.InputFile;
import dev.waybill.sql.convert.ColumnNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A format that is decoded here, and whose files each begin with their columns. */
public abstract class TypedFiles implements FileFormat {
  private final String format;

  /**
   * @param format its name in the waybill
   */
  protected TypedFiles(String format) {
    this.format = format;
  }

  /** Gives the columns, and their members, the names that they have in the table. */
  public interface Naming {
    List<Column> name(List<Column> spelled, List<String> notices);
  }

  /** A file's named columns, before they are {@link CommonType#settled}. */
  protected abstract List<Column> columns(
      InputFile file,
      Naming naming,
      List<String> notices,
      ReadRequest request,
      LoadContext context);

  /**
   * Opens a file's rows.
   *
   * <p>Reads one file as batches.
   *
   * @param index the file's position among those of its table
   * @param columns its {@link #columns}, settled
   * @param workers its share of the load's, as other files may be read at the same time
   */
  protected abstract BatchReader read(
      InputFile file,
      int index,
      List<Column> columns,
      int workers,
      ReadAccount account,
      LoadContext context);

  @Override
  public final Scan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    Origins origins = new Origins(files.stream().map(InputFile::name).toList(), "row");
    Map<List<Column>, Alike> scans = new LinkedHashMap<>();
    long allBytes = files.stream().mapToLong(InputFile::size).sum();
    ColumnNames names = new ColumnNames(request.targetTypes());
    for (int index = 0; index < files.size(); index++) {
      InputFile file = files.get(index);
      List<String> notices = new ArrayList<>();
      Naming naming = (spelled, told) -> names.columns(file.name(), spelled, told);
      List<Split> splits =
          scans
              .computeIfAbsent(
                  columns(file, naming, notices, request, context),
                  columns ->
                      new Alike(
                          this,
                          FileGroup.settled(columns),
                          notices,
                          new ArrayList<>(),
                          files,
                          allBytes,
                          origins,
                          context))
              .splits();
      splits.add(new Split(splits.size(), Integer.toString(index), file.size()));
    }
    List<FileGroup> groups = new ArrayList<>();
    scans.forEach(
        (columns, scan) ->
            groups.add(
                new FileGroup(files.get(fileIndex(scan.splits().get(0))).name(), columns, scan)));
    return UnionScan.of(groups, request);
  }

  private static int fileIndex(Split split) {
    return Integer.parseInt(split.selector());
  }

  /** Files with the same columns, a split each. */
  private record Alike(
      TypedFiles reader,
      List<Column> columns,
      List<String> notices,
      List<Split> splits,
      List<InputFile> files,
      long allBytes,
      Origins origins,
      LoadContext context)
      implements BatchScan {
    @Override
    public List<String> decisions() {
      return List.of("read as " + reader.format);
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      int index = fileIndex(split);
      double share = (double) split.weight() / Math.max(1, allBytes);
      int workers = (int) Math.max(1, Math.ceil(context.jobs() * share));
      return reader.read(files.get(index), index, columns, workers, account, context);
    }
  }
}
