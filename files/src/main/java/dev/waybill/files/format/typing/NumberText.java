package dev.waybill.files.format.typing;

/** Reads a value as a number in each of two spellings. Reused from value to value. */
final class NumberText {
  static final int POINT = 0;
  static final int COMMA = 1;
  static final int BOTH = 0b11;

  private final Numeral withPoint = new Numeral();
  private final Numeral withComma = new Numeral();
  private final int allowed;
  private boolean same;
  private int valid;

  NumberText(TypingRules rules) {
    allowed = allowed(rules);
  }

  /** The spellings that the options leave open, a bit each. */
  static int allowed(TypingRules rules) {
    Boolean comma = rules.options.decimalComma();
    return comma == null ? BOTH : 1 << (comma ? COMMA : POINT);
  }

  /** Reads a trimmed slice that is not empty, and returns the spellings in which it is a number. */
  int scan(byte[] bytes, int from, int to, boolean canonical) {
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
