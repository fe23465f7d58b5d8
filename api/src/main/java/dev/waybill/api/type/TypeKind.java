package dev.waybill.api.type;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of {@link DataType}: those of DuckDB, with precision as a parameter. */
public enum TypeKind {
  BOOLEAN,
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
  DECIMAL,
  VARCHAR,
  JSON,
  ENUM,
  BLOB,
  BIT,
  UUID,
  DATE,
  TIME,
  TIMETZ,
  TIMESTAMP,
  TIMESTAMPTZ,
  INTERVAL,
  GEOMETRY,
  VARIANT,
  LIST,
  ARRAY,
  STRUCT,
  TUPLE,
  MAP,
  UNION;

  private static final Set<TypeKind> INTEGERS = EnumSet.range(TINYINT, BIGNUM);
  private static final Set<TypeKind> NESTED = EnumSet.range(LIST, UNION);
  private static final Set<TypeKind> LOOSE = EnumSet.of(FLOAT, DOUBLE, INTERVAL, TIMETZ, VARIANT);

  public boolean isInteger() {
    return INTEGERS.contains(this);
  }

  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloatingPoint() || this == DECIMAL;
  }

  public boolean isNested() {
    return NESTED.contains(this);
  }

  /** Whether the type's size counts the digits of a second's fraction. */
  public boolean hasFraction() {
    return this == TIME
        || this == TIMETZ
        || this == TIMESTAMP
        || this == TIMESTAMPTZ
        || this == INTERVAL;
  }

  /** Whether it is a date, with or without a time of day. These have an infinity. */
  public boolean hasDate() {
    return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
  }

  /** Whether two values can be equal without being the same, as 0.0 and -0.0 are. */
  public boolean hasLooseEquality() {
    return LOOSE.contains(this);
  }
}
