package dev.waybill.files.format.json.plan;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.json.value.JsonBuffer;
import dev.waybill.files.format.json.value.JsonRecords;
import dev.waybill.files.format.json.value.ValueKind;
import dev.waybill.files.format.typing.ColumnPlan;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.ColumnWriter.Outcome;
import dev.waybill.files.format.typing.Slices;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Values that go to a vector without members. */
final class ScalarPlan implements ValuePlan {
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

  /** How a value gets into the vector. */
  private enum Route {
    /** As its text stands in the source. */
    PLAIN,
    /** By its text, once that is decoded. */
    DECODED,
    /** By its text, which has one meaning whatever the options say. */
    CANONICAL,
    BITS,
    AS_JSON,
    /** A string among numbers or truth values, which is foreseen only as a mark such as NA. */
    MARK,
    REFUSED,
    UNFORESEEN
  }

  private final ColumnPlan column;
  private final Takes takes;
  private final ValueKind kind;
  private final ScalarRules rules;

  /** By a value's {@linkplain JsonRecords#form form}. */
  private final Route[] routes = new Route[JsonRecords.FORMS];

  /**
   * Chooses a route for each form of value.
   *
   * @param kind the one kind that was seen, where the plan rests on that
   */
  ScalarPlan(ColumnPlan column, Takes takes, ValueKind kind, ScalarRules rules) {
    this.column = column;
    this.takes = takes;
    this.kind = kind;
    this.rules = rules;
    for (int form = 0; form < routes.length; form++) {
      routes[form] = route(form);
    }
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

  private Route route(int form) {
    ValueKind found = JsonRecords.kindOf(form);
    if (!foresees(found)) {
      boolean takesMarks = takes == Takes.ONE_KIND && InferredProfile.takesMarks(kind);
      return takesMarks && found == ValueKind.STRING ? Route.MARK : Route.UNFORESEEN;
    }
    if (found == unspelled()) {
      return Route.BITS;
    }
    if (isJson() || found.isNested()) {
      return column.type().kind() == TypeKind.VARCHAR ? Route.AS_JSON : Route.REFUSED;
    }
    // Strings with a decimal comma must not change the meaning of a number beside them.
    boolean pointInDoubt =
        ScalarRules.isNumber(found)
            && column.type().kind().isNumber()
            && !column.readsCanonicalAsIs();
    if (pointInDoubt || rules.isCanonical(form, takes != Takes.ANY_KIND)) {
      return Route.CANONICAL;
    }
    return JsonRecords.isPlain(form) ? Route.PLAIN : Route.DECODED;
  }

  private boolean foresees(ValueKind found) {
    return switch (takes) {
      case ONE_KIND -> found == kind || keepsType(found);
      case EMPTY_OBJECTS -> found == kind;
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
  public Writer writer(FieldVector vector, Conversion conversion) {
    return new ScalarWriter(column.writer(vector), conversion);
  }

  private final class ScalarWriter implements Writer {
    private final ColumnWriter out;
    private final Conversion conversion;
    private final JsonRecords records;
    private final long[] slices = new long[ColumnWriter.BLOCK];
    private final JsonBuffer json = new JsonBuffer();

    ScalarWriter(ColumnWriter out, Conversion conversion) {
      this.out = out;
      this.conversion = conversion;
      records = conversion.records;
    }

    @Override
    public void write(int[] values, int offset, int firstRow, int rows) {
      for (int done = 0; done < rows; done += slices.length) {
        int count = Math.min(slices.length, rows - done);
        slice(values, offset + done, count);
        for (int i = 0; i < count; i++) {
          i += out.writePlain(firstRow + done + i, count - i, records.source(), slices, i, 1);
          if (i < count) {
            writeOne(firstRow + done + i, values[offset + done + i]);
          }
        }
      }
    }

    /** Notes where values stand in the source. Those that need more are marked as encoded. */
    private void slice(int[] values, int offset, int count) {
      for (int i = 0; i < count; i++) {
        int value = values[offset + i];
        if (value == JsonRecords.NONE) {
          slices[i] = Slices.ABSENT;
        } else {
          int from = records.plainStart(value);
          int to = records.stop(value);
          boolean plain = routes[records.form(value)] == Route.PLAIN && from < to;
          slices[i] = plain ? Slices.of(from, to) : Slices.ENCODED;
        }
      }
    }

    private void writeOne(int row, int value) {
      Route route = routes[records.form(value)];
      Outcome outcome = write(row, value, route);
      if (outcome == Outcome.MISLED) {
        conversion.mislead(value);
      } else if (route == Route.REFUSED) {
        conversion.refuseKind(value, type());
      } else if (outcome == Outcome.REFUSED) {
        conversion.refuse(value, out.reason());
      }
    }

    private Outcome write(int row, int value, Route route) {
      return switch (route) {
        case PLAIN, DECODED ->
            out.write(row, records.bytes(value), records.from(value), records.to(value));
        case CANONICAL ->
            out.writeCanonical(row, records.bytes(value), records.from(value), records.to(value));
        case BITS ->
            out.writeBits(
                row, records.bits(value) * (records.kind(value) == ValueKind.INSTANT ? 1000 : 1));
        case AS_JSON ->
            takes == Takes.EMPTY_OBJECTS && records.after(value) > value + 1
                ? Outcome.MISLED
                : out.write(row, json.hold(records, value), 0, json.size());
        case MARK ->
            rules.isMissingMark(records, value) ? write(row, value, Route.DECODED) : Outcome.MISLED;
        case REFUSED -> Outcome.REFUSED;
        case UNFORESEEN -> Outcome.MISLED;
      };
    }

    @Override
    public void finish(int rows) {
      out.finish(rows);
    }
  }
}
