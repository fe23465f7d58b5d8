package dev.waybill.jdbc.type;

import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Finds values that a column would refuse, or silently change. */
public interface ValueRule {
  ValueRule NONE = (vector, row) -> null;

  /** A rule about the values of one kind of vector. */
  interface Typed<V> {
    @Nullable String refusal(V vector, int row);
  }

  /** What is wrong with a value that is not NULL, to follow the value; null if nothing is. */
  @Nullable String refusal(FieldVector vector, int row);

  /** The part of this rule that concerns a vector. With {@link #NONE} no value needs a look. */
  default ValueRule concerning(FieldVector vector) {
    return this;
  }

  /** A rule that refuses nothing in other vectors than those of a class. */
  static <V> ValueRule of(Class<V> vectors, Typed<V> rule) {
    return new ValueRule() {
      @Override
      public @Nullable String refusal(FieldVector vector, int row) {
        return vectors.isInstance(vector) ? rule.refusal(vectors.cast(vector), row) : null;
      }

      @Override
      public ValueRule concerning(FieldVector vector) {
        return vectors.isInstance(vector) ? this : NONE;
      }
    };
  }

  default ValueRule and(ValueRule second) {
    ValueRule first = this;
    return new ValueRule() {
      @Override
      public @Nullable String refusal(FieldVector vector, int row) {
        String refusal = first.refusal(vector, row);
        return refusal != null ? refusal : second.refusal(vector, row);
      }

      @Override
      public ValueRule concerning(FieldVector vector) {
        ValueRule one = first.concerning(vector);
        ValueRule other = second.concerning(vector);
        return one.equals(NONE) ? other : other.equals(NONE) ? one : one.and(other);
      }
    };
  }
}
