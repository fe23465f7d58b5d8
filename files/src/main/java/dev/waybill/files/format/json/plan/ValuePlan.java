package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.value.JsonRecords;
import java.io.Serializable;
import org.apache.arrow.vector.FieldVector;

/** How the values in one place of the records become Arrow values. Thread-safe. */
interface ValuePlan extends Serializable {
  DataType type();

  /** A writer into an empty vector of the type's layout. */
  Writer writer(FieldVector vector, RecordFaults faults);

  /** Fills one vector. Rows come in order, and those left out are NULL. */
  interface Writer {
    /** Writes a value that is not null, or tells the faults why it cannot. */
    void write(int row, JsonRecords records, int value);

    void finish(int rows);
  }
}
