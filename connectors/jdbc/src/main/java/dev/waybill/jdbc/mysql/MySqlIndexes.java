package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.jdbc.type.JdbcColumn;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An index for a merge's key. It has 3,072 bytes, so it holds only the start of a long value. */
final class MySqlIndexes {
  private static final int MOST_COLUMNS = 8;
  private static final int PREFIX = 64;
  private static final Pattern SIZED = Pattern.compile("(?i)(?:var)?(?:char|binary)\\((\\d+)\\).*");

  private MySqlIndexes() {}

  /** What follows the columns in CREATE TABLE, with its comma; empty if none can be indexed. */
  static String clause(MySql database, List<JdbcColumn> key) {
    String columns =
        key.stream()
            .filter(
                column -> !column.typeName().matches("(?i)json|geom.*|.*(point|string|polygon)"))
            .limit(MOST_COLUMNS)
            .map(
                column ->
                    database.quote(column.name()) + (isLong(column) ? "(" + PREFIX + ")" : ""))
            .collect(joining(", "));
    return columns.isEmpty() ? "" : ", KEY (" + columns + ")";
  }

  private static boolean isLong(JdbcColumn column) {
    Matcher sized = SIZED.matcher(column.typeName());
    return sized.matches()
        ? Integer.parseInt(sized.group(1)) > PREFIX
        : column.typeName().matches("(?i)[a-z]*(text|blob).*");
  }
}
