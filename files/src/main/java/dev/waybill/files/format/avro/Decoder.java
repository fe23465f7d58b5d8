package dev.waybill.files.format.avro;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.io.IOException;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;

/**
 * How the values of one schema reach their {@link BatchLayout}.
 *
 * @param into makes a reader into an empty vector of {@code type}
 */
record Decoder(DataType type, Function<FieldVector, Reader> into) {
  /** Reads values, in the order of their positions. One that it leaves out is NULL. */
  interface Reader {
    void read(RowInput input, int position) throws IOException;
  }

  /** Roughly the bytes that each value of a type takes in a batch, even a NULL. */
  static long width(DataType type) {
    return type.kind() == TypeKind.STRUCT
        ? type.members().stream().mapToLong(member -> width(member.type())).sum()
        : Long.BYTES;
  }
}
