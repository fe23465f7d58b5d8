package dev.waybill.engine.repeat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.convert.JsonSql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leaves one row for each key of a merge, and never picks one by chance. */
public final class UniqueKeys {
  private UniqueKeys() {}

  /**
   * Selects the rows to merge. Of several with one key, the greatest cursor wins; rows that it does
   * not tell apart must be equal.
   *
   * @param rows a table with these columns, and perhaps hidden ones
   * @param origins what the table's column of origins means, if it has one
   */
  public static String select(
      String rows,
      List<Column> columns,
      List<Column> key,
      @Nullable Column cursor,
      @Nullable Origins origins,
      String source,
      DuckDb duckDb) {
    String keys = DuckDbSql.identifiers(key.stream().map(Column::name).toList());
    if (duckDb.queryLong(
            "SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1 LIMIT 1)"
                .formatted(rows, keys))
        == 0) {
      return "FROM " + rows;
    }
    String window =
        "OVER (PARTITION BY %s%s)"
            .formatted(
                keys,
                cursor == null
                    ? ""
                    : " ORDER BY " + DuckDbSql.identifier(cursor.name()) + " DESC NULLS LAST");
    String origin = origins == null ? "0" : SqlScan.ORIGIN;
    duckDb.forEach(
        "SELECT %s, min(%s), max(%2$s) FROM (FROM %s QUALIFY rank() %s = 1) GROUP BY %s HAVING count(*) > 1 AND min(%s) <> max(%6$s) ORDER BY 2 LIMIT 1"
            .formatted(JsonSql.ofRow(key), origin, rows, window, keys, JsonSql.ofRow(columns)),
        row -> {
          String places =
              origins == null
                  ? source + " holds"
                  : "%s and %s hold"
                      .formatted(origins.place(row.getLong(2)), origins.place(row.getLong(3)));
          throw new LoadException(
              ErrorCode.DUPLICATE_KEY,
              "%s the key %s with different values%s"
                  .formatted(
                      places,
                      Texts.shorten(row.getString(1), 200),
                      cursor == null
                          ? "; name the column that tells the later row with --cursor, or add a column to --key"
                          : " and the same cursor; add a column to --key"));
        });
    return "FROM %s QUALIFY row_number() %s = 1".formatted(rows, window);
  }
}
