package dev.waybill.files.format.arrow;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's schema into one that the library can load. It has no vectors for decimals of 32
 * and 64 bits, which become integers, and keeps only one of a struct's members that share a name,
 * so all are numbered. Their metadata keeps what they were.
 */
final class IpcSchema {
  static final String EXTENSION = "ARROW:extension:name";
  static final int DEEPEST = 64;
  private static final String NAME = "waybill:name";
  private static final String PRECISION = "waybill:precision";
  private static final String SCALE = "waybill:scale";

  /** Fields may share their children, so a short schema can have billions. */
  private static final int MOST_FIELDS = 100_000;

  private final String file;
  private int fields;

  private IpcSchema(String file) {
    this.file = file;
  }

  static Schema of(org.apache.arrow.flatbuf.Schema stored, String file) {
    // The library ignores the byte order.
    if (stored.endianness() != Endianness.Little) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          Texts.printable(file)
              + " is big-endian Arrow, which cannot be read; write it as Parquet, or read and write it with pyarrow on this machine");
    }
    IpcSchema schema = new IpcSchema(file);
    List<Field> columns = new ArrayList<>();
    for (int i = 0; i < stored.fieldsLength(); i++) {
      columns.add(schema.field(stored.fields(i), i, 1));
    }
    return new Schema(columns);
  }

  /** As its writer spelled it. */
  static String name(Field field) {
    return field.getMetadata().getOrDefault(NAME, requireNonNullElse(field.getName(), ""));
  }

  /** The decimal that an integer with this metadata stands for, if any. */
  static ArrowType.@Nullable Decimal decimal(ArrowType.Int type, Map<String, String> metadata) {
    String precision = metadata.get(PRECISION);
    return precision == null
        ? null
        : new ArrowType.Decimal(
            Integer.parseInt(precision), Integer.parseInt(metadata.get(SCALE)), type.getBitWidth());
  }

  private Field field(org.apache.arrow.flatbuf.Field stored, int position, int depth) {
    if (depth > DEEPEST || ++fields > MOST_FIELDS) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s: values are nested more than %s deep, or have more than %s fields; write such columns as JSON"
              .formatted(Texts.printable(file), DEEPEST, MOST_FIELDS));
    }
    Map<String, String> metadata = new HashMap<>();
    metadata.put(NAME, requireNonNullElse(stored.name(), ""));
    for (int i = 0; i < stored.customMetadataLength(); i++) {
      KeyValue entry = stored.customMetadata(i);
      if (EXTENSION.equals(entry.key())) {
        metadata.put(EXTENSION, requireNonNullElse(entry.value(), ""));
      }
    }
    List<Field> children = new ArrayList<>();
    // A union is refused with its column's name, and the library fails on some of their children.
    for (int i = 0; stored.typeType() != Type.Union && i < stored.childrenLength(); i++) {
      children.add(field(stored.children(i), i, depth + 1));
    }
    ArrowType type = type(stored, metadata);
    return new Field(
        Integer.toString(position),
        new FieldType(stored.nullable(), type, dictionary(stored.dictionary()), metadata),
        children);
  }

  private static ArrowType type(
      org.apache.arrow.flatbuf.Field stored, Map<String, String> metadata) {
    if (stored.typeType() == Type.Union) {
      return new ArrowType.Union(UnionMode.Sparse, new int[0]);
    }
    if (stored.typeType() == Type.Decimal
        && stored.type(new Decimal()) instanceof Decimal decimal
        && (decimal.bitWidth() == Integer.SIZE || decimal.bitWidth() == Long.SIZE)) {
      metadata.put(PRECISION, Integer.toString(decimal.precision()));
      metadata.put(SCALE, Integer.toString(decimal.scale()));
      return new ArrowType.Int(decimal.bitWidth(), true);
    }
    return ArrowType.getTypeForField(stored);
  }

  private static @Nullable DictionaryEncoding dictionary(
      org.apache.arrow.flatbuf.@Nullable DictionaryEncoding stored) {
    if (stored == null) {
      return null;
    }
    org.apache.arrow.flatbuf.Int index = stored.indexType();
    return new DictionaryEncoding(
        stored.id(),
        stored.isOrdered(),
        index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }
}
