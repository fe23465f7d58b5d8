package dev.waybill.sql;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** DuckDB's dialect: the one place that quotes its names and literals and spells its types. */
public final class DuckDbSql {
  private DuckDbSql() {}

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String identifiers(List<String> names) {
    return names.stream().map(DuckDbSql::identifier).collect(joining(", "));
  }

  /** A table of an attached database. */
  public static String table(String catalog, TableName name) {
    return identifier(catalog)
        + "."
        + identifier(Objects.requireNonNullElse(name.schema(), "main"))
        + "."
        + identifier(name.name());
  }

  public static String literal(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    // A NUL would end the statement.
    return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  /** A literal that names exactly this file to a reader that would expand wildcards. */
  public static String fileLiteral(Path file) {
    return fileLiteral(file.toAbsolutePath().toString());
  }

  /** The same for an absolute path or a URL. */
  public static String fileLiteral(String file) {
    return literal(file.replaceAll("[\\[*?]", "[$0]"));
  }

  /** A user's expression or query in brackets, safe from a comment on its last line. */
  public static String enclose(String sql) {
    return "(" + sql + "\n)";
  }

  /** The narrowest DuckDB type that holds every value of {@code type}. */
  public static String type(DataType type) {
    return switch (type.kind()) {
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
          VARCHAR,
          JSON,
          BLOB,
          BIT,
          UUID,
          DATE,
          TIMETZ,
          INTERVAL,
          VARIANT ->
          type.kind().name();
      case DECIMAL -> type.toString();
      case TIME, TIMESTAMPTZ -> type.kind() + (type.inNanoseconds() ? "_NS" : "");
      case TIMESTAMP -> type.kind() + timestampSuffix(type.size());
      case ENUM, GEOMETRY -> withArguments(type, type.labels().stream().map(DuckDbSql::literal));
      case LIST -> type(type.element()) + "[]";
      case ARRAY -> type(type.element()) + "[" + type.size() + "]";
      case MAP, TUPLE ->
          withArguments(type, type.members().stream().map(member -> type(member.type())));
      case STRUCT, UNION ->
          withArguments(
              type,
              type.members().stream()
                  .map(member -> identifier(member.name()) + " " + type(member.type())));
    };
  }

  private static String timestampSuffix(int digits) {
    if (digits > DataType.MICROSECONDS) {
      return "_NS";
    }
    if (digits == 0) {
      return "_S";
    }
    return digits <= 3 ? "_MS" : "";
  }

  private static String withArguments(DataType type, Stream<String> arguments) {
    String joined = arguments.collect(joining(", "));
    return joined.isEmpty() ? type.kind().name() : type.kind() + "(" + joined + ")";
  }

  /** A list that names exactly these files. */
  public static String fileList(List<Path> files) {
    return files.stream().map(DuckDbSql::fileLiteral).collect(Collectors.joining(", ", "[", "]"));
  }

  /** Rounds down, where DuckDB's own division of integers rounds toward zero. */
  public static String floorDivided(String number, long divisor) {
    return "(%1$s // %2$s - CAST(%1$s %% %2$s < 0 AS INTEGER))".formatted(number, divisor);
  }
}
