package dev.waybill.files.format.parquet;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.arrow.PandasPeriods;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/**
 * What Arrow's writers say in a footer of the types that Parquet has no word for. It is read from
 * its flatbuffer, as Arrow's own classes refuse a whole schema for one type that they lack.
 *
 * @param columns the type of a time has its unit as its size: 0, 3, 6 or 9 digits of a second
 */
record ArrowSchema(List<Column> columns) {
  static final String KEY = "ARROW:schema";

  static final ArrowSchema NONE = new ArrowSchema(List.of());

  /** Stands for the periods of pandas. */
  static final DataType PERIOD = DataType.enumOf(List.of(PandasPeriods.EXTENSION));

  /** Stands for any type of which Parquet's own schema says enough. */
  private static final DataType AS_STORED = DataType.BLOB;

  private static final int DEEPEST = 1000;

  /**
   * Reads a footer's entry.
   *
   * @param entry the footer's, if it has one
   */
  static ArrowSchema parse(@Nullable String entry, String file) {
    if (entry == null) {
      return NONE;
    }
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(entry));
      // A length comes first, and since Arrow 0.15 a mark before it.
      bytes.position(bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
      Schema schema = (Schema) Message.getRootAsMessage(bytes).header(new Schema());
      List<Column> columns =
          IntStream.range(0, schema.fieldsLength())
              .mapToObj(i -> column(schema.fields(i), 0))
              .toList();
      return columns.stream().allMatch(column -> column.type().equals(AS_STORED))
          ? NONE
          : new ArrowSchema(columns);
    } catch (RuntimeException e) {
      throw Footer.damaged(file, "its footer entry " + KEY + " makes no sense");
    }
  }

  private static Column column(Field field, int depth) {
    Objects.checkIndex(depth, DEEPEST);
    List<Column> children =
        IntStream.range(0, field.childrenLength())
            .mapToObj(i -> column(field.children(i), depth + 1))
            .toList();
    DataType type =
        switch (extension(field)) {
          case "arrow.bool8" -> DataType.BOOLEAN;
          case "arrow.json" -> DataType.JSON;
          case "arrow.uuid" -> DataType.of(TypeKind.UUID);
          case PandasPeriods.EXTENSION -> PERIOD;
          default ->
              children.stream().allMatch(child -> child.type().equals(AS_STORED))
                  ? plain(field)
                  : nested(field, children);
        };
    return Column.of(requireNonNullElse(field.name(), ""), type);
  }

  private static String extension(Field field) {
    return IntStream.range(0, field.customMetadataLength())
        .mapToObj(field::customMetadata)
        .filter(entry -> "ARROW:extension:name".equals(entry.key()))
        .map(entry -> entry.value())
        .findFirst()
        .orElse("");
  }

  private static DataType plain(Field field) {
    return switch (field.typeType()) {
      case Type.Duration ->
          timed(TypeKind.INTERVAL, ((Duration) field.type(new Duration())).unit());
      case Type.Time -> timed(TypeKind.TIME, ((Time) field.type(new Time())).unit());
      case Type.Timestamp -> {
        Timestamp type = (Timestamp) field.type(new Timestamp());
        yield timed(
            requireNonNullElse(type.timezone(), "").isEmpty()
                ? TypeKind.TIMESTAMP
                : TypeKind.TIMESTAMPTZ,
            type.unit());
      }
      case Type.Date ->
          ((Date) field.type(new Date())).unit() == DateUnit.MILLISECOND
              ? DataType.DATE
              : AS_STORED;
      default -> AS_STORED;
    };
  }

  private static DataType timed(TypeKind kind, short unit) {
    return DataType.sized(kind, List.of(0, 3, 6, 9).get(unit));
  }

  private static DataType nested(Field field, List<Column> children) {
    DataType last = children.get(children.size() - 1).type();
    return switch (field.typeType()) {
      case Type.Struct_ -> DataType.struct(children);
      case Type.Map -> DataType.map(last.members().get(0).type(), last.members().get(1).type());
      case Type.RunEndEncoded -> last;
      default -> DataType.list(last);
    };
  }

  /**
   * The type that one of a file's columns was written from, in the shape and with the member names
   * of its stored type.
   *
   * @param names of the file's columns, which may be only some of those that were written
   */
  DataType typeOf(int index, List<String> names, DataType stored) {
    String name = names.get(index);
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .skip(Collections.frequency(names.subList(0, index), name))
        .findFirst()
        .map(column -> meant(stored, column.type()))
        .orElse(stored);
  }

  /** Those of a file's columns in which whole numbers stand for something else. */
  List<Column> countsAmong(List<Column> stored) {
    List<String> names = stored.stream().map(Column::name).toList();
    return IntStream.range(0, stored.size())
        .filter(
            i -> {
              DataType type = stored.get(i).type();
              return NestedSql.any(
                      "",
                      type,
                      typeOf(i, names, type),
                      (value, from, to) ->
                          from.kind().isInteger() && !from.equals(to) ? value : null)
                  != null;
            })
        .mapToObj(stored::get)
        .toList();
  }

  private static DataType meant(DataType stored, DataType stated) {
    if (stored.members().isEmpty()) {
      return stated.equals(PERIOD) ? PERIOD : ArrowMeaning.of(stored, stated);
    }
    if (stored.kind() != stated.kind() || stored.members().size() != stated.members().size()) {
      return stored;
    }
    Iterator<Column> members = stated.members().iterator();
    return stored.mapMembers(member -> meant(member, members.next().type()));
  }
}
