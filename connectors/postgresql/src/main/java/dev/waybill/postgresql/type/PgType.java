package dev.waybill.postgresql.type;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * A type of the server, with domains resolved to what they are built on.
 *
 * @param oid of the type as declared, so a domain's own
 * @param modifier the server's typmod, or -1; for money, its fraction digits
 * @param separator what stands between values of this type in an array; money's decimal point is
 *     {@code point}
 * @param members an array's element, the bound of a range or multirange, a composite's fields
 */
public record PgType(
    Family family, int oid, int modifier, char separator, char point, List<Member> members) {
  /** The bytes of a length word, which the server adds to most modifiers. */
  private static final int HEADER = 4;

  /** A part of a type. Only a composite's parts have names. */
  public record Member(String name, PgType type) {}

  /** The built-in types that need treatment of their own, and the shapes of all others. */
  public enum Family {
    BOOLEAN(16, "boolean"),
    BYTEA(17, "bytea"),
    BYTE(18, "\"char\""),
    NAME(19, "name"),
    BIGINT(20, "bigint"),
    SMALLINT(21, "smallint"),
    INTEGER(23, "integer"),
    TEXT(25, "text"),
    OID(26, "oid"),
    JSON(114, "json"),
    REAL(700, "real"),
    DOUBLE(701, "double precision"),
    MONEY(790, "money"),
    CHAR(1042, "character"),
    VARCHAR(1043, "character varying"),
    DATE(1082, "date"),
    TIME(1083, "time"),
    TIMESTAMP(1114, "timestamp"),
    TIMESTAMPTZ(1184, "timestamptz"),
    INTERVAL(1186, "interval"),
    TIMETZ(1266, "timetz"),
    BIT(1560, "bit"),
    VARBIT(1562, "varbit"),
    NUMERIC(1700, "numeric"),
    UUID(2950, "uuid"),
    JSONB(3802, "jsonb"),
    ENUM,
    ARRAY,
    RANGE,
    COMPOSITE,
    OTHER;

    private final int oid;
    private final String spelling;

    Family() {
      this(0, "");
    }

    Family(int oid, String spelling) {
      this.oid = oid;
      this.spelling = spelling;
    }

    public static Family ofOid(int oid) {
      return Arrays.stream(values()).filter(known -> known.oid == oid).findFirst().orElse(OTHER);
    }
  }

  public static PgType of(Family family) {
    return of(family, family.oid, -1, List.of());
  }

  public static PgType of(Family family, int oid, int modifier, List<Member> members) {
    return new PgType(family, oid, modifier, ',', '.', members);
  }

  public static PgType varchar(int length) {
    return of(Family.VARCHAR, Family.VARCHAR.oid, length + HEADER, List.of());
  }

  public static PgType numeric(int precision, int scale) {
    return of(Family.NUMERIC, Family.NUMERIC.oid, (precision << 16 | scale) + HEADER, List.of());
  }

  public static PgType arrayOf(PgType element) {
    return of(Family.ARRAY, 0, -1, List.of(new Member("", element)));
  }

  /** The rows of a binary COPY of these types. Servers agree on it whatever their own OIDs are. */
  public static RowEncoding binaryCopy(List<PgType> columns) {
    return new RowEncoding(
        columns.stream().map(PgType::binaryForm).collect(joining(", ", "postgresql binary: ", "")));
  }

  /**
   * With the modifier, as a server rounds or pads what it receives. An array names its elements.
   */
  private String binaryForm() {
    return family == Family.ARRAY
        ? element().binaryForm() + "[" + element().oid + "]"
        : family + "(" + modifier + ")";
  }

  /** This type under a domain's identity. */
  public PgType declaredAs(int domain) {
    return new PgType(family, domain, modifier, separator, point, members);
  }

  /** The SQL name of an unmodified built-in type, or of an array of one. */
  public String spelling() {
    return family == Family.ARRAY ? element().spelling() + "[]" : family.spelling;
  }

  public PgType element() {
    return members.get(0).type();
  }

  public boolean isSized() {
    return modifier >= 0;
  }

  /** The most characters of a sized {@code char} or {@code varchar}. */
  public int length() {
    return modifier - HEADER;
  }

  /** The digits of a sized {@code numeric}. */
  public int precision() {
    return (modifier - HEADER) >>> 16;
  }

  /** The scale of a sized {@code numeric}: eleven bits with a sign. */
  public int scale() {
    return (modifier - HEADER) << 21 >> 21;
  }

  /** The digits of a second's fraction in a time, timestamp or interval. */
  public int fractionDigits() {
    return Math.min(modifier & 0xFFFF, DataType.MICROSECONDS);
  }

  public IntervalField smallestField() {
    return IntervalField.smallestOf(modifier >> 16);
  }
}
