package dev.waybill.files.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.ShiftedScan;
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.files.format.union.UnionScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads some files of a format that states its types, in the columns of all the table's files. */
record SchemaReader(
    Format format, FileOptions options, ReadRequest request, List<Column> columns, Origins origins)
    implements FileSplit.Reader {
  @Override
  public Scan open(int first, List<InputFile> files, LoadContext context) {
    FileFormat reader = format.reader(context);
    // The table's columns tell which name each spelling has been given.
    Map<String, DataType> named =
        columns.stream().collect(Collectors.toMap(Column::name, Column::type));
    Scan together =
        reader.plan(
            files,
            options,
            new ReadRequest(
                request.select(),
                request.where(),
                request.declaredTypes(),
                named,
                request.evidence()),
            context);
    if (together.columns().equals(columns)) {
      return new ShiftedScan(together, first, origins);
    }
    // Each goes straight to the table's types, and only in those may the condition rule rows out.
    ReadRequest whole =
        new ReadRequest(
            request.select() == null ? null : "*",
            null,
            request.declaredTypes(),
            named,
            request.evidence());
    List<FileGroup> groups = new ArrayList<>();
    for (InputFile file : files) {
      Scan own = reader.plan(List.of(file), options, whole, context);
      groups.add(
          new FileGroup(
              file.name(), own.columns(), new ShiftedScan(own, first + groups.size(), origins)));
    }
    return UnionScan.fitting(groups, columns, request);
  }
}
