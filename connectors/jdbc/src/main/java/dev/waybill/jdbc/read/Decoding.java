package dev.waybill.jdbc.read;

import dev.waybill.api.type.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * One way to read a column.
 *
 * @param notice what the user should know of it, to follow the column's name
 * @param makesNulls whether it may give NULL for a value that is not
 */
public record Decoding(
    DataType type, Decoder decoder, @Nullable String notice, boolean makesNulls) {
  /** Moves one value from a result into a vector. */
  public interface Decoder {
    /**
     * Leaves the vector alone for NULL.
     *
     * @return the bytes that a value of varying length took, else 0
     * @throws UndecodableValueException if the type does not hold the value
     */
    int decode(ResultSet result, int column, FieldVector vector, int row) throws SQLException;
  }

  public Decoding(DataType type, Decoder decoder) {
    this(type, decoder, null, false);
  }

  public Decoding noting(String newNotice) {
    return new Decoding(type, decoder, newNotice, makesNulls);
  }
}
