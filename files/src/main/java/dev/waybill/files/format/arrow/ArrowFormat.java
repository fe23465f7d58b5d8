package dev.waybill.files.format.arrow;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.union.TypedFiles;
import java.util.List;

/** Arrow IPC, as a stream or as a file (Feather, version 2). */
public final class ArrowFormat extends TypedFiles {
  public ArrowFormat() {
    super("Arrow IPC");
  }

  @Override
  protected List<Column> columns(
      InputFile file,
      Naming naming,
      List<String> notices,
      ReadRequest request,
      LoadContext context) {
    try (ArrowBatches schema = new ArrowBatches(file, 0, naming, context, row -> {}, bytes -> {})) {
      schema
          .columnsWithPeriods()
          .forEach(column -> PandasPeriods.requireDeclared(file.name(), column, request));
      notices.addAll(schema.notices());
      return schema.columns();
    }
  }

  @Override
  protected BatchReader read(
      InputFile file,
      int index,
      List<Column> columns,
      int workers,
      ReadAccount account,
      LoadContext context) {
    return new ArrowBatches(
        file, index, (spelled, told) -> columns, context, account::reject, account::advance);
  }
}
