package dev.waybill.api.type;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The type of a column: the set of values that it holds exactly.
 *
 * @param size a DECIMAL's precision, a VARCHAR's most characters (0: any number), an ARRAY's
 *     length, or the digits of a second's fraction
 * @param scale a DECIMAL's scale
 * @param members a STRUCT's, TUPLE's or UNION's members, a list's element, a MAP's key and value
 * @param labels an ENUM's values, or a GEOMETRY's coordinate system
 */
public record DataType(
    TypeKind kind, int size, int scale, List<Column> members, List<String> labels)
    implements Serializable {
  public static final int MAX_DECIMAL_PRECISION = 38;
  public static final int MICROSECONDS = 6;
  public static final int NANOSECONDS = 9;

  public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final DataType SMALLINT = of(TypeKind.SMALLINT);
  public static final DataType INTEGER = of(TypeKind.INTEGER);
  public static final DataType BIGINT = of(TypeKind.BIGINT);
  public static final DataType FLOAT = of(TypeKind.FLOAT);
  public static final DataType DOUBLE = of(TypeKind.DOUBLE);
  public static final DataType VARCHAR = of(TypeKind.VARCHAR);
  public static final DataType JSON = of(TypeKind.JSON);
  public static final DataType BLOB = of(TypeKind.BLOB);
  public static final DataType DATE = of(TypeKind.DATE);
  public static final DataType TIME = of(TypeKind.TIME);
  public static final DataType TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final DataType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);

  public DataType {
    members = List.copyOf(members);
    labels = List.copyOf(labels);
  }

  /** A type that needs no parameter. Times count microseconds. */
  public static DataType of(TypeKind kind) {
    return sized(kind, kind.hasFraction() ? MICROSECONDS : 0);
  }

  /** A VARCHAR of at most {@code size} characters, or a time with {@code size} fraction digits. */
  public static DataType sized(TypeKind kind, int size) {
    return new DataType(kind, size, 0, List.of(), List.of());
  }

  public static DataType decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_DECIMAL_PRECISION || scale < 0 || scale > precision) {
      throw new IllegalArgumentException(
          "a DECIMAL has 1 to 38 digits, and a scale of no more than that");
    }
    return new DataType(TypeKind.DECIMAL, precision, scale, List.of(), List.of());
  }

  public static DataType enumOf(List<String> labels) {
    return new DataType(TypeKind.ENUM, 0, 0, List.of(), labels);
  }

  public static DataType list(DataType element) {
    return nested(TypeKind.LIST, List.of(Column.of("element", element)));
  }

  public static DataType array(DataType element, int length) {
    return new DataType(TypeKind.ARRAY, length, 0, list(element).members, List.of());
  }

  public static DataType struct(List<Column> members) {
    return nested(TypeKind.STRUCT, members);
  }

  public static DataType map(DataType key, DataType value) {
    return nested(TypeKind.MAP, List.of(Column.of("key", key), Column.of("value", value)));
  }

  static DataType nested(TypeKind kind, List<Column> members) {
    return new DataType(kind, 0, 0, members, List.of());
  }

  /**
   * Reads DuckDB's spelling of a type, its usual aliases, and what {@link #spelling} writes.
   *
   * @throws IllegalArgumentException if the text is no type
   */
  public static DataType parse(String text) {
    return new TypeParser(text).parse();
  }

  /** The element type of a LIST or ARRAY. */
  public DataType element() {
    return members.get(0).type();
  }

  /** This type with each direct member's type replaced. */
  public DataType mapMembers(UnaryOperator<DataType> change) {
    return new DataType(
        kind,
        size,
        scale,
        members.stream().map(member -> member.withType(change.apply(member.type()))).toList(),
        labels);
  }

  /** Whether this type or one inside it, at any depth, matches. */
  public boolean contains(Predicate<DataType> test) {
    return test.test(this) || members.stream().anyMatch(member -> member.type().contains(test));
  }

  /** Whether every value of the other type is one of this. If not, each value must be checked. */
  public boolean holds(DataType other) {
    return TypeRanges.holds(this, other);
  }

  /** Whether this is a time that counts nanoseconds, not microseconds. */
  public boolean inNanoseconds() {
    return kind.hasFraction() && size > MICROSECONDS;
  }

  @Override
  public String toString() {
    return spelling();
  }

  /**
   * The spelling for people, and for what a load stores, so it must not change. Each dialect has
   * its own for SQL.
   */
  public String spelling() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + size + "," + scale + ")";
      case VARCHAR -> size == 0 ? "VARCHAR" : "VARCHAR(" + size + ")";
      case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          size == MICROSECONDS ? kind.name() : kind + "(" + size + ")";
      case ENUM, GEOMETRY ->
          withArguments(labels.stream().map(label -> "'" + label.replace("'", "''") + "'"));
      case LIST -> element().spelling() + "[]";
      case ARRAY -> element().spelling() + "[" + size + "]";
      case MAP, TUPLE -> withArguments(members.stream().map(member -> member.type().spelling()));
      case STRUCT, UNION ->
          withArguments(
              members.stream()
                  .map(member -> memberName(member.name()) + " " + member.type().spelling()));
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          HUGEINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          UHUGEINT,
          BIGNUM,
          FLOAT,
          DOUBLE,
          JSON,
          BLOB,
          BIT,
          UUID,
          DATE,
          VARIANT ->
          kind.name();
    };
  }

  private String withArguments(Stream<String> arguments) {
    String joined = arguments.collect(joining(", "));
    return joined.isEmpty() ? kind.name() : kind + "(" + joined + ")";
  }

  private static String memberName(String name) {
    return name.matches("\\w+") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
