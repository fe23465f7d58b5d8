package dev.waybill.motherduck.remote;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.util.List;
import java.util.StringJoiner;

/** Has the service find, in one pass, the type that holds all values of each column of text. */
final class TextTypes {
  private static final int BIGINT_DIGITS = 18;
  private static final String NUMBER = "-?(0|[1-9]\\d*)(\\.\\d+)?";
  private static final String GROUPED = "-?\\d{1,3}(\\.\\d{3})?";
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String MOMENT = DAY + "[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?";

  private record Spelling(DataType type, String pattern) {}

  private static final List<Spelling> SPELLINGS =
      List.of(
          new Spelling(DataType.BOOLEAN, "(?i)true|false"),
          new Spelling(DataType.DATE, DAY),
          new Spelling(DataType.TIMESTAMP, MOMENT),
          new Spelling(DataType.TIMESTAMPTZ, MOMENT + "(Z|[+-]\\d\\d(:?\\d\\d)?)"));

  private TextTypes() {}

  /**
   * @param pointMayGroup whether {@code 1.500} may mean fifteen hundred, and so has to stay text
   */
  static List<DataType> of(
      String query, List<Column> columns, boolean pointMayGroup, SqlConnection service) {
    String types =
        columns.stream()
            .map(column -> typeOf(identifier(column.name()), pointMayGroup))
            .collect(joining(", "));
    return service.query(
        "SELECT unnest([%s]) FROM (%s)".formatted(types, query),
        row -> DataType.parse(row.getString(1)));
  }

  /** An aggregate that gives the type's name. */
  private static String typeOf(String text, boolean pointMayGroup) {
    String whole = "max(length(split_part(ltrim(%s, '-'), '.', 1)))".formatted(text);
    String scale = "max(length(split_part(%s, '.', 2)))".formatted(text);
    StringJoiner type = new StringJoiner(" ", "CASE ", " ELSE 'VARCHAR' END");
    if (pointMayGroup) {
      type.add(
          "WHEN bool_and(%s) AND %s > 0 THEN 'VARCHAR'".formatted(matches(text, GROUPED), scale));
    }
    type.add(
        "WHEN bool_and(%1$s) AND %2$s + %3$s <= %5$s THEN CASE WHEN %2$s + %3$s > %4$s THEN concat('DECIMAL(%5$s,', %3$s, ')') WHEN %3$s > 0 THEN concat('DECIMAL(%4$s,', %3$s, ')') ELSE 'BIGINT' END"
            .formatted(
                matches(text, NUMBER),
                whole,
                scale,
                BIGINT_DIGITS,
                DataType.MAX_DECIMAL_PRECISION));
    for (Spelling spelling : SPELLINGS) {
      type.add(
          "WHEN bool_and(%s) THEN %s"
              .formatted(
                  matches(text, spelling.pattern()), literal(DuckDbSql.type(spelling.type()))));
    }
    return type.toString();
  }

  private static String matches(String text, String pattern) {
    return "regexp_full_match(%s, %s)".formatted(text, literal(pattern));
  }
}
