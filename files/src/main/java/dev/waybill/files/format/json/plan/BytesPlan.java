package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import java.io.Writer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** Binary data as a BLOB. */
final class BytesPlan implements ValuePlan {
  @Override
  public DataType type() {
    return DataType.BLOB;
  }

  @Override
  public Writer writer(FieldVector vector, RecordFaults faults) {
    VarBinaryVector blobs = (VarBinaryVector) vector;
    return new Writer() {
      @Override
      public void write(int row, JsonRecords records, int value) {
        if (records.kind(value) == ValueKind.BYTES) {
          records.copyBytes(value, blobs, row);
        } else {
          faults.misled = true;
        }
      }

      @Override
      public void finish(int rows) {
        blobs.setValueCount(rows);
      }
    };
  }
}
