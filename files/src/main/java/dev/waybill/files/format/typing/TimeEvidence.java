package dev.waybill.files.format.typing;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.typing.Interpretation.Doubt;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What a column's values say about it as a column of dates or times. */
final class TimeEvidence implements Serializable {
  /** The days either side of 1970 that 64 bits of nanoseconds hold, whatever the offset. */
  static final int NANOSECOND_DAYS = 106_749;

  // Facts that hold of some value, a bit each.
  private static final int DATED = 1;
  private static final int UNDATED = 2;
  private static final int TIMED = 4;
  private static final int OFFSET = 8;
  private static final int NO_OFFSET = 16;
  private static final int LONG_FRACTION = 32;
  private static final int NANOSECONDS = 64;
  private static final int FAR = 128;
  private static final int SHORT_YEAR = 256;
  private static final int ORDERED = 512;
  private static final int SURELY_TIME = 1024;

  final SpellingEvidence spellings;
  final Example codeLike = new Example();
  private final TypingRules rules;
  private final boolean compact;
  private int facts;
  private transient @Nullable TimeText text;

  TimeEvidence(TypingRules rules, boolean compact) {
    this.rules = rules;
    this.compact = compact;
    this.spellings = new SpellingEvidence(TimeText.allowed(rules));
  }

  /** Returns whether the value is a date or time. */
  boolean observe(byte[] bytes, int from, int to, long origin, boolean canonical) {
    if (rules.patterns.isEmpty() && observePlain(bytes, from, to)) {
      return true;
    }
    if (text == null) {
      text = new TimeText(rules, compact);
    }
    int valid = text.scan(bytes, from, to, canonical);
    spellings.observe(valid, text.disagreements(), bytes, from, to, origin);
    if (valid == 0) {
      return false;
    }
    if (text.isCodeLike()) {
      codeLike.offer(bytes, from, to, origin);
    }
    Moment moment = text.moment;
    facts |=
        (moment.hasDate ? DATED : UNDATED)
            | (moment.hasTime ? TIMED : 0)
            | (moment.hasOffset ? OFFSET : NO_OFFSET)
            | (moment.fractionDigits > DataType.MICROSECONDS ? LONG_FRACTION : 0)
            | (moment.nanos % 1000 != 0 ? NANOSECONDS : 0)
            | (Math.abs(text.day(Integer.numberOfTrailingZeros(valid))) > NANOSECOND_DAYS ? FAR : 0)
            | (moment.shortYear ? SHORT_YEAR : 0)
            | (text.isCodeLike() ? 0 : SURELY_TIME)
            | (text.dependsOnOrder() ? ORDERED : 0);
    return true;
  }

  /** The short way for an ISO date, alone or with a time of up to microseconds. */
  boolean observePlain(byte[] bytes, int from, int end) {
    int dateEnd = from + IsoText.DATE_LENGTH;
    int day = end < dateEnd ? Moment.NO_DAY : IsoText.day(bytes, from);
    if (day == Moment.NO_DAY) {
      return false;
    }
    boolean timed = end > dateEnd;
    int offsetStart = IsoText.offsetStart(bytes, end);
    boolean offset = timed && IsoText.offset(bytes, offsetStart, end) != IsoText.NO_OFFSET;
    int unit = DataType.MICROSECONDS;
    if (timed && IsoText.time(bytes, dateEnd, offset ? offsetStart : end, unit, unit) < 0) {
      return false;
    }
    spellings.observePlain();
    facts |=
        SURELY_TIME
            | DATED
            | (offset ? OFFSET : NO_OFFSET)
            | (timed ? TIMED : 0)
            | (Math.abs(day) > NANOSECOND_DAYS ? FAR : 0);
    return true;
  }

  void merge(TimeEvidence other) {
    spellings.merge(other.spellings);
    codeLike.merge(other.codeLike);
    facts |= other.facts;
  }

  /** Changes whenever a conclusion may. */
  long state() {
    return (long) facts << 8 | spellings.state();
  }

  boolean isPossible() {
    return spellings.readsAll() && !(has(DATED) && has(UNDATED));
  }

  /** Whether some value can be nothing but a date or time. */
  boolean isSure() {
    return has(SURELY_TIME);
  }

  boolean hasShortYears() {
    return has(SHORT_YEAR);
  }

  boolean dependsOnOrder() {
    return has(ORDERED);
  }

  boolean lacksSomeOffset() {
    return has(NO_OFFSET);
  }

  private boolean has(int fact) {
    return (facts & fact) != 0;
  }

  /** How to read the values into a column whose type is given. */
  Interpretation readingAs(DataType type) {
    return new Interpretation(type, spellings.best(), spellings.openPairs(), Doubt.NONE);
  }

  /** How to read values that are all dates, or all times. */
  Interpretation infer() {
    if (spellings.openPairs() != 0) {
      return Interpretation.text(Doubt.TWO_MEANINGS);
    }
    if (!has(TIMED)) {
      return Interpretation.of(DataType.DATE, spellings.best());
    }
    if (has(FAR) && has(NANOSECONDS)) {
      return Interpretation.text(Doubt.OUT_OF_RANGE);
    }
    TypeKind dated = has(OFFSET) ? TypeKind.TIMESTAMPTZ : TypeKind.TIMESTAMP;
    int size = has(LONG_FRACTION) && !has(FAR) ? DataType.NANOSECONDS : DataType.MICROSECONDS;
    return Interpretation.of(
        DataType.sized(has(DATED) ? dated : TypeKind.TIME, size), spellings.best());
  }
}
