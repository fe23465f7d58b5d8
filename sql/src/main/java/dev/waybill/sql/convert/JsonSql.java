package dev.waybill.sql.convert;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SQL for a value's JSON text. DuckDB's {@code to_json} rounds the numbers of JSON inside it. */
public final class JsonSql {
  private static final Set<TypeKind> NEVER_ESCAPED =
      EnumSet.of(
          TypeKind.UUID, TypeKind.DATE, TypeKind.TIME, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

  private JsonSql() {}

  /** The JSON text of a value, as VARCHAR; NULL for NULL. */
  public static String of(String input, DataType type) {
    return of(input, type, 0);
  }

  /** A row of these columns as an object. */
  public static String ofRow(List<Column> columns) {
    return object(columns, index -> DuckDbSql.identifier(columns.get(index).name()), 0);
  }

  /** A STRUCT's or TUPLE's member, counted from 0. */
  static String member(String input, int index) {
    return "struct_extract_at(%s, %s)".formatted(input, index + 1);
  }

  private static String of(String input, DataType type, int depth) {
    String element = "_json" + depth;
    List<Column> members = type.members();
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
          DECIMAL,
          JSON ->
          TextSql.of(input, type);
      case FLOAT, DOUBLE ->
          "CASE WHEN isfinite(%s) THEN %s ELSE %s END"
              .formatted(input, TextSql.of(input, type), string(input, type));
      case VARCHAR,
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
          GEOMETRY ->
          string(input, type);
      case VARIANT -> unlessNull(input, "CAST(CAST(%s AS JSON) AS VARCHAR)".formatted(input));
      case LIST, ARRAY -> joined("[", input, element, orNull(element, type.element(), depth), "]");
      case MAP ->
          joined(
              "{",
              "map_entries(" + input + ")",
              element,
              string(member(element, 0), members.get(0).type())
                  + " || ':' || "
                  + orNull(member(element, 1), members.get(1).type(), depth),
              "}");
      case STRUCT -> unlessNull(input, object(members, index -> member(input, index), depth));
      case TUPLE ->
          unlessNull(
              input,
              enclosed(
                  "[",
                  IntStream.range(0, members.size())
                      .mapToObj(
                          index -> orNull(member(input, index), members.get(index).type(), depth)),
                  "]"));
      case UNION ->
          members.stream()
              .map(
                  member ->
                      "WHEN %s THEN %s"
                          .formatted(
                              DuckDbSql.literal(member.name()),
                              object(
                                  List.of(member),
                                  index ->
                                      "union_extract(%s, %s)"
                                          .formatted(input, DuckDbSql.literal(member.name())),
                                  depth)))
              .collect(joining(" ", "CASE union_tag(" + input + ") ", " END"));
    };
  }

  private static String object(List<Column> members, IntFunction<String> value, int depth) {
    return enclosed(
        "{",
        IntStream.range(0, members.size())
            .mapToObj(
                index ->
                    DuckDbSql.literal(
                            '"'
                                + new String(
                                    JsonStringEncoder.getInstance()
                                        .quoteAsString(members.get(index).name()))
                                + "\":")
                        + " || "
                        + orNull(value.apply(index), members.get(index).type(), depth)),
        "}");
  }

  private static String enclosed(String open, Stream<String> items, String close) {
    return "concat('%s', concat_ws(',', %s), '%s')"
        .formatted(open, Stream.concat(items, Stream.of("NULL")).collect(joining(", ")), close);
  }

  private static String joined(
      String open, String list, String element, String item, String close) {
    return unlessNull(
        list,
        "concat('%s', array_to_string(list_transform(%s, lambda %s: %s), ','), '%s')"
            .formatted(open, list, element, item, close));
  }

  private static String string(String input, DataType type) {
    String quoted =
        NEVER_ESCAPED.contains(type.kind())
            ? "concat('\"', %s, '\"')"
            : "CAST(to_json(%s) AS VARCHAR)";
    return unlessNull(input, quoted.formatted(TextSql.of(input, type)));
  }

  private static String orNull(String input, DataType type, int depth) {
    return "coalesce(%s, 'null')".formatted(of(input, type, depth + 1));
  }

  private static String unlessNull(String input, String value) {
    return "CASE WHEN %s IS NOT NULL THEN %s END".formatted(input, value);
  }
}
