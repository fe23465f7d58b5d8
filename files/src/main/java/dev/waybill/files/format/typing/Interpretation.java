package dev.waybill.files.format.typing;

import dev.waybill.api.type.DataType;
import java.io.Serializable;

/**
 * How a column's values are read. A sample has misled when a later value changes this.
 *
 * @param spelling of {@link NumberText} or {@link TimeText}
 * @param openPairs a value on which one of these pairs of {@link SpellingEvidence} disagrees is
 *     refused
 * @param doubt what keeps the column from being read as numbers or dates without more ado
 * @param hasMarks whether some values are marks such as NA, which the waybill has to tell
 * @param units how many different currency or percent signs the numbers have, up to two
 */
record Interpretation(
    DataType type, int spelling, int openPairs, Doubt doubt, boolean hasMarks, int units)
    implements Serializable {
  static final Interpretation TEXT = text(Doubt.NONE);

  enum Doubt {
    NONE,
    TWO_MEANINGS,
    LIKE_CODES,
    TIMES_LIKE_CODES,
    TOO_MANY_DIGITS,
    OUT_OF_RANGE
  }

  Interpretation(DataType type, int spelling, int openPairs, Doubt doubt) {
    this(type, spelling, openPairs, doubt, false, 0);
  }

  /** Text keeps its marks and signs, so they change nothing about it. */
  Interpretation with(boolean marks, int signs) {
    return TypeFamily.of(type) == TypeFamily.TEXT || (!marks && signs == 0)
        ? this
        : new Interpretation(type, spelling, openPairs, doubt, marks, signs);
  }

  static Interpretation text(Doubt doubt) {
    return new Interpretation(DataType.VARCHAR, 0, 0, doubt);
  }

  static Interpretation of(DataType type, int spelling) {
    return new Interpretation(type, spelling, 0, Doubt.NONE);
  }
}
