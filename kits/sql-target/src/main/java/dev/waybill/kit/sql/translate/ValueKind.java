package dev.waybill.kit.sql.translate;

import dev.waybill.api.type.DataType;
import java.util.Locale;
import java.util.UUID;

/** As much of a type as decides what an operator means. */
public enum ValueKind {
  NULL,
  BOOLEAN,
  INTEGER,
  DECIMAL,
  FLOAT,
  TEXT,
  /** An enum or a UUID, which compares with a string but needs a cast to be text. */
  LABEL,
  JSON,
  DATE,
  TIMESTAMP,
  TIME,
  INTERVAL,
  OTHER;

  public static ValueKind of(DataType type) {
    return type.kind().isInteger()
        ? INTEGER
        : switch (type.kind()) {
          case BOOLEAN -> BOOLEAN;
          case DECIMAL -> DECIMAL;
          case FLOAT, DOUBLE -> FLOAT;
          case VARCHAR -> TEXT;
          case ENUM, UUID -> LABEL;
          case JSON -> JSON;
          case DATE -> DATE;
          case TIMESTAMP, TIMESTAMPTZ -> TIMESTAMP;
          case TIME -> TIME;
          default -> OTHER;
        };
  }

  /** The kind of a type that a cast names, in upper case. One that is unknown may be an enum. */
  public static ValueKind named(String type) {
    return switch (type.replaceFirst("[ (].*", "")) {
      case "BOOLEAN", "BOOL" -> BOOLEAN;
      case "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "SIGNED" -> INTEGER;
      case "DECIMAL", "NUMERIC", "NUMBER" -> DECIMAL;
      case "REAL", "FLOAT", "DOUBLE" -> FLOAT;
      case "TEXT", "CHAR", "CHARACTER", "VARCHAR", "NVARCHAR", "VARCHAR2", "BPCHAR", "REGCLASS" ->
          TEXT;
      case "JSON", "JSONB" -> JSON;
      case "DATE" -> DATE;
      case "TIMESTAMP", "TIMESTAMPTZ", "DATETIME", "DATETIME2" -> TIMESTAMP;
      case "TIME" -> TIME;
      case "INTERVAL" -> INTERVAL;
      case "BYTEA", "BLOB", "BINARY", "VARBINARY", "BIT", "MONEY", "ARRAY", "UNSIGNED" -> OTHER;
      default -> LABEL;
    };
  }

  boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == FLOAT;
  }

  boolean isDated() {
    return this == DATE || this == TIMESTAMP;
  }

  /** With its article. */
  String label() {
    return this == LABEL || this == OTHER
        ? "a value of this type"
        : (this == INTEGER || this == INTERVAL ? "an " : "a ") + name().toLowerCase(Locale.ROOT);
  }
}
