package dev.waybill.files.format.typing;

import org.apache.arrow.vector.BaseFixedWidthVector;

/** Writes truth values. Any spelling but true and false needs a column that is known to be one. */
final class BooleanWriter extends FixedWidthWriter {
  /** Each false word, then its opposite. */
  private static final String[] WORDS = {
    "false", "true", "f", "t", "0", "1", "no", "yes", "n", "y"
  };

  BooleanWriter(ColumnPlan plan, BaseFixedWidthVector vector) {
    super(plan, vector);
  }

  @Override
  public Outcome write(int row, byte[] bytes, int from, int to) {
    if (!plan.profile.rules.hasNullTexts()) {
      for (int i = 0; i < 2; i++) {
        if (ByteText.isWord(bytes, from, to, WORDS[i])) {
          return put(row, i);
        }
      }
    }
    return writeAny(row, bytes, from, to, false);
  }

  @Override
  Outcome convert(int row, byte[] bytes, int from, int to, boolean canonical) {
    for (int i = 0; i < WORDS.length; i++) {
      if (ByteText.isWord(bytes, from, to, WORDS[i])) {
        return put(row, i & 1);
      }
    }
    return refuse(
        bytes, from, to, "is not true or false; correct it, or pass --null if it means no value");
  }
}
