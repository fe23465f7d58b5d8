package dev.waybill.engine.caller;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import java.util.Optional;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Puts Java values of one type into vectors. A row that it is not given is NULL. */
interface Codec {
  /** A value that no column holds. The message is a rejection's reason. */
  final class Misfit extends RuntimeException {
    Misfit(Object value, String problem) {
      super(Texts.quote(value.toString()) + " " + problem, null, false, false);
    }
  }

  /** The type that holds every value so far. */
  DataType type();

  /** The type of the vectors that {@link #write} fills, which holds any value. */
  default DataType rawType() {
    return type();
  }

  default boolean dependsOnValues() {
    return false;
  }

  /** Whether the values so far fit no type of their kind, and so are text. */
  default boolean fellBackToText() {
    return false;
  }

  /** Returns roughly how many bytes the value takes. */
  long write(Object value, FieldVector raw, int row);

  /** Copies a value that is not NULL into a vector of {@link #type}, in the order of the rows. */
  default void copy(FieldVector raw, FieldVector typed, int row) {
    typed.copyFromSafe(row, row, raw);
  }

  default long writeNullable(@Nullable Object value, FieldVector raw, int row) {
    Object present = value instanceof Optional<?> optional ? optional.orElse(null) : value;
    return present == null ? Long.BYTES : write(present, raw, row);
  }

  default void copyNullable(FieldVector raw, FieldVector typed, int row) {
    if (!raw.isNull(row)) {
      copy(raw, typed, row);
    }
  }
}
