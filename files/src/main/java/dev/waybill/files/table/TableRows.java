package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Writes the queries that read a table's files on one connection. */
final class TableRows {
  private final ParquetTable table;
  private final List<TableField> fields;
  private final DeletedRows deleted;
  private final UnaryOperator<String> withoutDeletedValues;

  TableRows(ParquetTable table, TableStore store, DuckDb connection, Closer closer) {
    this.table = table;
    fields = table.fieldsRead();
    deleted = closer.add(new DeletedRows(table.files(), store, connection));
    withoutDeletedValues =
        table.valueDeletes() == null
            ? UnaryOperator.identity()
            : table.valueDeletes().open(table.files(), store, connection, closer);
  }

  /**
   * A branch for {@link #union}, from files that agree in their layout, their mapped fields, their
   * cutoff, the columns of their constants, and whether they have deleted positions.
   *
   * @param indexes of the table's files
   * @param locals their content, from {@code firstRow} on
   */
  String branch(
      List<Integer> indexes,
      List<Path> locals,
      List<StoredField> layout,
      SparkCalendar calendar,
      long firstRow) {
    List<DataFile> files = indexes.stream().map(table.files()::get).toList();
    DataFile first = files.get(0);
    String file = FileSql.perFile(indexes.stream(), DataType.BIGINT);
    String position = "(stored.file_row_number + %s)".formatted(firstRow);
    List<String> values = new ArrayList<>();
    for (TableField field : fields) {
      String value =
          first.constants().containsKey(field.name())
              ? FileSql.perFile(files.stream().map(each -> constant(each, field)), field.type())
              : new FieldProjection(calendar)
                  .of(
                      first.mappedFields().getOrDefault(field.name(), field),
                      values.size(),
                      layout,
                      FileSql::column,
                      0);
      values.add(
          field.equals(TableField.ROW_ID)
              ? "coalesce(%s, %s + %s)"
                  .formatted(
                      value,
                      FileSql.perFile(files.stream().map(DataFile::firstRowId), DataType.BIGINT),
                      position)
              : value);
    }
    StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    if (first.cutoff() != null) {
      where.add(first.cutoff().condition(layout));
    }
    if (first.deletedPositions() != null) {
      where.add(deleted.isLive(file, position));
    }
    String rows = select(values, file, position, FileSql.parquet(locals, layout) + where);
    return first.cutoff() == null ? rows : FileSql.afterDeletes(rows);
  }

  /** The branches for {@link #union} that read the inlined rows. */
  List<String> inlined() {
    List<String> branches = new ArrayList<>();
    for (InlinedRows rows : table.inlined()) {
      branches.add(
          select(
              IntStream.range(0, fields.size())
                  .mapToObj(
                      i -> FieldProjection.of(fields.get(i), i, rows.fields(), FileSql::column))
                  .toList(),
              "CAST(%s AS BIGINT)".formatted(table.files().size() + branches.size()),
              FileSql.column(rows.fields().size() - 1),
              rows.copy() + " AS stored"));
    }
    return branches;
  }

  private String select(List<String> values, String file, String position, String from) {
    // The names come last, where none can be taken for a column of the file's.
    return "SELECT * FROM (SELECT %s, (%s << %s) + %s + 1 FROM %s) AS named(%s, %s)"
        .formatted(
            String.join(", ", values),
            file,
            Origins.NUMBER_BITS,
            position,
            from,
            names(fields),
            SqlScan.ORIGIN);
  }

  private static String constant(DataFile file, TableField field) {
    String value = file.constants().get(field.name());
    return value == null ? "NULL" : literal(value);
  }

  /** The table's columns, and the origin. */
  String union(List<String> branches) {
    return branches.isEmpty()
        ? new BatchShape(table.columns(), true, false).emptyQuery()
        : "SELECT %s, %s FROM (%s)"
            .formatted(
                names(table.fields()),
                SqlScan.ORIGIN,
                withoutDeletedValues.apply(FileSql.union(branches)));
  }

  private static String names(List<TableField> fields) {
    return DuckDbSql.identifiers(fields.stream().map(TableField::name).toList());
  }
}
