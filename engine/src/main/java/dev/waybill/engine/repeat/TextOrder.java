package dev.waybill.engine.repeat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.regex.Pattern;

/**
 * Refuses a cursor of text that spells numbers or times out of their order: as text, 10 comes
 * before 9.
 */
final class TextOrder {
  private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?([./-])\\d\\d?\\1\\d{4}\\b");

  private TextOrder() {}

  /**
   * A condition that a column's text is less than a literal's, and its number or instant greater.
   */
  static String misplaced(String column, String literal) {
    return "(%s < %s AND (%s > %s OR %s > %s))"
        .formatted(
            column, literal, number(column), number(literal), instant(column), instant(literal));
  }

  /** Where the offset changes, as when summer time ends, the later time may be the lesser text. */
  private static String instant(String text) {
    return "CASE WHEN regexp_matches(%1$s, '^\\d{4}-.*:.*(Z|[+-]\\d\\d(:?\\d\\d)?)$') THEN TRY_CAST(%1$s AS TIMESTAMPTZ) END"
        .formatted(text);
  }

  private static String number(String text) {
    return "CASE WHEN regexp_full_match(%1$s, '-?\\d+(\\.\\d+)?') THEN TRY_CAST(%1$s AS DOUBLE) END"
        .formatted(text);
  }

  /**
   * @param greatest the cursor's new value
   */
  static void require(String rows, String column, String greatest, DuckDb duckDb) {
    if (YEAR_LAST.matcher(greatest).lookingAt()) {
      throw refusal(column, "dates", greatest, "--date-format or --timestamp-format");
    }
    if (duckDb.queryLong(
            "SELECT count(*) FROM %s WHERE %s"
                .formatted(rows, misplaced(column, DuckDbSql.literal(greatest))))
        > 0) {
      throw greatest.contains(":")
          ? refusal(column, "times with offsets", greatest, "--type COLUMN=TIMESTAMPTZ")
          : refusal(column, "numbers", greatest, "--type");
    }
  }

  private static LoadException refusal(String column, String kind, String value, String option) {
    return new LoadException(
        ErrorCode.COLUMN_MISMATCH,
        "the cursor %s is read as text, which puts %s such as %s in the wrong order; give it its type with %s"
            .formatted(column, kind, Texts.quote(value), option));
  }
}
