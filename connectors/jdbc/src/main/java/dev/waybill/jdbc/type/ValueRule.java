package dev.waybill.jdbc.type;

import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Finds values that a column would refuse, or silently change. */
public interface ValueRule {
  ValueRule NONE = (vector, row) -> null;

  /** What is wrong with a value that is not NULL, to follow the value; null if nothing is. */
  @Nullable String refusal(FieldVector vector, int row);

  default ValueRule and(ValueRule other) {
    return (vector, row) -> {
      String refusal = refusal(vector, row);
      return refusal != null ? refusal : other.refusal(vector, row);
    };
  }
}
