package dev.waybill.files.format.arrow;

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
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.files.format.union.UnionScan;
import dev.waybill.sql.convert.ColumnNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Arrow IPC, as a stream or as a file (Feather, version 2). */
public final class ArrowFormat implements FileFormat {
  @Override
  public Scan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    Origins origins = new Origins(files.stream().map(InputFile::name).toList(), "row");
    Map<List<Column>, Alike> scans = new LinkedHashMap<>();
    ColumnNames names = new ColumnNames(request.targetTypes());
    for (int index = 0; index < files.size(); index++) {
      InputFile file = files.get(index);
      try (ArrowBatches schema =
          new ArrowBatches(
              file,
              index,
              (spelled, notices) -> names.columns(file.name(), spelled, notices),
              context,
              row -> {},
              bytes -> {})) {
        schema
            .columnsWithPeriods()
            .forEach(column -> PandasPeriods.requireDeclared(file.name(), column, request));
        List<Split> splits =
            scans
                .computeIfAbsent(
                    schema.columns(),
                    columns ->
                        new Alike(
                            FileGroup.settled(columns),
                            schema.notices(),
                            new ArrayList<>(),
                            files,
                            origins,
                            context))
                .splits();
        splits.add(new Split(splits.size(), Integer.toString(index), file.size()));
      }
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
      List<Column> columns,
      List<String> notices,
      List<Split> splits,
      List<InputFile> files,
      Origins origins,
      LoadContext context)
      implements BatchScan {
    @Override
    public List<String> decisions() {
      return List.of("read as Arrow IPC");
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      int index = fileIndex(split);
      return new ArrowBatches(
          files.get(index),
          index,
          (spelled, told) -> columns,
          context,
          account::reject,
          account::advance);
    }
  }
}
