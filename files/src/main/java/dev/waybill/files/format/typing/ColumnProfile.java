package dev.waybill.files.format.typing;

import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.notation.ByteText;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one column have shown so far. The type that it decides does not depend on
 * their order, nor on how they were shared among profiles that are then merged. Not thread-safe.
 */
public final class ColumnProfile implements Serializable {
  /** After this many values with no number, date or truth value, no notice would help. */
  private static final int ENOUGH_TEXT = 200;

  final String name;
  final TypingRules rules;
  final boolean declared;
  final NumberEvidence numbers;
  final TimeEvidence times;
  final Quantities quantities = new Quantities();
  final Example notBoolean = new Example();
  final Example mark = new Example();
  final Example first = new Example();
  private final @Nullable DataType wanted;
  private final @Nullable TypeFamily family;
  final boolean timesOnly;
  private TypeFamily last = TypeFamily.OTHER;
  private long values;
  private long booleans;
  private long textBytes;

  ColumnProfile(
      String name,
      TypingRules rules,
      @Nullable DataType wanted,
      boolean declared,
      boolean timesOnly) {
    this.name = name;
    this.rules = rules;
    this.wanted = wanted;
    this.declared = declared;
    this.timesOnly = timesOnly;
    family = wanted == null ? null : TypeFamily.of(wanted);
    numbers = new NumberEvidence(rules, wanted != null);
    times = new TimeEvidence(rules, wanted != null);
  }

  /** Takes note of a value that is not NULL. {@code origin} is as {@link Origins#of} makes it. */
  public void observe(byte[] bytes, int from, int to, long origin) {
    observe(bytes, from, to, origin, false);
  }

  /**
   * Takes note of a value that its file holds as a number, date or truth value, written with a
   * decimal point or as ISO does. It has one meaning, whatever the options and its neighbours say.
   */
  public void observeCanonical(byte[] bytes, int from, int to, long origin) {
    observe(bytes, from, to, origin, true);
  }

  /**
   * Takes note of some values, as far as they are plainly of the last one's kind. The one at which
   * it stops is for {@link #observe}.
   *
   * @param slices as {@link ColumnWriter#writePlain} takes them, with their text
   * @param origins of the values, from {@code firstOrigin} on
   * @return how many it took
   */
  public int observePlain(
      int count,
      byte[] bytes,
      long[] slices,
      int first,
      int step,
      long[] origins,
      int firstOrigin) {
    for (int i = 0; i < count; i++) {
      long slice = slices[first + i * step];
      int from = Slices.from(slice);
      int to = Slices.to(slice);
      // Escapes change nothing about a column that is known to be text.
      boolean taken =
          (last == TypeFamily.TEXT || Slices.isVerbatim(slice))
              ? slice == Slices.ABSENT || observeLikeLast(bytes, from, to, origins[firstOrigin + i])
              : from == to && !timesOnly;
      if (!taken) {
        return i;
      }
    }
    return count;
  }

  /** Takes note that the source holds the numbers as decimals, so that no other type will do. */
  public void expectDecimals() {
    numbers.expectDecimals();
  }

  void observe(byte[] bytes, int start, int end, long origin, boolean canonical) {
    if (!ByteText.hasRoomForWord(bytes, end)) {
      observe(ByteText.padded(bytes, start, end), 0, end - start, origin, canonical);
    } else if (canonical || !observeLikeLast(bytes, start, end, origin)) {
      observeAny(bytes, start, end, origin, canonical);
    }
  }

  /** The short way for a plain value of the last one's kind, which has ruled the others out. */
  private boolean observeLikeLast(byte[] bytes, int from, int to, long origin) {
    boolean taken =
        last == TypeFamily.TEXT
            || (last == TypeFamily.NUMBER && numbers.observePlain(bytes, from, to, origin))
            || (last == TypeFamily.TIME && times.observePlain(bytes, from, to))
            || (last == TypeFamily.BOOLEAN && observeTruth(bytes, from, to));
    if (taken) {
      values++;
      textBytes += to - from;
    }
    return taken;
  }

  private boolean observeTruth(byte[] bytes, int from, int to) {
    boolean found = BooleanWriter.truth(bytes, from, to) >= 0;
    booleans += found ? 1 : 0;
    return found;
  }

  private void observeAny(byte[] bytes, int start, int end, long origin, boolean canonical) {
    int from = ByteText.trimStart(bytes, start, end);
    int to = ByteText.trimEnd(bytes, from, end);
    if (timesOnly && from == to) {
      // The format has a null of its own, so a blank string is a value, which only text holds.
      values++;
      times.spellings.unreadable.offer(bytes, start, end, origin);
      numbers.spellings.unreadable.offer(bytes, start, end, origin);
      notBoolean.offer(bytes, start, end, origin);
      return;
    }
    if (rules.isNull(bytes, from, to)) {
      return;
    }
    if (rules.isMissingMark(bytes, from, to, isInferred())) {
      mark.offer(bytes, from, to, origin);
      return;
    }
    values++;
    textBytes += end - start;
    first.offer(bytes, from, to, origin);
    if (family == null) {
      observeUntyped(bytes, from, to, origin, canonical);
    } else if (family == TypeFamily.NUMBER) {
      numbers.observe(bytes, from, to, origin, canonical);
    } else if (family == TypeFamily.TIME) {
      times.observe(bytes, from, to, origin, canonical);
    }
  }

  private void observeUntyped(byte[] bytes, int from, int to, long origin, boolean canonical) {
    // Only a format of the user's can make one value both a date and a number.
    boolean either = !rules.patterns.isEmpty();
    boolean timeFirst = either || times.spellings.readable() > 0;
    boolean time = timeFirst && times.observe(bytes, from, to, origin, canonical);
    boolean number =
        !timesOnly && (either || !time) && numbers.observe(bytes, from, to, origin, canonical);
    time |= !timeFirst && !number && times.observe(bytes, from, to, origin, canonical);
    if (!number) {
      numbers.spellings.unreadable.offer(bytes, from, to, origin);
    }
    if (!time) {
      times.spellings.unreadable.offer(bytes, from, to, origin);
    }
    boolean truth = !timesOnly && observeTruth(bytes, from, to);
    if (!truth) {
      notBoolean.offer(bytes, from, to, origin);
      if (!timesOnly && !number && !time) {
        quantities.observe(bytes, from, to, origin);
      }
    }
    if (values >= ENOUGH_TEXT && hasOnlyText()) {
      last = TypeFamily.TEXT;
    } else if (!either && !rules.hasNullTexts()) {
      TypeFamily other = truth ? TypeFamily.BOOLEAN : TypeFamily.OTHER;
      last = number ? TypeFamily.NUMBER : time ? TypeFamily.TIME : other;
    }
  }

  private boolean hasOnlyText() {
    return booleans == 0 && numbers.spellings.readable() == 0 && times.spellings.readable() == 0;
  }

  /** Adds what another profile of the same column has seen. */
  public void merge(ColumnProfile other) {
    numbers.merge(other.numbers);
    times.merge(other.times);
    quantities.merge(other.quantities);
    notBoolean.merge(other.notBoolean);
    mark.merge(other.mark);
    first.merge(other.first);
    values += other.values;
    booleans += other.booleans;
    textBytes += other.textBytes;
  }

  /**
   * Whether these values leave their meaning open, so that a reader should profile all of its input
   * before it decides.
   */
  public boolean needsEverything() {
    Interpretation reading = reading();
    return reading.openPairs() != 0
        || reading.doubt() == Interpretation.Doubt.TWO_MEANINGS
        || reading.doubt() == Interpretation.Doubt.LIKE_CODES;
  }

  /**
   * Whether these values are a sample that later ones will most likely prove wrong, so that it is
   * cheaper to profile the whole column at once.
   */
  public boolean isLikelyToWiden() {
    return isInferred() && type().kind() == TypeKind.DECIMAL && numbers.areComputed();
  }

  /**
   * Decides how to read the column. The profile must not change afterwards.
   *
   * @param seen {@code EVERYTHING} if every value was observed; else the plan's writers guard
   */
  public ColumnPlan decide(Evidence seen, Origins origins) {
    return new ColumnPlan(this, seen, origins);
  }

  /** The type that the values so far would get. */
  public DataType type() {
    return reading().type();
  }

  /** Whether anything but blanks was observed. */
  public boolean hasValues() {
    return values > 0 || mark.exists();
  }

  /** How many values were observed, blanks and marks aside. */
  long values() {
    return values;
  }

  Interpretation reading() {
    return readingOfValues().with(mark.exists(), numbers.units.size());
  }

  private Interpretation readingOfValues() {
    if (wanted != null) {
      return switch (TypeFamily.of(wanted)) {
        case NUMBER -> numbers.readingAs(wanted);
        case TIME -> times.readingAs(wanted);
        case BOOLEAN, TEXT -> Interpretation.of(wanted, 0);
        case OTHER -> Interpretation.TEXT;
      };
    }
    if (values == 0) {
      return Interpretation.TEXT;
    }
    if (booleans == values) {
      return Interpretation.of(DataType.BOOLEAN, 0);
    }
    if (times.isPossible()) {
      return timesOnly && !times.isSure()
          ? Interpretation.text(Interpretation.Doubt.TIMES_LIKE_CODES)
          : times.infer();
    }
    return numbers.isPossible() ? numbers.infer() : Interpretation.TEXT;
  }

  /** Whether no further value can change the reading. */
  boolean isFinal() {
    return family == null
        ? notBoolean.exists() && !times.isPossible() && !numbers.isPossible()
        : family == TypeFamily.TEXT || family == TypeFamily.OTHER;
  }

  boolean isInferred() {
    return wanted == null;
  }

  long booleans() {
    return booleans;
  }

  /** Three bits that change whenever a conclusion about truth values or marks may. */
  int state() {
    return (booleans > 0 ? 1 : 0) | (notBoolean.exists() ? 2 : 0) | (mark.exists() ? 4 : 0);
  }

  int averageBytes() {
    return (int) (textBytes / Math.max(1, values)) + 1;
  }

  ColumnProfile copy() {
    ColumnProfile copy = new ColumnProfile(name, rules, wanted, declared, timesOnly);
    copy.merge(this);
    return copy;
  }
}
