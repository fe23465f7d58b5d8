package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import java.io.Writer;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Values that go to a vector without members.
 *
 * @param kind the one kind that was seen, where the plan rests on that
 */
record ScalarPlan(ColumnPlan column, Takes takes, ValueKind kind, ScalarRules rules)
    implements ValuePlan {
  /** Which values the plan foresees. */
  enum Takes {
    ONE_KIND,

    /** Anything, converted by its text to a type that was asked for. */
    ANY_KIND,
    /** Anything, as JSON. */
    JSON,
    /** Only {@code {}}, as JSON: a struct needs a member. */
    EMPTY_OBJECTS
  }

  @Override
  public DataType type() {
    if (isJson()) {
      return DataType.JSON;
    }
    return kind == ValueKind.UUID ? DataType.of(TypeKind.UUID) : column.type();
  }

  private boolean isJson() {
    return takes == Takes.JSON || takes == Takes.EMPTY_OBJECTS;
  }

  private boolean foresees(JsonRecords records, int value) {
    return switch (takes) {
      case ONE_KIND -> records.kind(value) == kind || keepsType(records.kind(value));

      case EMPTY_OBJECTS -> records.kind(value) == kind && records.after(value) == value + 1;
      case ANY_KIND, JSON -> true;
    };
  }

  private boolean keepsType(ValueKind found) {
    return kind.with(found) == kind || (kind == ValueKind.NUMBER && found == ValueKind.LONG);
  }

  /** The kind whose bits the column takes without a detour through text, if there is one. */
  private @Nullable ValueKind unspelled() {
    DataType type = column.type();
    return type.kind() == TypeKind.DOUBLE
        ? ValueKind.DOUBLE
        : type.kind() == TypeKind.TIMESTAMPTZ && type.size() == DataType.MICROSECONDS
            ? ValueKind.INSTANT
            : null;
  }

  @Override
  public Writer writer(FieldVector vector, RecordFaults faults) {
    return new ScalarWriter(column.writer(vector), faults);
  }

  private final class ScalarWriter implements Writer {
    private final ColumnWriter out;
    private final RecordFaults faults;
    private final JsonBuffer json = new JsonBuffer();
    private final @Nullable ValueKind unspelled = unspelled();

    /** Strings with a decimal comma must not change the meaning of a number beside them. */
    private final boolean pointInDoubt =
        !column.readsCanonicalAsIs() && column.type().kind().isNumber();

    ScalarWriter(ColumnWriter out, RecordFaults faults) {
      this.out = out;
      this.faults = faults;
    }

    @Override
    public void write(int row, JsonRecords records, int value) {
      Outcome outcome;
      if (!foresees(records, value)) {
        outcome = Outcome.MISLED;
      } else if (records.kind(value) == unspelled) {
        long bits = records.bits(value);
        outcome = out.writeBits(row, unspelled == ValueKind.INSTANT ? 1000 * bits : bits);
      } else if (!isJson() && !records.kind(value).isNested()) {
        byte[] bytes = records.bytes(value);
        outcome =
            (pointInDoubt && ScalarRules.isNumber(records.kind(value)))
                    || rules.isCanonical(records, value, takes != Takes.ANY_KIND)
                ? out.writeCanonical(row, bytes, records.from(value), records.to(value))
                : out.write(row, bytes, records.from(value), records.to(value));
      } else if (column.type().kind() == TypeKind.VARCHAR) {
        outcome = out.write(row, json.hold(records, value), 0, json.size());
      } else {
        faults.refuseKind(records, value, type());
        return;
      }
      if (outcome == Outcome.MISLED) {
        faults.misled = true;
      } else if (outcome == Outcome.REFUSED) {
        faults.refuse(out.reason());
      }
    }

    @Override
    public void finish(int rows) {
      out.finish(rows);
    }
  }
}
