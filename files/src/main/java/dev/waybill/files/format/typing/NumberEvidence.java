package dev.waybill.files.format.typing;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.typing.Interpretation.Doubt;
import dev.waybill.files.format.typing.TypingRules.DecimalMark;
import java.io.Serializable;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a column's values say about it as a column of numbers. */
final class NumberEvidence implements Serializable {
  private static final int DOUBLE_DIGITS = 17;
  private static final int MOST_COUNTED = 63;
  private static final int LONGEST_PLAIN_DOUBLE = 22;

  // Facts that hold of some value, a bit each.
  private static final int ORDINARY = 1;
  private static final int SPECIAL = 2;
  private static final int NOT_BIGINT = 4;
  private static final int NOT_DOUBLE = 8;
  private static final int CODE_LIKE = 16;
  private static final int PLUS = 32;
  private static final int SURELY_NUMBER = 64;
  private static final int GROUPED = 128;

  /** As {@code 1.500 €}: money with three places is rarer than a point between thousands. */
  private static final int ODD_MONEY = 256;

  final SpellingEvidence spellings;
  final Example leadingZero = new Example();
  final Example codeLike = new Example();
  private final TypingRules rules;
  private final boolean typed;

  /** The units that values had: the first two in the alphabet, if there are more. */
  final NavigableSet<String> units = new TreeSet<>();

  // Each by spelling.
  private final int[] facts = new int[2];
  private final int[] wholeDigits = new int[2];
  private final int[] scale = new int[2];

  private long leadingZeros;
  private transient @Nullable NumberText text;
  private transient @Nullable PlainNumber plain;

  NumberEvidence(TypingRules rules, boolean typed) {
    this.rules = rules;
    this.typed = typed;
    this.spellings = new SpellingEvidence(NumberText.allowed(rules));
  }

  /** Returns whether the value is a number. */
  boolean observe(byte[] bytes, int from, int to, long origin, boolean canonical) {
    // Only a short canonical number without a sign speaks for the point as the column's mark.
    boolean neutral = canonical && (to - from > 15 || bytes[from] == '-');
    if (!neutral && observePlain(bytes, from, to, origin)) {
      return true;
    }
    if (text == null) {
      text = new NumberText(rules, typed);
    }
    int valid = text.scan(bytes, from, to, canonical);
    spellings.observe(valid, text.disagreements(), bytes, from, to, origin);
    if (valid == 0) {
      return false;
    }
    for (int spelling = 0; spelling < 2; spelling++) {
      if ((valid >> spelling & 1) != 0) {
        Numeral numeral = text.numeral(spelling);
        add(
            spelling,
            factsOf(numeral, canonical, !text.unit().isEmpty()),
            numeral.wholeDigits(),
            numeral.writtenScale());
      }
    }
    Numeral numeral = text.numeral(Integer.numberOfTrailingZeros(valid));
    if (!text.unit().isEmpty()) {
      addUnit(text.unit());
      if (text.disagreements() != 0 && numeral.hasFraction && !text.unit().equals("%")) {
        add(NumberText.POINT, ODD_MONEY, 0, 0);
      }
    }
    if (numeral.leadingZero) {
      leadingZeros++;
      leadingZero.offer(bytes, from, to, origin);
    } else if (numeral.plus || numeral.codeLike) {
      codeLike.offer(bytes, from, to, origin);
    }
    return true;
  }

  /** The short way for a {@link PlainNumber}, unless its point may group its digits. */
  boolean observePlain(byte[] bytes, int from, int to, long origin) {
    if (plain == null) {
      plain = new PlainNumber();
    }
    PlainNumber number = plain;
    if (from == to
        || !number.read(bytes, from, to, (byte) '.')
        || number.whole + number.fraction > Quotient.MOST_DIGITS
        || number.fraction == 3
        || (number.fraction > 0 && rules.options.decimalComma() != null)) {
      return false;
    }
    int found = ORDINARY | (number.sign & SURELY_NUMBER);
    if (number.digits >= Quotient.SURE_DIGITS) {
      if (bytes[to - 1] == '0') {
        return false;
      }
      found |= Quotient.survives(number.digits, number.fraction) ? 0 : NOT_DOUBLE;
    }
    if (number.fraction == 0) {
      spellings.observePlain();
      add(NumberText.POINT, found, number.whole, 0);
      add(NumberText.COMMA, found, number.whole, 0);
    } else {
      spellings.observe(1 << NumberText.POINT, 0, bytes, from, to, origin);
      add(NumberText.POINT, found | NOT_BIGINT | SURELY_NUMBER, number.whole, number.fraction);
    }
    return true;
  }

  private static int factsOf(Numeral numeral, boolean canonical, boolean hasUnit) {
    if (numeral.special) {
      return SPECIAL;
    }
    boolean codeLike = numeral.codeLike && !canonical;
    boolean decorated =
        numeral.negative || numeral.hasFraction || numeral.hasExponent || numeral.grouped;
    boolean integer = !numeral.hasFraction && !numeral.hasExponent && numeral.fitsLong();
    boolean floating =
        (numeral.hasExponent || numeral.wholeDigits() <= LONGEST_PLAIN_DOUBLE)
            && numeral.survivesDouble();
    // Grouped digits after a plus are how telephone numbers are written.
    boolean sure = hasUnit || (decorated && !codeLike && (!numeral.plus || numeral.hasFraction));
    return ORDINARY
        | (integer ? 0 : NOT_BIGINT)
        | (floating ? 0 : NOT_DOUBLE)
        | (codeLike ? CODE_LIKE : 0)
        | (numeral.plus ? PLUS : 0)
        | (sure ? SURELY_NUMBER : 0)
        | (numeral.grouped ? GROUPED : 0);
  }

  private void addUnit(String unit) {
    if (units.add(unit) && units.size() > 2) {
      units.pollLast();
    }
  }

  void expectDecimals() {
    add(NumberText.POINT, ORDINARY | NOT_BIGINT | NOT_DOUBLE, 0, 0);
    add(NumberText.COMMA, ORDINARY | NOT_BIGINT | NOT_DOUBLE, 0, 0);
  }

  private void add(int spelling, int newFacts, int whole, int fraction) {
    facts[spelling] |= newFacts;
    wholeDigits[spelling] = Math.max(wholeDigits[spelling], Math.min(whole, MOST_COUNTED));
    scale[spelling] = Math.max(scale[spelling], Math.min(fraction, MOST_COUNTED));
  }

  void merge(NumberEvidence other) {
    spellings.merge(other.spellings);
    leadingZero.merge(other.leadingZero);
    codeLike.merge(other.codeLike);
    leadingZeros += other.leadingZeros;
    other.units.forEach(this::addUnit);
    for (int i = 0; i < 2; i++) {
      add(i, other.facts[i], other.wholeDigits[i], other.scale[i]);
    }
  }

  /** Changes whenever a conclusion may. */
  long state() {
    long state = spellings.state() * 8L + units.size() * 2L + (leadingZeros > 0 ? 1 : 0);
    for (int i = 0; i < 2; i++) {
      state = state << 21 | facts[i] << 12 | wholeDigits[i] << 6 | scale[i];
    }
    return state;
  }

  /** How many values are numbers that would lose no leading zero. */
  long count() {
    return spellings.readable() - leadingZeros;
  }

  boolean isPossible() {
    return spellings.readsAll() && leadingZeros == 0;
  }

  /**
   * Whether the values look like doubles that were printed in full, and differ in size. Each
   * smaller one then has a longer fraction.
   */
  boolean areComputed() {
    int spelling = spellings.best();
    return scale[spelling] >= DOUBLE_DIGITS - 2
        && wholeDigits[spelling] + scale[spelling] > DOUBLE_DIGITS
        && !has(NOT_DOUBLE);
  }

  /** Whether the values are whole, and the longest has so many digits. */
  boolean areWhole(int digits) {
    return !has(NOT_BIGINT | SURELY_NUMBER) && wholeDigits[spellings.best()] == digits;
  }

  boolean isGrouped() {
    return has(GROUPED);
  }

  /** Whether digits are taken for grouped, though their separator may be a decimal mark. */
  boolean isGroupedByGuess() {
    return isGrouped() && spellings.openPairs() != 0;
  }

  /** Whether no further value with a decimal mark can put the spelling in doubt. */
  boolean isMarkSettled() {
    return !spellings.isMixed()
        && (spellings.isSettled() || (rules.mark == DecimalMark.POINT && !has(ODD_MONEY)));
  }

  private boolean has(int fact) {
    return (facts[spellings.best()] & fact) != 0;
  }

  private int openPairs() {
    return isMarkSettled() ? 0 : spellings.openPairs();
  }

  /** How to read the values into a column whose type is given. */
  Interpretation readingAs(DataType type) {
    Doubt doubt = has(PLUS) && !has(SURELY_NUMBER) ? Doubt.LIKE_CODES : Doubt.NONE;
    return new Interpretation(type, spellings.best(), openPairs(), doubt);
  }

  /** How to read values that are all numbers. */
  Interpretation infer() {
    if (!has(ORDINARY)) {
      return Interpretation.TEXT;
    }
    if (openPairs() != 0) {
      return Interpretation.text(Doubt.TWO_MEANINGS);
    }
    if (has(PLUS | CODE_LIKE) && !has(SURELY_NUMBER)) {
      return Interpretation.text(Doubt.LIKE_CODES);
    }
    return inferSize();
  }

  /** The type that holds the values, leaving aside whether they are meant as numbers. */
  Interpretation inferSize() {
    int spelling = spellings.best();
    int precision = wholeDigits[spelling] + scale[spelling];
    if (has(SPECIAL) || precision > DataType.MAX_DECIMAL_PRECISION) {
      return has(NOT_DOUBLE)
          ? Interpretation.text(Doubt.TOO_MANY_DIGITS)
          : Interpretation.of(DataType.DOUBLE, spelling);
    }
    if (!has(NOT_BIGINT)) {
      return Interpretation.of(DataType.BIGINT, spelling);
    }
    return Interpretation.of(
        rules.inferredDecimal(wholeDigits[spelling], scale[spelling]), spelling);
  }
}
