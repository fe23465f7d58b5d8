package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.Conversions;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** SQL that puts values into forms which pass unchanged between two versions of DuckDB. */
public final class TransportTypes {
  private TransportTypes() {}

  /** The type with JSON in place of the parts that neither Parquet nor text carries. */
  public static DataType portable(DataType type) {
    return type.kind() == TypeKind.UNION || type.kind() == TypeKind.VARIANT
        ? DataType.JSON
        : type.mapMembers(TransportTypes::portable);
  }

  /** The type in which a {@link #portable} one travels as Parquet. A cast goes either way. */
  static DataType inParquet(DataType type) {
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
          BLOB,
          UUID,
          DATE ->
          type;
      case TIME, TIMESTAMPTZ -> type.inNanoseconds() ? DataType.VARCHAR : type;
      case TIMESTAMP -> type.size() < DataType.MICROSECONDS ? DataType.VARCHAR : type;
      case HUGEINT, UHUGEINT, BIGNUM, VARCHAR, JSON, ENUM, BIT, TIMETZ, INTERVAL, GEOMETRY ->
          DataType.VARCHAR;
      case LIST, ARRAY -> DataType.list(inParquet(type.element()));
      case STRUCT, TUPLE, MAP -> type.mapMembers(TransportTypes::inParquet);
      case UNION, VARIANT -> throw new IllegalArgumentException(type + " is not portable");
    };
  }

  /** A value as text. A nested one is JSON with a string for each leaf, so no number is rounded. */
  static String toText(String value, DataType type) {
    String leaves = textLeaves(value, type, 0);
    return type.kind().isNested() ? cast("to_json(" + leaves + ")", DataType.VARCHAR) : leaves;
  }

  /** Instants are spelled in UTC: DuckDB 1.5 leaves out the seconds of an old date's offset. */
  private static String textLeaves(String value, DataType type, int depth) {
    if (!type.contains(part -> part.kind() == TypeKind.TIMESTAMPTZ && !part.inNanoseconds())) {
      return cast(value, Conversions.withTextLeaves(type));
    }
    return switch (type.kind()) {
      case LIST, ARRAY ->
          "list_transform(%s, lambda _leaf%s: %s)"
              .formatted(value, depth, textLeaves("_leaf" + depth, type.element(), depth + 1));
      case MAP ->
          "map_from_entries(%s)"
              .formatted(
                  textLeaves(
                      "map_entries(" + value + ")",
                      DataType.list(DataType.struct(type.members())),
                      depth));
      case STRUCT ->
          type.members().stream()
              .map(
                  member ->
                      identifier(member.name())
                          + " := "
                          + textLeaves(
                              "struct_extract(%s, %s)".formatted(value, literal(member.name())),
                              member.type(),
                              depth))
              .collect(
                  joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END"));
      default ->
          "CASE WHEN isfinite(%1$s) THEN CAST(timezone('UTC', %1$s) AS VARCHAR) || '+00' ELSE CAST(%1$s AS VARCHAR) END"
              .formatted(value);
    };
  }

  static String fromText(String text, DataType type) {
    String typed = cast(text, DataType.VARCHAR);
    return cast(
        type.kind().isNested()
            ? cast(cast(typed, DataType.JSON), Conversions.withTextLeaves(type))
            : typed,
        type);
  }

  static String cast(String value, DataType type) {
    return "CAST(%s AS %s)".formatted(value, DuckDbSql.type(type));
  }

  /** {@code c0, c1} and so on. */
  static String numbered(int columns) {
    return IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(joining(", "));
  }

  /** Selects an expression of each numbered column of a relation, under the column's name. */
  static String select(
      List<DataType> types, BiFunction<String, DataType, String> expression, String relation) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> expression.apply("c" + i, types.get(i)) + " AS c" + i)
        .collect(
            joining(
                ", ",
                "SELECT ",
                " FROM %s AS carried(%s)".formatted(relation, numbered(types.size()))));
  }
}
