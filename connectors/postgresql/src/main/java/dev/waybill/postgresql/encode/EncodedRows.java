package dev.waybill.postgresql.encode;

import org.apache.arrow.vector.FieldVector;

/** Copies rows that another server has encoded. */
final class EncodedRows extends FieldEncoder.Variable {
  EncodedRows(FieldVector vector) {
    super(vector);
  }

  @Override
  void write(int row, CopyBuffer out) {
    out.setBytes(out.reserve(length(row)), address(row), length(row));
  }
}
