package dev.waybill.files.write;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types that DuckDB writes to Parquet without loss. */
public final class ParquetTypes {
  private ParquetTypes() {}

  /** The type in which files hold values of this type. */
  public static DataType storable(DataType type) {
    return type.kind() == TypeKind.GEOMETRY ? type : storableAtAnyDepth(type, Set.of());
  }

  /** The type that holds it inside another, in a format that also has these scalar kinds. */
  public static DataType storableAtAnyDepth(DataType type, Set<TypeKind> further) {
    if (further.contains(type.kind())) {
      return type;
    }
    DataType nested = type.mapMembers(member -> storableAtAnyDepth(member, further));
    return switch (type.kind()) {
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          FLOAT,
          DOUBLE,
          DECIMAL,
          JSON,
          BLOB,
          UUID,
          DATE ->
          type;
      // DuckDB would write these as DOUBLE.
      case HUGEINT, UHUGEINT -> DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 0);
      // It would drop a time's offset, an interval's microseconds, and a nested geometry's type.
      case VARCHAR, ENUM, BIT, BIGNUM, TIMETZ, INTERVAL, GEOMETRY -> DataType.VARCHAR;
      case TIME, TIMESTAMP, TIMESTAMPTZ ->
          DataType.sized(
              type.kind(), type.inNanoseconds() ? DataType.NANOSECONDS : DataType.MICROSECONDS);
      case VARIANT, UNION -> DataType.JSON;
      case LIST, ARRAY -> DataType.list(nested.element());
      case STRUCT, TUPLE ->
          type.members().isEmpty() ? DataType.JSON : DataType.struct(nested.members());
      case MAP -> nested;
    };
  }

  /** What the user should know of a column whose type is not kept, if anything. */
  public static @Nullable String notice(Column column) {
    return notice(column, storable(column.type()), "Parquet");
  }

  /** The same for any format. */
  public static @Nullable String notice(Column column, DataType stored, String format) {
    if (!changesKind(column.type(), stored)) {
      return null;
    }
    return "column %s is stored as %s, as %s would not hold %s exactly"
        .formatted(
            Texts.quote(column.name()),
            stored,
            format,
            Texts.shorten(Texts.printable(column.type().toString()), 80));
  }

  private static boolean changesKind(DataType from, DataType to) {
    return from.kind() != to.kind()
        || IntStream.range(0, from.members().size())
            .anyMatch(i -> changesKind(from.members().get(i).type(), to.members().get(i).type()));
  }
}
