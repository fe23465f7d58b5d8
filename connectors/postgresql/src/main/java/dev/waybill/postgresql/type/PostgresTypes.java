package dev.waybill.postgresql.type;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.postgresql.type.PgType.Family;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which PostgreSQL type takes each of Waybill's types, and in which type its values travel. */
public final class PostgresTypes {
  private static final int MONEY_DIGITS = 19;

  private PostgresTypes() {}

  /** The type of a new column. */
  public static PgType forNewColumn(DataType source) {
    return switch (source.kind()) {
      case BOOLEAN -> PgType.of(Family.BOOLEAN);
      case TINYINT, UTINYINT, SMALLINT -> PgType.of(Family.SMALLINT);
      case USMALLINT, INTEGER -> PgType.of(Family.INTEGER);
      case UINTEGER, BIGINT -> PgType.of(Family.BIGINT);
      case UBIGINT, HUGEINT, UHUGEINT, BIGNUM, DECIMAL -> PgType.of(Family.NUMERIC);
      case FLOAT -> PgType.of(Family.REAL);
      case DOUBLE -> PgType.of(Family.DOUBLE);
      case VARCHAR, ENUM, GEOMETRY -> PgType.of(Family.TEXT);
      case BLOB -> PgType.of(Family.BYTEA);
      case BIT -> PgType.of(Family.VARBIT);
      case UUID -> PgType.of(Family.UUID);
      case DATE -> PgType.of(Family.DATE);
      case TIME -> PgType.of(Family.TIME);
      case TIMETZ -> PgType.of(Family.TIMETZ);
      case TIMESTAMP -> PgType.of(Family.TIMESTAMP);
      case TIMESTAMPTZ -> PgType.of(Family.TIMESTAMPTZ);
      case INTERVAL -> PgType.of(Family.INTERVAL);
      case JSON, VARIANT, STRUCT, TUPLE, MAP, UNION -> PgType.of(Family.JSONB);
      // An array of arrays must be a rectangle, which a list of lists need not be.
      case LIST, ARRAY ->
          source.element().kind().isNested() || source.element().kind() == TypeKind.VARIANT
              ? PgType.of(Family.JSONB)
              : PgType.arrayOf(forNewColumn(source.element()));
    };
  }

  /** The values that a column holds, as {@link ExistingColumn#type} defines it. */
  public static @Nullable DataType held(PgType type) {
    return switch (type.family()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case SMALLINT -> DataType.SMALLINT;
      case INTEGER -> DataType.INTEGER;
      case BIGINT -> DataType.BIGINT;
      case OID -> DataType.of(TypeKind.UINTEGER);
      case REAL -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case NUMERIC -> fitsDecimal(type) ? DataType.decimal(type.precision(), type.scale()) : null;
      case CHAR, VARCHAR ->
          type.isSized() ? DataType.sized(TypeKind.VARCHAR, type.length()) : DataType.VARCHAR;
      case JSON, JSONB -> DataType.JSON;
      case UUID -> DataType.of(TypeKind.UUID);
      case DATE -> DataType.DATE;
      case TIME -> DataType.sized(TypeKind.TIME, type.fractionDigits());
      case TIMETZ -> DataType.sized(TypeKind.TIMETZ, type.fractionDigits());
      case TIMESTAMP -> DataType.sized(TypeKind.TIMESTAMP, type.fractionDigits());
      case TIMESTAMPTZ -> DataType.sized(TypeKind.TIMESTAMPTZ, type.fractionDigits());
      case INTERVAL -> DataType.sized(TypeKind.INTERVAL, type.fractionDigits());
      // Text for a bytea is the server's to read: DuckDB takes \x0102 for three bytes.
      case TEXT, NAME, BYTE, BYTEA, BIT, VARBIT, ENUM, RANGE, OTHER -> DataType.VARCHAR;
      case MONEY, ARRAY, COMPOSITE -> null;
    };
  }

  private static boolean fitsDecimal(PgType numeric) {
    return numeric.isSized()
        && numeric.precision() <= DataType.MAX_DECIMAL_PRECISION
        && numeric.scale() >= 0
        && numeric.scale() <= numeric.precision();
  }

  /**
   * The type to ask the engine for: the source's own wherever the encoders or the server refuse
   * whatever would change, because a conversion costs a pass through DuckDB.
   */
  public static DataType delivered(DataType source, PgType type) {
    TypeKind kind = source.kind();
    DataType held = requireNonNullElse(held(type), DataType.VARCHAR);
    return switch (type.family()) {
      case BOOLEAN, OID, REAL, DOUBLE, UUID, DATE -> held;
      case SMALLINT, INTEGER, BIGINT -> fitsLong(kind) ? source : held;
      case NUMERIC ->
          kind.isInteger()
                  || (kind == TypeKind.DECIMAL && keepsScale(source, type))
                  || (kind.isNumber() && !fitsDecimal(type))
              ? source
              : held;
      case MONEY ->
          kind.isNumber() ? DataType.decimal(MONEY_DIGITS, type.modifier()) : asText(source);
      case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          kind == held.kind() && source.size() <= held.size() ? source : held;
      case JSON, JSONB -> kind == TypeKind.VARCHAR ? source : held;
      case BYTEA -> isText(source) ? source : DataType.BLOB;
      case TEXT, CHAR, VARCHAR, NAME, BYTE, BIT, VARBIT, ENUM, RANGE, OTHER -> asText(source);

      case ARRAY -> deliveredArray(source, type);
      case COMPOSITE -> kind == TypeKind.STRUCT ? deliveredStruct(source, type) : asText(source);
    };
  }

  private static DataType deliveredArray(DataType source, PgType array) {
    if (source.kind() == TypeKind.JSON) {
      return DataType.list(delivered(DataType.VARCHAR, array.element()));
    }
    if (!isList(source)) {
      return asText(source);
    }
    PgType inner = addsDimension(source, array) ? array : array.element();
    return source.mapMembers(element -> delivered(element, inner));
  }

  private static DataType deliveredStruct(DataType source, PgType composite) {
    List<Column> members = new ArrayList<>();
    Set<Integer> taken = new HashSet<>();
    for (Column member : source.members()) {
      int field = fieldFor(member.name(), composite);
      if (field < 0 || !taken.add(field)) {
        throw new LoadException(
            ErrorCode.COLUMN_MISMATCH,
            "the target's composite type has no field for %s; add it, or reshape the value with --select"
                .formatted(Texts.quote(member.name())));
      }
      members.add(member.withType(delivered(member.type(), composite.members().get(field).type())));
    }
    return DataType.struct(members);
  }

  /** The index of the composite's field that takes a struct's member, or -1. */
  public static int fieldFor(String member, PgType composite) {
    List<String> names = composite.members().stream().map(PgType.Member::name).toList();
    return names.contains(member)
        ? names.indexOf(member)
        : names.stream().map(UniqueNames::fold).toList().indexOf(UniqueNames.fold(member));
  }

  /** Whether a list's inner lists are a further dimension of an array, not its elements. */
  public static boolean addsDimension(DataType list, PgType array) {
    Family element = array.element().family();
    return isList(list.element())
        && element != Family.ARRAY
        && element != Family.JSON
        && element != Family.JSONB;
  }

  public static Fidelity fidelity(DataType source, PgType type) {
    TypeKind kind = source.kind();
    DataType held = held(type);
    return switch (type.family()) {
      case NUMERIC -> {
        if (held != null) {
          yield Fidelity.of(source, held);
        }
        yield kind.isNumber() && !type.isSized() ? Fidelity.WIDENING : Fidelity.LOSSY;
      }
      case BYTEA -> kind == TypeKind.BLOB ? Fidelity.EXACT : Fidelity.LOSSY;
      case VARBIT -> kind == TypeKind.BIT && !type.isSized() ? Fidelity.EXACT : Fidelity.LOSSY;
      case ARRAY -> isList(source) ? fidelity(source.element(), type.element()) : Fidelity.LOSSY;
      case MONEY, NAME, BYTE, BIT, ENUM, RANGE, COMPOSITE, OTHER -> Fidelity.LOSSY;
      default ->
          type.family() == Family.INTERVAL && type.smallestField() != IntervalField.SECOND
              ? Fidelity.LOSSY
              : Fidelity.of(source, requireNonNull(held));
    };
  }

  /** Whether a {@code numeric} has room for every digit after an exact number's point. */
  public static boolean keepsScale(DataType number, PgType numeric) {
    return !numeric.isSized() || number.scale() <= numeric.scale();
  }

  /** Whether text goes to a {@code numeric}, or a list of texts to an array of them. */
  public static boolean spellsNumbers(DataType source, PgType type) {
    return isList(source)
        ? type.family() == Family.ARRAY
            && spellsNumbers(source.element(), addsDimension(source, type) ? type : type.element())
        : source.kind() == TypeKind.VARCHAR && type.family() == Family.NUMERIC;
  }

  public static boolean isList(DataType type) {
    return type.kind() == TypeKind.LIST || type.kind() == TypeKind.ARRAY;
  }

  /** Whether batches carry the type as text. */
  public static boolean isText(DataType type) {
    return BatchLayout.carries(type) && BatchLayout.carrier(type).equals(DataType.VARCHAR);
  }

  private static boolean fitsLong(TypeKind kind) {
    return kind.isInteger() && Fidelity.of(DataType.of(kind), DataType.BIGINT) != Fidelity.LOSSY;
  }

  private static DataType asText(DataType source) {
    return isText(source) ? source : DataType.VARCHAR;
  }
}
