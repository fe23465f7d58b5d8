package dev.waybill.delta;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ScanQuery;
import io.delta.kernel.types.StructType;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** The wanted actions of a Parquet checkpoint, each as the line that a commit would have. */
final class CheckpointLines implements LogActions.Lines {
  private static final BatchShape LINES =
      new BatchShape(List.of(Column.of("line", DataType.VARCHAR)), false, false);

  private final Scan scan;
  private final ArrowExport export;
  private Iterator<String> lines = Collections.emptyIterator();

  CheckpointLines(
      DataFile file, StructType schema, TableStore store, DuckDb connection, Closer closer) {
    ParquetTable table =
        new ParquetTable(
            Schemas.fields(schema, Schemas.Mapping.NONE), List.of(file), null, null, List.of());
    scan = table.scan(ReadRequest.DEFAULT, store, connection);
    List<String> kinds = schema.fieldNames().stream().map(DuckDbSql::identifier).toList();
    String query =
        "SELECT to_json(struct_pack(%s)) AS line FROM (%s) WHERE %s IS NOT NULL"
            .formatted(
                String.join(", ", kinds),
                ScanQuery.openStrictly(scan, connection, closer),
                String.join(" IS NOT NULL OR ", kinds));
    export =
        closer.add(
            diagnosing(() -> new ArrowExport(connection, query, LINES, OptionalLong.empty())));
  }

  @Override
  public @Nullable String next() {
    while (!lines.hasNext()) {
      try (Batch batch = diagnosing(() -> Optional.ofNullable(export.next())).orElse(null)) {
        if (batch == null) {
          return null;
        }
        VarCharVector texts = (VarCharVector) batch.vectors().get(0);
        lines =
            IntStream.range(0, batch.rowCount())
                .mapToObj(row -> new String(texts.get(row), StandardCharsets.UTF_8))
                .toList()
                .iterator();
      }
    }
    return lines.next();
  }

  private <T> T diagnosing(Supplier<T> step) {
    LoadException failure;
    try {
      return step.get();
    } catch (CauseWithheldException e) {
      failure =
          new LoadException(
              ErrorCode.MALFORMED_INPUT,
              Texts.printable(scan.fileNames().get(0))
                  + " cannot be read as a checkpoint; put it back from a backup",
              e);
    } catch (LoadException e) {
      failure = e;
    }
    if (scan instanceof SqlScan sql) {
      sql.diagnose(failure);
    }
    throw failure;
  }
}
