package dev.waybill.engine.caller;

import dev.waybill.api.type.DataType;
import java.util.Collection;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** A collection, as a list in the order of its iterator. */
record ListCodec(Codec element) implements Codec {
  @Override
  public DataType type() {
    return DataType.list(element.type());
  }

  @Override
  public DataType rawType() {
    return DataType.list(element.rawType());
  }

  @Override
  public boolean dependsOnValues() {
    return element.dependsOnValues();
  }

  @Override
  public boolean fellBackToText() {
    return element.fellBackToText();
  }

  @Override
  public long write(Object value, FieldVector raw, int row) {
    ListVector lists = (ListVector) raw;
    int start = lists.startNewValue(row);
    int size = 0;
    long bytes = Integer.BYTES;
    for (Object item : (Collection<?>) value) {
      bytes += element.writeNullable(item, lists.getDataVector(), start + size++);
    }
    lists.endValue(row, size);
    return bytes;
  }

  @Override
  public void copy(FieldVector raw, FieldVector typed, int row) {
    ListVector from = (ListVector) raw;
    ListVector to = (ListVector) typed;
    // Every row is copied, so the elements keep their positions.
    int start = to.startNewValue(row);
    int end = from.getElementEndIndex(row);
    for (int index = start; index < end; index++) {
      element.copyNullable(from.getDataVector(), to.getDataVector(), index);
    }
    to.endValue(row, end - start);
  }
}
