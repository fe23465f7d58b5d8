package dev.waybill.postgresql.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PgType.Family;
import dev.waybill.postgresql.type.PostgresTypes;
import dev.waybill.postgresql.type.ValueRefusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.jspecify.annotations.Nullable;

/** Text COPY, for tables with a column whose binary form is not known. */
final class TextEncoders {
  /** A value as the input function of its type reads it, or null. */
  private interface Literal {
    @Nullable String of(int row);
  }

  private TextEncoders() {}

  static FieldEncoder.Factory of(DataType delivered, PgType type) {
    return vector -> {
      Literal literal = literal(vector, delivered, type);
      return new FieldEncoder(vector) {
        @Override
        void write(int row, CopyBuffer out) {
          escape(requireNonNull(literal.of(row)), out);
        }
      };
    };
  }

  private static void escape(String text, CopyBuffer out) {
    for (byte next : text.getBytes(UTF_8)) {
      switch (next) {
        case 0 -> throw new ValueRefusal(ValueRefusal.NUL);
        case '\\' -> out.addShort('\\' << 8 | '\\');
        case '\t' -> out.addShort('\\' << 8 | 't');
        case '\n' -> out.addShort('\\' << 8 | 'n');
        case '\r' -> out.addShort('\\' << 8 | 'r');
        default -> out.addByte(next);
      }
    }
  }

  private static Literal literal(FieldVector vector, DataType delivered, PgType type) {
    Literal present;
    if (PostgresTypes.isList(delivered)) {
      present = array((ListVector) vector, delivered, type);
    } else if (delivered.kind() == TypeKind.STRUCT) {
      present = composite(vector, delivered, type);
    } else {
      present = scalar(vector, delivered, type);
    }
    return row -> vector.isNull(row) ? null : present.of(row);
  }

  private static Literal scalar(FieldVector vector, DataType delivered, PgType type) {
    ValueText values = ValueText.of(vector, delivered);
    IntFunction<String> text = row -> requireNonNull(values.text(row));
    if (type.family() == Family.MONEY && delivered.kind() == TypeKind.DECIMAL) {
      return row -> text.apply(row).replace('.', type.point());
    }
    boolean mayChange =
        PostgresTypes.isText(delivered)
            || type.family() == Family.NUMERIC
            || type.family() == Family.INTERVAL;
    if (!mayChange) {
      return values::text;
    }
    Consumer<String> check = LiteralChecks.of(type);
    return row -> {
      String literal = text.apply(row);
      check.accept(literal);
      return literal;
    };
  }

  private static Literal array(ListVector list, DataType delivered, PgType type) {
    boolean nested = PostgresTypes.addsDimension(delivered, type);
    Literal elements =
        literal(list.getDataVector(), delivered.element(), nested ? type : type.element());
    return row -> {
      StringBuilder out = new StringBuilder("{");
      for (int i = list.getElementStartIndex(row); i < list.getElementEndIndex(row); i++) {
        String element = elements.of(i);
        if (nested && (element == null || element.equals("{}"))) {
          throw new ValueRefusal(
              "holds an empty or NULL list, which no PostgreSQL array can; use a jsonb column");
        }
        if (out.length() > 1) {
          out.append(type.element().separator());
        }
        out.append(element == null ? "NULL" : nested ? element : Literals.quote(element));
      }
      return out.append('}').toString();
    };
  }

  private static Literal composite(FieldVector struct, DataType delivered, PgType type) {
    List<Literal> fields = new ArrayList<>(Collections.nCopies(type.members().size(), row -> null));
    for (int i = 0; i < delivered.members().size(); i++) {
      Column member = delivered.members().get(i);
      int field = PostgresTypes.fieldFor(member.name(), type);
      FieldVector child = struct.getChildrenFromFields().get(i);
      fields.set(field, literal(child, member.type(), type.members().get(field).type()));
    }
    return row ->
        fields.stream()
            .map(field -> field.of(row))
            .map(value -> value == null ? "" : Literals.quote(value))
            .collect(joining(",", "(", ")"));
  }
}
