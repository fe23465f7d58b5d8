package dev.waybill.ducklake.catalog;

import static dev.waybill.api.Texts.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.util.Collection;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The SQL of one kind of catalog: the one place that quotes for it and spells its types. */
public enum CatalogDialect {
  DUCKDB,
  SQLITE,
  POSTGRESQL;

  /** All three quote names alike. */
  public static String name(String name) {
    return DuckDbSql.identifier(name);
  }

  /** A literal for null, a number, a boolean, or the text of anything else. */
  String value(@Nullable Object value) {
    if (value == null || value instanceof Number) {
      return String.valueOf(value);
    }
    if (value instanceof Boolean flag) {
      return this != SQLITE ? flag.toString() : flag ? "1" : "0";
    }
    String text = value.toString();
    if (this != DUCKDB && text.indexOf(0) >= 0) {
      throw new LoadException(
          ErrorCode.VALUE_REFUSED,
          quote(text) + " holds a NUL character, which the lake's catalog cannot store; remove it");
    }
    return this == POSTGRESQL
        ? "E" + DuckDbSql.literal(text.replace("\\", "\\\\"))
        : DuckDbSql.literal(text);
  }

  /** Fills each {@code ?} of a template, which holds no user's text, with a literal. */
  public String fill(String template, @Nullable Object... values) {
    String[] parts = template.split("\\?", -1);
    StringBuilder sql = new StringBuilder(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      sql.append(
              values[i - 1] instanceof Collection<?> several
                  ? several.stream().map(this::value).collect(joining(", "))
                  : value(values[i - 1]))
          .append(parts[i]);
    }
    return sql.toString();
  }

  /**
   * A value for a column of {@link #columnType}.
   *
   * @param text as DuckDB casts it, or a BLOB's in hexadecimal
   */
  public String inlinedValue(@Nullable String text, DataType type) {
    if (text == null) {
      return "NULL";
    }
    boolean blob = type.kind() == TypeKind.BLOB;
    return switch (this) {
      case DUCKDB ->
          blob
              ? "unhex(%s)".formatted(value(text))
              : "CAST(%s AS %s)".formatted(value(text), columnType(type));
      case SQLITE ->
          blob
              ? "X" + value(text)
              : value(type.kind() == TypeKind.BOOLEAN ? Boolean.valueOf(text) : text);
      case POSTGRESQL ->
          columnType(type).equals("BYTEA")
              ? "decode('%s', 'hex')"
                  .formatted(blob ? text : HexFormat.of().formatHex(text.getBytes(UTF_8)))
              : value(text);
    };
  }

  /** A query that counts the tables of the name {@code ?}. */
  String tableCount() {
    return switch (this) {
      case DUCKDB ->
          "SELECT count(*) FROM duckdb_tables() WHERE database_name = current_database() AND schema_name = 'main' AND table_name = ?";
      case SQLITE -> "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = ?";
      case POSTGRESQL ->
          "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?";
    };
  }

  /** The type of a catalog's column that holds values of a type, as the extension has it. */
  public String columnType(DataType type) {
    if (this == DUCKDB) {
      return DuckDbSql.type(type);
    }
    if (this == SQLITE) {
      return switch (type.kind()) {
        case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, UTINYINT, USMALLINT, UINTEGER -> "BIGINT";
        case BLOB -> "BLOB";
        default -> "VARCHAR";
      };
    }
    return switch (type.kind()) {
      case VARCHAR, JSON, BLOB -> "BYTEA";
      case TINYINT -> "SMALLINT";
      case UTINYINT, USMALLINT -> "INTEGER";
      case UINTEGER -> "BIGINT";
      case FLOAT -> "REAL";
      case DOUBLE -> "DOUBLE PRECISION";
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, DECIMAL, UUID, TIME, TIMETZ, INTERVAL ->
          type.inNanoseconds() ? "VARCHAR" : DuckDbSql.type(type);
      default -> "VARCHAR";
    };
  }
}
