package dev.waybill.files.write.excel;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.write.BatchFormat;
import dev.waybill.files.write.TextFileWriter;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** An xlsx workbook of one sheet as a target. */
public final class XlsxFormat implements BatchFormat {
  static final String OTHER_FORMATS = "write CSV or Parquet";

  private static final int MOST_COLUMNS = 16_384;

  @Override
  public DataType storable(DataType type) {
    if (type.kind().isNested() || !BatchLayout.carries(type)) {
      return DataType.JSON;
    }
    // A batch does not hold the longest intervals.
    return type.kind() == TypeKind.INTERVAL ? DataType.VARCHAR : type;
  }

  @Override
  public List<String> review(List<Column> columns) {
    if (columns.size() > MOST_COLUMNS) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "a sheet holds 16,384 columns, and the table has %s; choose some with --select, or %s"
              .formatted(Texts.count(columns.size(), "column"), OTHER_FORMATS));
    }
    List<String> notices = new ArrayList<>();
    for (Column column : columns) {
      String name = Texts.quote(column.name());
      if (column.name().length() > CellText.LONGEST) {
        throw new LoadException(
            ErrorCode.LIMIT_EXCEEDED,
            "the name of column %s is longer than a cell's 32,767 characters; rename it with --select"
                .formatted(name));
      }
      DataType type = column.type();
      if (type.kind() == TypeKind.TIMESTAMPTZ) {
        notices.add(
            "column %s is written as text in UTC, as Excel's times have no zone; for local times, cast it to TIMESTAMP in --select"
                .formatted(name));
      } else if (!storable(type).equals(type) || type.kind() == TypeKind.BLOB) {
        notices.add(
            "column %s is written as text, as Excel has no %s".formatted(name, type.kind().name()));
      }
    }
    return notices;
  }

  @Override
  public Writer create(
      Path file, TableName table, List<Column> columns, Runnable checkpoint, LoadContext context)
      throws IOException {
    return new SheetLimits(
        new SheetWriter(file, table.name(), columns, checkpoint), table, columns, context);
  }

  @Override
  public long count(Path file) throws IOException {
    return WrittenSheet.countRows(file);
  }

  @Override
  public String read(Path file, List<Column> columns, DuckDb connection, Closer closer)
      throws IOException {
    List<Column> texts = columns.stream().map(column -> column.withType(DataType.VARCHAR)).toList();
    WrittenSheet sheet = closer.add(new WrittenSheet(file, columns, connection.context()));
    ArrowImport rows =
        closer.add(new ArrowImport(connection, new BatchShape(texts, false, false), sheet));
    StringJoiner selected = new StringJoiner(", ");
    for (Column column : columns) {
      String name = identifier(column.name());
      selected.add(TextFileWriter.parse(name, column.type()) + " AS " + name);
    }
    return "SELECT %s FROM (%s)".formatted(selected, rows.query());
  }
}
