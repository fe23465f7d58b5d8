package dev.waybill.files.format.avro;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.union.TypedFiles;
import java.util.List;

/** Avro container files. */
public final class AvroFormat extends TypedFiles {
  public AvroFormat() {
    super("Avro");
  }

  @Override
  protected List<Column> columns(
      InputFile file,
      Naming naming,
      List<String> notices,
      ReadRequest request,
      LoadContext context) {
    try (Container container = new Container(file, bytes -> {}, context)) {
      List<Column> spelled =
          new Decoders(file.name(), notices)
              .columns(container.schema()).stream().map(Decoders.Named::column).toList();
      return naming.name(spelled, notices);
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
    return new AvroBatches(file, index, columns, workers, account, context);
  }
}
