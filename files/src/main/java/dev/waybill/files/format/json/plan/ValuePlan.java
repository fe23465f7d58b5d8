package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.value.JsonRecords;
import java.io.Serializable;
import org.apache.arrow.vector.FieldVector;

/** How the values in one place of the records become Arrow values. Thread-safe. */
interface ValuePlan extends Serializable {
  /** The most rows that are written at once. Their text should stay in the processor's cache. */
  int BLOCK = 500;

  DataType type();

  /** A writer into an empty vector of the type's layout. */
  Writer writer(FieldVector vector, Conversion conversion);

  /** Fills one vector, a block of rows after another. */
  interface Writer {
    /**
     * Writes the next rows, and tells the conversion of the values that it cannot write.
     *
     * @param values from {@code offset} on, a value that is not null for each row, or {@link
     *     JsonRecords#NONE} for NULL
     */
    void write(int[] values, int offset, int firstRow, int rows);

    void finish(int rows);
  }
}
