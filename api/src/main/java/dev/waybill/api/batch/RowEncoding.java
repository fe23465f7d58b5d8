package dev.waybill.api.batch;

import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * A form in which a source can give whole rows and a target take them, so that nothing between them
 * decodes a value. A batch of such rows has one binary vector, with the bytes of each row.
 *
 * @param name says all that both ends must agree on, such as the type of each column
 */
public record RowEncoding(String name) {
  /** Each row is its line, with the line break, in a CSV file that Waybill writes. */
  public static final RowEncoding CSV = new RowEncoding("csv");

  private static final String KEY = "waybill.row_encoding";

  /** The field to create a batch's one vector from. */
  public Field field() {
    return new Field(
        "row", new FieldType(false, ArrowType.Binary.INSTANCE, null, Map.of(KEY, name)), null);
  }

  /** Whether a batch has rows in this encoding, and not columns. */
  public boolean isUsedBy(Batch batch) {
    return batch.vectors().size() == 1
        && name.equals(batch.vectors().get(0).getField().getMetadata().get(KEY));
  }
}
