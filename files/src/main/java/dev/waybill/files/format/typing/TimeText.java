package dev.waybill.files.format.typing;

import static dev.waybill.files.format.typing.Moment.NO_DAY;
import static dev.waybill.files.format.typing.Moment.epochDay;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.files.format.notation.ByteText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a value as a date, a time or both, in each order of day, month and year. A value that
 * leaves no doubt, as ISO's do, reads the same in all three. Reused from value to value.
 */
final class TimeText {
  static final int DAY_FIRST = 0;
  static final int MONTH_FIRST = 1;
  static final int YEAR_FIRST = 2;
  static final int ALL = 0b111;
  private static final int LONGEST = 80;
  private static final String ERA = " bc";

  /** As DuckDB prints it, behind the day. */
  private static final String BRACKETED_ERA = " (bc)";

  final Moment moment = new Moment();
  private final int[] days = new int[3];
  private final List<DatePattern> patterns;
  private final int allowed;
  private final boolean compact;
  private final boolean readsOrdinals;
  private int valid;
  private boolean beforeChrist;
  private boolean bracketedEra;
  private boolean codeLike;

  /**
   * With {@code compact}, for a column that is known to hold dates, 20240131 is one. So are the
   * rare values that databases print: 12345-01-31, 0044-03-15 BC, 0044-03-15 (BC) and 24:00:00.
   */
  TimeText(TypingRules rules, boolean compact) {
    this.patterns = rules.patterns;
    this.allowed = allowed(rules);
    this.compact = compact;
    this.readsOrdinals = !rules.areFirstRules();
  }

  /** The orders that the options leave open, a bit each. */
  static int allowed(TypingRules rules) {
    return rules.patterns.isEmpty()
        ? ALL
        : 1 << rules.patterns.get(rules.patterns.size() - 1).order();
  }

  /** Reads a trimmed slice that is not empty, and returns the orders in which it is valid. */
  int scan(byte[] bytes, int from, int to, boolean canonical) {
    valid = 0;
    codeLike = false;
    if (to - from > LONGEST) {
      return 0;
    }
    for (int i = 0; !canonical && i < patterns.size(); i++) {
      moment.start(bytes, from, to);
      if (setDay(patterns.get(i).read(moment))) {
        valid = allowed;
        return valid;
      }
    }
    beforeChrist =
        compact && to - from > ERA.length() && ByteText.isWord(bytes, to - ERA.length(), to, ERA);
    moment.start(bytes, from, beforeChrist ? to - ERA.length() : to);
    bracketedEra = compact && !beforeChrist && hasBracketedEra(bytes, from, to);
    beforeChrist |= bracketedEra;
    boolean timeAlone = to - from > 3 && (bytes[from + 1] == ':' || bytes[from + 2] == ':');
    if (timeAlone ? readTimeAlone() : readDateAndTime(canonical)) {
      for (int order = 0; order < days.length; order++) {
        valid |= days[order] == NO_DAY ? 0 : 1 << order;
      }
    }
    valid &= allowed;
    return valid;
  }

  private static boolean hasBracketedEra(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] != ' ') {
      at++;
    }
    int end = at + BRACKETED_ERA.length();
    return end <= to
        && bytes[at + 1] == '('
        && new String(bytes, at, end - at, US_ASCII).equalsIgnoreCase(BRACKETED_ERA);
  }

  /**
   * The pairs of orders that give the last value different meanings; see {@link SpellingEvidence}.
   */
  int disagreements() {
    return (differ(0, 1) ? 1 : 0) | (differ(0, 2) ? 2 : 0) | (differ(1, 2) ? 4 : 0);
  }

  /** Whether the last value is valid in only some orders, or means different days in them. */
  boolean dependsOnOrder() {
    return days[0] != days[1] || days[0] != days[2];
  }

  /** Whether the last value may as well be a score, as 3:16, or a version, as 2023.10.1. */
  boolean isCodeLike() {
    return codeLike;
  }

  int day(int order) {
    return days[order];
  }

  private boolean differ(int one, int other) {
    return (valid >> one & valid >> other & 1) != 0 && days[one] != days[other];
  }

  private boolean setDay(int day) {
    Arrays.fill(days, day);
    return day != NO_DAY;
  }

  private boolean readTimeAlone() {
    return !beforeChrist
        && setDay(0)
        && (readTime() || (compact && moment.isEndOfDay()))
        && moment.atEnd();
  }

  private boolean readDateAndTime(boolean canonical) {
    moment.hasDate = true;
    if (moment.weekdayName()) {
      moment.accept(',');
      moment.spaces();
    }
    if (!(ByteText.isDigit(moment.peek())
        ? readDate(canonical)
        : !beforeChrist && readFromMonthName())) {
      return false;
    }
    for (int i = 0; bracketedEra && i < BRACKETED_ERA.length(); i++) {
      moment.accept(moment.peek());
    }
    if (moment.atEnd()) {
      return true;
    }
    boolean parted = moment.accept('T') || moment.accept(',');
    if (!(moment.spaces() || parted) || !readTime()) {
      return false;
    }
    moment.spaces();
    return moment.atEnd() || (moment.offset() && moment.atEnd());
  }

  private boolean readDate(boolean canonical) {
    int first = moment.number(8);
    int firstLength = moment.length;
    if (beforeChrist || (compact && firstLength > 4 && firstLength < 8)) {
      return firstLength >= 4 && first > 0 && readAfterFarYear(beforeChrist ? 1 - first : first);
    }
    if (firstLength == 8) {
      return compact
          && !canonical
          && setDay(epochDay(first / 10_000, first / 100 % 100, first % 100));
    }
    if (firstLength != 4 && firstLength > 2) {
      return false;
    }
    int separator = moment.peek();
    boolean punctuated = moment.accept('-') || moment.accept('/') || moment.accept('.');
    // Where the parts are ordinals, each has its dot: 2019. 04. 19. and 19. 4. 2019.
    boolean dotted = separator == '.' && readsOrdinals;
    boolean spaced = dotted && moment.spaces();
    if (!punctuated || !ByteText.isDigit(moment.peek())) {
      return readAroundMonthName(first, firstLength);
    }
    int second = moment.number(2);
    int secondLength = moment.length;
    if (!moment.accept(separator) || (spaced && !moment.spaces())) {
      return false;
    }
    int third = moment.number(firstLength == 4 ? 2 : 4);
    boolean ordinal = dotted && (moment.accept('.') || spaced);
    if (firstLength == 4) {
      codeLike =
          !ordinal && moment.atEnd() && (separator == '.' || secondLength < 2 || moment.length < 2);
      return setDay(epochDay(first, second, third));
    }
    // Unpadded, 1.2.10 is a version and 1-2-10 a part number.
    boolean padded = firstLength == 2 && secondLength == 2;
    boolean shortYear = moment.length == 2 && (padded || separator == '/');
    if (moment.length != 4 && !shortYear) {
      return false;
    }
    int year = shortYear ? moment.fullYear(third) : third;
    days[DAY_FIRST] = epochDay(year, second, first);
    days[MONTH_FIRST] = epochDay(year, first, second);
    days[YEAR_FIRST] =
        shortYear && separator == '-' ? epochDay(moment.fullYear(first), second, third) : NO_DAY;
    return true;
  }

  /** Reads the rest of an ISO date, in a year that counts 1 BC as 0. */
  private boolean readAfterFarYear(int year) {
    int month = moment.accept('-') ? moment.twoDigits() : -1;
    int day = moment.accept('-') ? moment.twoDigits() : -1;
    try {
      long epochDay = LocalDate.of(year, month, day).toEpochDay();
      return Math.abs(epochDay) < BatchLayout.DATE_INFINITY && setDay((int) epochDay);
    } catch (DateTimeException noSuchDay) {
      return false;
    }
  }

  /** Reads the rest of {@code 5 March 2024}, {@code 05-Mar-24} or {@code 2024-Mar-05}. */
  private boolean readAroundMonthName(int first, int firstLength) {
    skipOrdinal();
    moment.spaces();
    int month = moment.monthName();
    if (month < 0) {
      return false;
    }
    skipPunctuation();
    return setDay(
        firstLength == 4
            ? epochDay(first, month, moment.number(2))
            : epochDay(readYear(), month, first));
  }

  /** Reads {@code March 5th, 2024} or {@code Mar-05-2024}. */
  private boolean readFromMonthName() {
    int month = moment.monthName();
    if (month < 0) {
      return false;
    }
    skipPunctuation();
    int day = moment.number(2);
    skipOrdinal();
    return skipPunctuation() && setDay(epochDay(readYear(), month, day));
  }

  private int readYear() {
    int year = moment.number(4);
    if (moment.length == 2) {
      return moment.fullYear(year);
    }
    return moment.length == 4 ? year : -1;
  }

  private boolean skipOrdinal() {
    return moment.word("st") || moment.word("nd") || moment.word("rd") || moment.word("th");
  }

  private boolean skipPunctuation() {
    boolean found =
        moment.accept('-') || moment.accept('/') || moment.accept('.') || moment.accept(',');
    return moment.spaces() || found;
  }

  private boolean readTime() {
    moment.hasTime = true;
    moment.hour = moment.number(2);
    if (!moment.accept(':')) {
      moment.minute = -1;
      return false;
    }
    moment.minute = moment.twoDigits();
    codeLike = !moment.hasDate && moment.atEnd();
    if (moment.accept(':')) {
      moment.second = moment.twoDigits();
      if ((moment.accept('.') || moment.accept(',')) && !moment.fraction()) {
        return false;
      }
    }
    moment.spaces();
    moment.halfOfDay();
    return moment.isValidTime();
  }
}
