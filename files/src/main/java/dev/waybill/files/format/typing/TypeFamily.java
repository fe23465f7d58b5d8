package dev.waybill.files.format.typing;

import dev.waybill.api.type.DataType;

/** The types that are read from text in the same way. */
public enum TypeFamily {
  NUMBER,
  TIME,
  BOOLEAN,
  TEXT,
  /** Read as text, which the engine converts. */
  OTHER;

  public static TypeFamily of(DataType type) {
    return switch (type.kind()) {
      case TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          FLOAT,
          DOUBLE,
          DECIMAL ->
          NUMBER;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> TIME;
      case BOOLEAN -> BOOLEAN;
      case VARCHAR -> TEXT;
      default -> OTHER;
    };
  }
}
