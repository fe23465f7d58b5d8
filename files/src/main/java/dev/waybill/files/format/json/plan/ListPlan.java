package dev.waybill.files.format.json.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import java.io.Writer;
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
  public Writer writer(FieldVector vector, RecordFaults faults) {
    return new ListWriter((ListVector) vector, faults);
  }

  private final class ListWriter implements Writer {
    private final ValueKind kind = wanted == null ? ValueKind.ARRAY : kindFor(wanted);
    private final ListVector list;
    private final RecordFaults faults;
    private final Writer items;
    private int count;

    ListWriter(ListVector list, RecordFaults faults) {
      this.list = list;
      this.faults = faults;
      FieldVector data = list.getDataVector();
      items =
          item.writer(kind == ValueKind.ARRAY ? data : data.getChildrenFromFields().get(1), faults);
    }

    @Override
    public void write(int row, JsonRecords records, int value) {
      if (records.kind(value) != kind) {
        if (wanted == null) {
          faults.misled = true;
        } else {
          faults.refuseKind(records, value, wanted);
        }
        return;
      }
      int first = count;
      int end = records.after(value);
      list.startNewValue(row);
      for (int member = value + 1; member < end; member = records.after(member), count++) {
        if (kind == ValueKind.OBJECT) {
          writeKey(records.key(member));
        }
        if (!rules.isNull(records, member)) {
          items.write(count, records, member);
        }
      }
      list.endValue(row, count - first);
    }

    private void writeKey(String key) {
      StructVector entries = (StructVector) list.getDataVector();
      entries.setIndexDefined(count);
      ((VarCharVector) entries.getChildByOrdinal(0)).setSafe(count, key.getBytes(UTF_8));
    }

    @Override
    public void finish(int rows) {
      items.finish(count);
      list.setValueCount(rows);
    }
  }
}
