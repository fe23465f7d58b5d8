package dev.waybill.files.format.typing;

import dev.waybill.api.options.Percent;
import dev.waybill.files.format.notation.Quantity;
import org.jspecify.annotations.Nullable;

/** Reads a value as a number in each of two spellings. Reused from value to value. */
final class NumberText {
  static final int POINT = 0;
  static final int COMMA = 1;
  static final int BOTH = 0b11;

  private final Numeral withPoint = new Numeral();
  private final Numeral withComma = new Numeral();
  private final int allowed;
  private final boolean readsCurrency;
  private final @Nullable Percent percent;
  private @Nullable Quantity quantity;
  private String unit = "";
  private boolean same;
  private int valid;

  /**
   * @param typed whether the column is known to hold numbers, so that a currency sign may go
   */
  NumberText(TypingRules rules, boolean typed) {
    readsCurrency = typed && !rules.areFirstRules();
    percent = rules.options.percent();
    allowed = allowed(rules);
  }

  /** The spellings that the options leave open, a bit each. */
  static int allowed(TypingRules rules) {
    Boolean comma = rules.options.decimalComma();
    return comma == null ? BOTH : 1 << (comma ? COMMA : POINT);
  }

  /** Reads a trimmed slice that is not empty, and returns the spellings in which it is a number. */
  int scan(byte[] bytes, int from, int to, boolean canonical) {
    unit = "";
    if (scanBare(bytes, from, to, canonical) == 0 && (readsCurrency || percent != null)) {
      scanQuantity(bytes, from, to);
    }
    return valid;
  }

  private void scanQuantity(byte[] bytes, int from, int to) {
    if (quantity == null) {
      quantity = new Quantity();
    }
    Quantity.Kind kind = quantity.read(bytes, from, to);
    boolean isPercentage = kind == Quantity.Kind.PERCENT && percent != null;
    if ((isPercentage || (kind == Quantity.Kind.CURRENCY && readsCurrency))
        && scanBare(quantity.number(), 0, quantity.numberLength(), false) != 0) {
      unit = quantity.unit();
      if (isPercentage && percent == Percent.FRACTION) {
        withPoint.divideByHundred();
        withComma.divideByHundred();
      }
    }
  }

  /** The currency or percent sign of the last number; empty if it had none. */
  String unit() {
    return unit;
  }

  private int scanBare(byte[] bytes, int from, int to, boolean canonical) {
    boolean point = withPoint.read(bytes, from, to, '.');
    same = canonical || (point && !withPoint.hasFraction && !withPoint.grouped);
    if (same) {
      valid = point ? allowed : 0;
    } else {
      valid = allowed & ((point ? 1 : 0) | (withComma.read(bytes, from, to, ',') ? 2 : 0));
    }
    return valid;
  }

  /**
   * The pairs of spellings that give the last value different meanings; see {@link
   * SpellingEvidence}.
   */
  int disagreements() {
    return valid == BOTH && !same && withPoint.hasFraction != withComma.hasFraction ? 1 : 0;
  }

  Numeral numeral(int spelling) {
    return same || spelling == POINT ? withPoint : withComma;
  }
}
