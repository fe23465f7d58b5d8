package dev.waybill.files.format.parquet;

import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.files.format.InputFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.convert.ColumnNames;
import java.util.List;

/**
 * What the scans of one table's files share.
 *
 * @param textAsBytes whether text is fetched as bytes and decoded in SQL, which is slower, but can
 *     tell the rows in which it is bad. Only splits can be read in this way
 */
record ParquetPlanning(
    ReadRequest request, Origins origins, ColumnNames names, boolean textAsBytes, DuckDb duckDb) {
  static ParquetPlanning of(
      List<InputFile> files, ReadRequest request, boolean textAsBytes, DuckDb duckDb) {
    return new ParquetPlanning(
        request,
        new Origins(files.stream().map(InputFile::name).toList(), "row"),
        new ColumnNames(request.targetTypes()),
        textAsBytes,
        duckDb);
  }
}
