package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.notation.MissingMarks;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What the user and the format say about the values of one table. Immutable. */
public final class TypingRules implements Serializable {
  /** What {@code 1.500} and {@code 1,500} mean where nothing else in their column tells. */
  public enum DecimalMark {
    /** One and a half, and fifteen hundred: as in a comma-separated file. */
    POINT,
    /** Either has two meanings. */
    UNKNOWN
  }

  final FileOptions options;
  final ZoneId zone;
  final DecimalMark mark;
  final List<DatePattern> patterns = new ArrayList<>();
  private final ReadRequest request;
  private final byte[][] nullTexts;

  /** Refuses a date or timestamp format that cannot be read. */
  public TypingRules(FileOptions options, ReadRequest request, ZoneId zone, DecimalMark mark) {
    this.options = options;
    this.request = request;
    this.zone = zone;
    this.mark = mark;
    nullTexts = new byte[options.nullTexts().size()][];
    for (int i = 0; i < nullTexts.length; i++) {
      nullTexts[i] = options.nullTexts().get(i).getBytes(UTF_8);
    }
    if (options.timestampFormat() != null) {
      patterns.add(new DatePattern("--timestamp-format", options.timestampFormat()));
    }
    if (options.dateFormat() != null) {
      patterns.add(new DatePattern("--date-format", options.dateFormat()));
    }
  }

  DataType inferredDecimal(int wholeDigits, int scale) {
    return request.inferredDecimal(wholeDigits, scale);
  }

  /** An empty profile for the column of this name. */
  public ColumnProfile profile(String column) {
    DataType declared = request.declaredType(column);
    DataType wanted = declared != null ? declared : request.targetType(column);
    if (wanted == null && options.allText()) {
      wanted = DataType.VARCHAR;
    }
    return new ColumnProfile(column, this, wanted, declared != null, false);
  }

  /**
   * An empty profile for values that must take a type.
   *
   * @param declared whether the user named the type, which permits more than a target's column does
   */
  public ColumnProfile profile(String column, DataType type, boolean declared) {
    return new ColumnProfile(column, this, type, declared, false);
  }

  /**
   * An empty profile for the strings of a format that has numbers and truth values of its own. They
   * may be dates or times, but one that looks like a number was quoted on purpose, and stays text.
   */
  public ColumnProfile profileOfStrings(String column) {
    return new ColumnProfile(column, this, null, false, true);
  }

  /**
   * Whether a value is empty or one of the user's spellings of NULL. Readers ask this of unquoted
   * values. One that they pass on all the same is NULL in any column but a text column.
   */
  public boolean isNull(byte[] bytes, int from, int to) {
    if (from == to) {
      return true;
    }
    for (byte[] text : nullTexts) {
      if (Arrays.equals(bytes, from, to, text, 0, text.length)) {
        return true;
      }
    }
    return false;
  }

  /** See {@link ReadRequest#firstRules}. */
  boolean areFirstRules() {
    return request.firstRules();
  }

  /**
   * Whether a trimmed value is NULL in a column of numbers, dates or truth values.
   *
   * @param inferred whether the column's type is open
   */
  public boolean isMissingMark(byte[] bytes, int from, int to, boolean inferred) {
    return MissingMarks.isMark(bytes, from, to)
        && !areFirstRules()
        && !(inferred && request.keepsMarks());
  }

  boolean hasNullTexts() {
    return nullTexts.length > 0;
  }
}
