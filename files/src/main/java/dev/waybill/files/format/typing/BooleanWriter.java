package dev.waybill.files.format.typing;

import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.notation.ByteText;
import org.apache.arrow.vector.BaseFixedWidthVector;

/** Writes truth values. Any spelling but true and false needs a column that is known to be one. */
final class BooleanWriter extends FixedWidthWriter {
  /** Each false word, then its opposite. */
  private static final String[] WORDS = {
    "false", "true", "f", "t", "0", "1", "no", "yes", "n", "y"
  };

  // The first two as words of text, and what makes their letters small.
  private static final long FALSE = 0x65736C6166L;
  private static final long TRUE = 0x65757274L;
  private static final long SMALL_LETTERS = 0x2020202020L;

  private final boolean plain;

  BooleanWriter(ColumnPlan plan, BaseFixedWidthVector vector) {
    super(plan, vector);
    plain =
        plan.profile.rules.options.nullTexts().stream()
            .noneMatch(word -> word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false"));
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
  boolean storePlain(int row, byte[] bytes, int from, int to) {
    int truth = truth(bytes, from, to);
    if (!plain || truth < 0) {
      return false;
    }
    store(row, truth, 0);
    return true;
  }

  /** 1 for true and 0 for false, in any letter case, and else -1. A word is read at the start. */
  static int truth(byte[] bytes, int from, int to) {
    // The length tells which word to expect. A branch on it could not be predicted.
    int truth = 5 - (to - from);
    long word = (Bytes.word(bytes, from) | SMALL_LETTERS) & -1L >>> (24 + 8 * truth);
    return truth >>> 1 == 0 && word == FALSE + truth * (TRUE - FALSE) ? truth : -1;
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
