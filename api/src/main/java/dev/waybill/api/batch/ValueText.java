package dev.waybill.api.batch;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of one vector exactly, as text or as JSON, whatever the machine's zone and
 * locale. Valid while the vector is open.
 *
 * <p>DuckDB and PostgreSQL both read the text of numbers, dates, times and intervals. A blob is
 * {@code \x} and hex digits. The text of a nested value is its JSON, in which numbers keep every
 * digit, a map is an object, and whatever JSON has no type for (NaN, a date) is a string.
 */
public final class ValueText {
  /** Appends the value of a row that is not null. */
  interface Speller {
    void append(int row, Utf8Builder out);
  }

  private static final int USUAL_BYTES = 48;

  private final FieldVector vector;
  private final Speller text;
  private final Speller json;

  private ValueText(FieldVector vector, Speller text, Speller json) {
    this.vector = vector;
    this.text = text;
    this.json = json;
  }

  /** For a vector in the {@link BatchLayout} of {@code type}. */
  public static ValueText of(FieldVector vector, DataType type) {
    if (type.kind().isNested()) {
      Speller nested = nested(vector, type);
      return new ValueText(vector, nested, nested);
    }
    Speller text = ScalarText.speller(vector, type);
    return new ValueText(vector, text, scalarJson(text, type.kind()));
  }

  public boolean isNull(int row) {
    return vector.isNull(row);
  }

  /** The row's text, or null for NULL. */
  public @Nullable String text(int row) {
    if (isNull(row)) {
      return null;
    }
    Utf8Builder out = new Utf8Builder(USUAL_BYTES);
    text.append(row, out);
    return out.take(0);
  }

  /** Appends the row's text, or nothing for NULL. */
  public void appendText(int row, StringBuilder out) {
    if (!isNull(row)) {
      out.append(text(row));
    }
  }

  /** Appends the row's text, or nothing for NULL. */
  public void appendText(int row, Utf8Builder out) {
    if (!isNull(row)) {
      text.append(row, out);
    }
  }

  /** The row's JSON, which is {@code null} for NULL. */
  public String json(int row) {
    Utf8Builder out = new Utf8Builder(USUAL_BYTES);
    appendJson(row, out);
    return out.take(0);
  }

  public void appendJson(int row, StringBuilder out) {
    out.append(json(row));
  }

  public void appendJson(int row, Utf8Builder out) {
    if (isNull(row)) {
      out.append("null");
    } else {
      json.append(row, out);
    }
  }

  private static Speller scalarJson(Speller text, TypeKind kind) {
    if (kind.isFloatingPoint()) {
      return (row, out) -> {
        int start = out.length();
        text.append(row, out);
        if (!Character.isDigit(out.bytes()[out.length() - 1])) {
          quoteFrom(start, out);
        }
      };
    }
    if (kind.isNumber() || kind == TypeKind.BOOLEAN || kind == TypeKind.JSON) {
      return text;
    }
    return (row, out) -> {
      int start = out.length();
      text.append(row, out);
      quoteFrom(start, out);
    };
  }

  /** Turns the end of {@code out} into a JSON string. */
  private static void quoteFrom(int start, Utf8Builder out) {
    byte[] quoted = JsonStringEncoder.getInstance().quoteAsUTF8(out.take(start));
    out.put('"').append(quoted).put('"');
  }

  private static Speller nested(FieldVector vector, DataType type) {
    return switch (type.kind()) {
      case LIST, ARRAY -> {
        ListVector list = (ListVector) vector;
        yield sequence(list, '[', of(list.getDataVector(), type.element())::appendJson, ']');
      }
      case MAP -> {
        ListVector map = (ListVector) vector;
        List<ValueText> entry = members(map.getDataVector(), type);
        yield sequence(map, '{', entry(entry.get(0), entry.get(1)), '}');
      }
      case STRUCT -> struct(vector, type);
      default -> throw new IllegalArgumentException("batches cannot hold " + type);
    };
  }

  private static Speller sequence(ListVector list, char open, Speller item, char close) {
    return (row, out) -> {
      out.put(open);
      int first = list.getElementStartIndex(row);
      int end = list.getElementEndIndex(row);
      for (int i = first; i < end; i++) {
        item.append(i, i > first ? out.put(',') : out);
      }
      out.put(close);
    };
  }

  private static Speller entry(ValueText key, ValueText value) {
    return (row, out) -> {
      int start = out.length();
      key.appendText(row, out);
      quoteFrom(start, out);
      value.appendJson(row, out.put(':'));
    };
  }

  private static Speller struct(FieldVector vector, DataType type) {
    List<ValueText> values = members(vector, type);
    List<String> keys = new ArrayList<>();
    for (Column member : type.members()) {
      Utf8Builder key = new Utf8Builder(USUAL_BYTES).append(member.name());
      quoteFrom(0, key);
      keys.add((keys.isEmpty() ? "" : ",") + key.take(0) + ":");
    }
    return (row, out) -> {
      out.put('{');
      for (int i = 0; i < keys.size(); i++) {
        values.get(i).appendJson(row, out.append(keys.get(i)));
      }
      out.put('}');
    };
  }

  private static List<ValueText> members(FieldVector struct, DataType type) {
    List<FieldVector> children = struct.getChildrenFromFields();
    List<ValueText> members = new ArrayList<>();
    for (int i = 0; i < children.size(); i++) {
      members.add(of(children.get(i), type.members().get(i).type()));
    }
    return members;
  }
}
