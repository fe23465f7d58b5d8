package dev.waybill.files.format.arrow;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.DataType;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;

/**
 * How the values of one vector of a file reach their {@link BatchLayout}.
 *
 * @param into makes a copier into an empty vector of {@code type}
 */
record Decoder(DataType type, Function<FieldVector, Copier> into) {
  /** Copies values, in the order of their new rows. A row that it leaves out is NULL. */
  interface Copier {
    /** Returns roughly how many bytes the value takes. */
    long copy(int from, int to);
  }
}
