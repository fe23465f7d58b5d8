package dev.waybill.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.TransferPair;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** Streams the result of a DuckDB query as batches. It occupies its connection until closed. */
public final class ArrowExport implements BatchReader {
  /** Rows may be wider than they were taken for, so none counts as less than this. */
  private static final int LEAST_ROW_BYTES = 256;

  /** Assumed of a value whose length the source cannot tell. */
  private static final int UNKNOWN_VALUE_BYTES = 1024;

  private static final int FIXED_VALUE_BYTES = 12;

  private final DuckDb duckDb;
  private final BatchShape shape;
  private final Statement statement;
  private final Cancellation.Registration registration;
  private @Nullable ArrowReader reader;

  /**
   * Starts the query.
   *
   * @param query selects the shape's columns, by their names
   * @param rowBytes the size of a row, if known
   */
  public ArrowExport(DuckDb duckDb, String query, BatchShape shape, OptionalLong rowBytes) {
    this(duckDb, query, shape, batchRows(shape, rowBytes, 0, duckDb.context()));
  }

  /** The same, with so many rows in a batch. */
  public ArrowExport(DuckDb duckDb, String query, BatchShape shape, long batchRows) {
    this.duckDb = duckDb;
    this.shape = shape;
    duckDb.execute("SET SESSION jdbc_stream_results = true");
    try {
      statement = duckDb.jdbc().createStatement();
    } catch (SQLException e) {
      throw duckDb.failure(e);
    }
    registration = duckDb.watch(statement);
    String carried =
        shape.allColumns().stream()
            .map(
                column ->
                    "CAST(%s AS %s)"
                        .formatted(
                            DuckDbSql.identifier(column.name()),
                            DuckDbSql.type(BatchLayout.carrier(column.type()))))
            .collect(joining(", ", "SELECT ", " FROM " + DuckDbSql.enclose(query)));
    try {
      DuckDBResultSet result = (DuckDBResultSet) statement.executeQuery(carried);
      reader = (ArrowReader) result.arrowExportStream(duckDb.context().allocator(), batchRows);
    } catch (SQLException e) {
      close();
      LoadException failure = duckDb.failure(e);
      throw failure.getMessage().contains("Invalid result set")
          ? new CauseWithheldException(e)
          : failure;
    }
  }

  /** DuckDB counts a batch in rows, and we in bytes. */
  public static long batchRows(
      BatchShape shape, OptionalLong rowBytes, long inputBytes, LoadContext context) {
    long bytes =
        (long) shape.columns().size() * FIXED_VALUE_BYTES
            + rowBytes.orElseGet(
                () ->
                    UNKNOWN_VALUE_BYTES
                        * shape.allColumns().stream()
                            .filter(column -> varies(column.type()))
                            .count());
    int batchBytes = context.batchBytes(shape.columns().size(), inputBytes);
    return Math.max(1, batchBytes / Math.max(LEAST_ROW_BYTES, bytes));
  }

  private static boolean varies(DataType type) {
    return type.kind().isNested()
        || type.kind() == TypeKind.BLOB
        || BatchLayout.carrier(type).equals(DataType.VARCHAR);
  }

  @Override
  public @Nullable Batch next() {
    ArrowReader stream = requireNonNull(reader);
    try {
      if (!stream.loadNextBatch()) {
        duckDb.callbackFailure().rethrow();
        return null;
      }
      VectorSchemaRoot root = stream.getVectorSchemaRoot();
      List<FieldVector> vectors = new ArrayList<>();
      for (FieldVector reused : root.getFieldVectors()) {
        TransferPair transfer = reused.getTransferPair(reused.getField(), reused.getAllocator());
        transfer.transfer();
        vectors.add((FieldVector) transfer.getTo());
      }
      return shape.batch(root.getRowCount(), vectors);
    } catch (IOException e) {
      throw duckDb.failure(e);
    }
  }

  @Override
  public void close() {
    try (registration;
        statement) {
      if (reader != null) {
        reader.close();
      }
    } catch (IOException | SQLException e) {
      throw DuckDbErrors.translate(e);
    }
  }
}
