package dev.waybill.compat.lakexpress.job;

import dev.waybill.api.Texts;
import dev.waybill.api.options.CursorRange.Boundary;
import dev.waybill.compat.lakexpress.flags.Exit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code --incremental_table}.
 *
 * @param boundary which rows at the watermark are exported
 * @param start the least value of the first export
 * @param merges whether published rows replace those with the same key
 */
public record IncrementalSpec(
    TablePattern table,
    String column,
    String type,
    Boundary boundary,
    @Nullable String start,
    boolean merges) {

  private static final Pattern SPELLING =
      Pattern.compile(
          "([^:]+):([^:]+):(date|datetime|int|bigint|auto)(?::([ie]))?(?:@([^!]+))?(?:!(append|upsert|delete_insert))?",
          Pattern.CASE_INSENSITIVE);

  static IncrementalSpec parse(String text) {
    Matcher parts = SPELLING.matcher(text.strip());
    if (!parts.matches()) {
      throw Exit.USAGE.because(
          "--incremental_table %s cannot be read; write SCHEMA.TABLE:COLUMN:TYPE[:i|:e][@START][!STRATEGY], with the type date, datetime, int, bigint or auto, and the strategy append, upsert or delete_insert"
              .formatted(Texts.quote(text)));
    }
    return new IncrementalSpec(
        TablePattern.parse(parts.group(1)),
        parts.group(2),
        parts.group(3).toLowerCase(Locale.ROOT),
        parts.group(4) == null
            ? Boundary.MISSING
            : parts.group(4).equalsIgnoreCase("i") ? Boundary.ALL : Boundary.NONE,
        parts.group(5),
        parts.group(6) != null && !parts.group(6).equalsIgnoreCase("append"));
  }
}
