package dev.waybill.ducklake.catalog;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Copies a catalog's table to the embedded DuckDB, with each value as the text that casts back. */
final class TextCopy {
  private TextCopy() {}

  /** As {@link CatalogTransaction#copyTo}. */
  static void run(
      CatalogTransaction catalog,
      String copy,
      String table,
      List<Column> columns,
      String condition,
      DuckDb duckDb) {
    duckDb.execute(
        IntStream.range(0, columns.size())
            .mapToObj(i -> "c" + i + " " + DuckDbSql.type(columns.get(i).type()))
            .collect(joining(", ", "CREATE TABLE " + copy + " (", ")")));
    String read = catalog.dialect() == CatalogDialect.DUCKDB ? "CAST(%s AS VARCHAR)" : "%s";
    List<String> rows =
        catalog.select(
            "SELECT %s FROM %s WHERE %s"
                .formatted(
                    columns.stream()
                        .map(column -> read.formatted(CatalogDialect.name(column.name())))
                        .collect(joining(", ")),
                    CatalogDialect.name(table),
                    condition),
            row -> {
              StringJoiner values = new StringJoiner(", ", "(", ")");
              for (int i = 0; i < columns.size(); i++) {
                values.add(value(row, i + 1, columns.get(i).type()));
              }
              return values.toString();
            });
    for (List<String> some : CatalogBatch.chunks(rows)) {
      duckDb.execute("INSERT INTO %s VALUES %s".formatted(copy, String.join(", ", some)));
    }
  }

  private static String value(ResultSet row, int column, DataType type) throws SQLException {
    Object stored = row.getObject(column);
    if (stored == null) {
      return "NULL";
    }
    if (stored instanceof byte[] bytes && type.kind() == TypeKind.BLOB) {
      return "unhex('%s')".formatted(HexFormat.of().formatHex(bytes));
    }
    String text =
        stored instanceof byte[] bytes
            ? new String(bytes, UTF_8)
            : stored instanceof Double number ? number.toString() : row.getString(column);
    return "CAST(%s AS %s)".formatted(literal(text), DuckDbSql.type(type));
  }
}
