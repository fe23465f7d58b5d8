package dev.waybill.files.format.notation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.sql.analysis.SqlText;
import org.jspecify.annotations.Nullable;

/**
 * What R, spreadsheets and databases write in place of a value. Among numbers, dates or truth
 * values it is NULL. Among text it is text, for NA is also Namibia.
 */
public final class MissingMarks {
  private static final int LONGEST = 4;

  private MissingMarks() {}

  /** Whether a trimmed slice is such a mark. A dash is none: accountants write it for zero. */
  public static boolean isMark(byte[] bytes, int from, int to) {
    if (to - from == 2) {
      return (bytes[from] == 'N' && bytes[from + 1] == 'A')
          || (bytes[from] == '\\' && bytes[from + 1] == 'N');
    }
    return to - from <= LONGEST
        && (ByteText.isWord(bytes, from, to, "null")
            || ByteText.isWord(bytes, from, to, "n/a")
            || ByteText.isWord(bytes, from, to, "#n/a"));
  }

  /**
   * Whether some SQL deals with marks itself, as {@code nullif(x, 'NA')} does, and so needs them.
   */
  public static boolean areNamedIn(@Nullable String sql) {
    return sql != null && SqlText.strings(sql).stream().anyMatch(MissingMarks::isMark);
  }

  public static boolean isMark(String text) {
    if (text.length() > LONGEST) {
      return false;
    }
    byte[] bytes = text.getBytes(UTF_8);
    return isMark(bytes, 0, bytes.length);
  }
}
