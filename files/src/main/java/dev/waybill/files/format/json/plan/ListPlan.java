package dev.waybill.files.format.json.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/**
 * Arrays as lists or, where a map is wanted, objects as lists of entries.
 *
 * @param wanted null if the type was inferred
 */
record ListPlan(ValuePlan item, @Nullable DataType wanted, ScalarRules rules) implements ValuePlan {
  /** The kind of value that fills a list or map. */
  static ValueKind kindFor(DataType type) {
    return type.kind() == TypeKind.MAP ? ValueKind.OBJECT : ValueKind.ARRAY;
  }

  @Override
  public DataType type() {
    return wanted != null && wanted.kind() == TypeKind.MAP
        ? DataType.map(DataType.VARCHAR, item.type())
        : DataType.list(item.type());
  }

  @Override
  public Writer writer(FieldVector vector, Conversion conversion) {
    return new ListWriter((ListVector) vector, conversion);
  }

  private final class ListWriter implements Writer {
    private final ValueKind kind = wanted == null ? ValueKind.ARRAY : kindFor(wanted);
    private final ListVector list;
    private final Conversion conversion;
    private final Writer items;

    /** The last of the items, which are yet to be written. */
    private final int[] block = new int[BLOCK];

    private int waiting;
    private int count;

    ListWriter(ListVector list, Conversion conversion) {
      this.list = list;
      this.conversion = conversion;
      FieldVector data = list.getDataVector();
      FieldVector target = kind == ValueKind.ARRAY ? data : data.getChildrenFromFields().get(1);
      items = item.writer(target, conversion);
    }

    @Override
    public void write(int[] values, int offset, int firstRow, int rows) {
      while (list.getValueCapacity() < firstRow + rows) {
        grow();
      }
      Validity.set(list.getValidityBuffer(), values, offset, firstRow, rows);
      ArrowBuf ends = list.getOffsetBuffer();
      for (int i = 0; i < rows; i++) {
        int value = values[offset + i];
        if (value != JsonRecords.NONE) {
          addItems(value);
        }
        ends.setInt((firstRow + i + 1L) * ListVector.OFFSET_WIDTH, count);
      }
      flush();
    }

    /** Doubles the list's own buffers. {@code reAlloc} would double those of its items too. */
    private void grow() {
      int past = list.getValueCapacity();
      list.setLastSet(past - 1);
      list.setNull(past);
    }

    private void addItems(int value) {
      JsonRecords records = conversion.records;
      if (records.kind(value) != kind) {
        if (wanted == null) {
          conversion.mislead(value);
        } else {
          conversion.refuseKind(value, wanted);
        }
        return;
      }
      int end = records.after(value);
      for (int member = value + 1; member < end; member = records.after(member)) {
        if (kind == ValueKind.OBJECT) {
          writeKey(records.key(member));
        }
        block[waiting++] = rules.isNull(records, member) ? JsonRecords.NONE : member;
        count++;
        if (waiting == BLOCK) {
          flush();
        }
      }
    }

    private void flush() {
      if (waiting > 0) {
        items.write(block, 0, count - waiting, waiting);
        waiting = 0;
      }
    }

    private void writeKey(String key) {
      StructVector entries = (StructVector) list.getDataVector();
      entries.setIndexDefined(count);
      ((VarCharVector) entries.getChildByOrdinal(0)).setSafe(count, key.getBytes(UTF_8));
    }

    @Override
    public void finish(int rows) {
      items.finish(count);
      list.setLastSet(rows - 1);
      list.setValueCount(rows);
    }
  }
}
