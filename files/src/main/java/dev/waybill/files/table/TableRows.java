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
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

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
   * A part for {@link #union}, from files of one layout. All of them have deleted positions, or
   * none.
   *
   * @param indexes of the table's files
   * @param locals their content, from {@code firstRow} on
   */
  String part(
      List<Integer> indexes,
      List<Path> locals,
      List<StoredField> layout,
      SparkCalendar calendar,
      long firstRow) {
    List<DataFile> files = indexes.stream().map(table.files()::get).toList();
    String file = FileSql.perFile(indexes.stream(), DataType.BIGINT);
    String position = "(stored.file_row_number + %s)".formatted(firstRow);
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < fields.size(); i++) {
      TableField field = fields.get(i);
      select.add(
          files.get(0).constants().containsKey(field.name())
              ? FileSql.perFile(files.stream().map(each -> constant(each, field)), field.type())
              : new Projection(calendar).of(field, i, layout, FileSql::column, 0));
    }
    // The names come last, where none can be taken for a column of the file's.
    return "SELECT * FROM (SELECT %s, (%s << %s) + %s + 1 FROM %s%s) AS named(%s, %s)"
        .formatted(
            select,
            file,
            Origins.NUMBER_BITS,
            position,
            FileSql.parquet(locals, layout),
            files.get(0).deletedPositions() == null
                ? ""
                : " WHERE " + deleted.isLive(file, position),
            names(fields),
            SqlScan.ORIGIN);
  }

  private static String constant(DataFile file, TableField field) {
    String value = file.constants().get(field.name());
    return value == null ? "NULL" : literal(value);
  }

  /** The table's columns, and the origin. */
  String union(List<String> parts) {
    return parts.isEmpty()
        ? new BatchShape(table.columns(), true, false).emptyQuery()
        : "SELECT %s, %s FROM (%s)"
            .formatted(
                names(table.fields()),
                SqlScan.ORIGIN,
                withoutDeletedValues.apply(FileSql.union(parts)));
  }

  private static String names(List<TableField> fields) {
    return DuckDbSql.identifiers(fields.stream().map(TableField::name).toList());
  }
}
