package dev.waybill.files.format.typing;

import static dev.waybill.files.format.typing.IsoText.DATE_LENGTH;
import static dev.waybill.files.format.typing.IsoText.TIME_LENGTH;
import static dev.waybill.files.format.typing.Moment.SECONDS_PER_DAY;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.notation.ByteText;
import dev.waybill.sql.convert.ClockChanges;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.jspecify.annotations.Nullable;

/** Writes dates, times and timestamps. */
final class TimeWriter extends FixedWidthWriter {
  private final DataType type;
  private final TypeKind kind;

  /** The digits of a second's fraction that the vector counts. */
  private final int unit;

  /** Whether ISO text may take the short way: no option gives it another meaning. */
  private final boolean plain;

  private @Nullable TimeText text;

  TimeWriter(ColumnPlan plan, BaseFixedWidthVector vector) {
    super(plan, vector);
    type = plan.type();
    kind = type.kind();
    unit = type.inNanoseconds() ? DataType.NANOSECONDS : DataType.MICROSECONDS;
    TypingRules rules = plan.profile.rules;
    plain =
        rules.patterns.isEmpty()
            && kind != TypeKind.TIME
            && rules.options.nullTexts().stream().allMatch(word -> word.length() < DATE_LENGTH);
  }

  @Override
  int storeAll(int row, int count, byte[] bytes, long[] slices, int first, int step) {
    for (int i = 0; i < count; i++) {
      long slice = slices[first + i * step];
      if (!(Slices.isVerbatim(slice)
          ? storePlain(row + i, bytes, Slices.from(slice), Slices.to(slice))
          : storeEmpty(i, slice))) {
        return i;
      }
    }
    return count;
  }

  @Override
  boolean storePlain(int row, byte[] bytes, int from, int end) {
    int day = plain && end - from >= DATE_LENGTH ? IsoText.day(bytes, from) : Moment.NO_DAY;
    if (day == Moment.NO_DAY) {
      return false;
    }
    if (kind != TypeKind.DATE) {
      return storePlainTime(row, day, bytes, from + DATE_LENGTH, end);
    }
    if (end - from > DATE_LENGTH) {
      return false;
    }
    store(row, day, 0);
    return true;
  }

  private boolean storePlainTime(int row, int day, byte[] bytes, int from, int end) {
    if (end - from <= TIME_LENGTH || Math.abs(day) > TimeEvidence.NANOSECOND_DAYS) {
      return false;
    }
    int to = end;
    int offset = 0;
    if (kind == TypeKind.TIMESTAMPTZ) {
      to = IsoText.offsetStart(bytes, end);
      offset = IsoText.offset(bytes, to, end);
    }
    long time = IsoText.time(bytes, from, to, type.size(), unit);
    if (time < 0 || offset == IsoText.NO_OFFSET) {
      return false;
    }
    store(row, ((long) day * SECONDS_PER_DAY - offset) * TENS[unit] + time, 0);
    return true;
  }

  @Override
  Outcome convert(int row, byte[] bytes, int from, int to, boolean canonical) {
    if (text == null) {
      text = new TimeText(plan.profile.rules, !plan.profile.isInferred());
    }
    Interpretation reading = plan.reading;
    int valid = text.scan(bytes, from, to, canonical);
    boolean past = bytes[from] == '-';
    String fault;
    if (kind != TypeKind.TIME && ByteText.isWord(bytes, past ? from + 1 : from, to, "infinity")) {
      long end = kind == TypeKind.DATE ? BatchLayout.DATE_INFINITY : BatchLayout.TIMESTAMP_INFINITY;
      return put(row, past ? -end : end);
    } else if (valid == 0 || text.moment.hasDate == (kind == TypeKind.TIME)) {
      fault =
          "is not a valid "
              + type
              + "; correct it, name its form with "
              + (kind == TypeKind.DATE ? "--date-format" : "--timestamp-format")
              + ", or pass --null if it means no value";
    } else if ((valid >> reading.spelling() & 1) == 0) {
      fault = "has day and month in another order than the column's other values; correct it";
    } else if ((text.disagreements() & reading.openPairs()) != 0) {
      fault = "has two meanings; " + Explanation.DATE_REMEDY;
    } else {
      fault = storeMoment(row, text.day(reading.spelling()), text.moment);
    }
    return fault == null ? Outcome.WRITTEN : refuse(bytes, from, to, fault);
  }

  /** Returns what is wrong with the moment, if it cannot be stored. */
  private @Nullable String storeMoment(int row, int day, Moment moment) {
    if (moment.hasOffset && kind != TypeKind.TIMESTAMPTZ) {
      return "would lose its offset as " + type + "; use a TIMESTAMPTZ column";
    }
    if (kind == TypeKind.DATE) {
      if (moment.secondOfDay() != 0 || moment.nanos != 0) {
        return "would lose its time as DATE; use a TIMESTAMP column";
      }
      put(row, day);
      return null;
    }
    if (moment.nanos % TENS[DataType.NANOSECONDS - type.size()] != 0) {
      return "would be rounded as " + type + "; " + plan.widening();
    }
    long second = (long) day * SECONDS_PER_DAY + moment.secondOfDay() - moment.offsetSeconds;
    if (kind == TypeKind.TIMESTAMPTZ && !moment.hasOffset) {
      ZoneRules zone = plan.profile.rules.zone.getRules();
      List<ZoneOffset> offsets =
          zone.getValidOffsets(LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC));
      if (offsets.size() != 1) {
        String name = plan.profile.rules.zone.toString();
        return offsets.isEmpty() ? ClockChanges.whySkipped(name) : ClockChanges.whyRepeated(name);
      }
      second -= offsets.get(0).getTotalSeconds();
    }
    if (Math.abs(second) >= Long.MAX_VALUE / TENS[unit]) {
      return "is out of the range of "
          + type
          + (type.inNanoseconds()
              ? "; use a column that counts microseconds"
              : "; use a text column");
    }
    put(row, second * TENS[unit] + moment.nanos / TENS[DataType.NANOSECONDS - unit]);
    return null;
  }
}
