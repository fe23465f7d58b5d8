package dev.waybill.files.format.json;

import dev.waybill.api.type.DataType;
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
  public Writer writer(FieldVector vector, Verdict verdict) {
    VarBinaryVector blobs = (VarBinaryVector) vector;
    return new Writer() {
      @Override
      public void write(int row, Records records, int value) {
        if (records.kind(value) == Kind.BYTES) {
          records.copyBytes(value, blobs, row);
        } else {
          verdict.misled = true;
        }
      }

      @Override
      public void finish(int rows) {
        blobs.setValueCount(rows);
      }
    };
  }
}
