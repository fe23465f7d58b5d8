package dev.waybill.sql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/**
 * What the batches of a stream hold: columns, and perhaps origins and raw texts, which in SQL are
 * two more columns.
 *
 * @param marksAbsent whether SQL has a third; in a batch, that is always one of the columns
 */
public record BatchShape(
    List<Column> columns, boolean hasOrigins, boolean hasRawTexts, boolean marksAbsent)
    implements Serializable {

  public BatchShape(List<Column> columns, boolean hasOrigins, boolean hasRawTexts) {
    this(columns, hasOrigins, hasRawTexts, false);
  }

  /** The shape of a scan's rows. */
  public static BatchShape of(Scan scan, LoadContext context) {
    return new BatchShape(
        scan.columns(), scan.origins() != null, scan.hasRawText() && context.keepsRawText());
  }

  public BatchShape withColumns(List<Column> newColumns) {
    return new BatchShape(newColumns, hasOrigins, hasRawTexts, marksAbsent);
  }

  /** The same rows, in which a last column of {@link Write.Merge#ABSENT} is hidden from SQL. */
  public BatchShape hidingAbsent() {
    int last = columns.size() - 1;
    return last > 0 && columns.get(last).equals(ReadRequest.ABSENT_MARKS)
        ? new BatchShape(columns.subList(0, last), hasOrigins, hasRawTexts, true)
        : this;
  }

  /** The columns that say what a row lacks, and where it came from. */
  public List<Column> hiddenColumns() {
    List<Column> hidden = new ArrayList<>();
    if (marksAbsent) {
      hidden.add(Column.of(Write.Merge.ABSENT, DataType.VARCHAR));
    }
    if (hasOrigins) {
      hidden.add(Column.of(SqlScan.ORIGIN, DataType.BIGINT));
    }
    if (hasRawTexts) {
      hidden.add(Column.of(SqlScan.RAW_TEXT, DataType.VARCHAR));
    }
    return hidden;
  }

  /** The columns, then the hidden ones: the order of {@link Batch#allVectors}. */
  public List<Column> allColumns() {
    return Stream.concat(columns.stream(), hiddenColumns().stream()).toList();
  }

  /** A query with these columns and no rows, to try other SQL on. */
  public String emptyQuery() {
    return allColumns().stream()
        .map(
            column ->
                "CAST(NULL AS %s) AS %s"
                    .formatted(DuckDbSql.type(column.type()), DuckDbSql.identifier(column.name())))
        .collect(joining(", ", "SELECT ", " WHERE false"));
  }

  Batch batch(int rowCount, List<FieldVector> allVectors) {
    int count = columns.size();
    return new Batch(
        rowCount,
        allVectors.subList(0, count),
        hasOrigins ? (BigIntVector) allVectors.get(count) : null,
        hasRawTexts ? (VarCharVector) allVectors.get(allVectors.size() - 1) : null);
  }
}
