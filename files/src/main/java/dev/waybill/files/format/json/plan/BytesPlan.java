package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;

/** Binary data as a BLOB. */
final class BytesPlan implements ValuePlan {
  @Override
  public DataType type() {
    return DataType.BLOB;
  }

  @Override
  public Writer writer(FieldVector vector, Conversion conversion) {
    VarBinaryVector blobs = (VarBinaryVector) vector;
    return new Writer() {
      @Override
      public void write(int[] values, int offset, int firstRow, int rows) {
        for (int i = 0; i < rows; i++) {
          int value = values[offset + i];
          if (value == JsonRecords.NONE) {
            continue;
          }
          if (conversion.records.kind(value) == ValueKind.BYTES) {
            conversion.records.copyBytes(value, blobs, firstRow + i);
          } else {
            conversion.mislead(value);
          }
        }
      }

      @Override
      public void finish(int rows) {
        blobs.setValueCount(rows);
      }
    };
  }
}
