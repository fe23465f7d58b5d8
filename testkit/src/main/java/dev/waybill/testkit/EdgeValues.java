package dev.waybill.testkit;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The values of one type that loaders tend to get wrong.
 *
 * @param values text that DuckDB casts to the type; for a nested type, JSON
 */
public record EdgeValues(DataType type, List<String> values) {
  private static EdgeValues of(String type, String... values) {
    return new EdgeValues(DataType.parse(type), List.of(values));
  }

  /** One entry for each kind of type, at least. */
  public static List<EdgeValues> all() {
    return List.of(
        of("BOOLEAN", "true", "false"),
        of("TINYINT", "-128", "127"),
        of("SMALLINT", "-32768", "32767"),
        of("INTEGER", "-2147483648", "2147483647"),
        of("BIGINT", "-9223372036854775808", "9223372036854775807", "9007199254740993"),
        of(
            "HUGEINT",
            "-170141183460469231731687303715884105728",
            "170141183460469231731687303715884105727",
            "10000000000000000000000001"),
        of("UTINYINT", "0", "255"),
        of("USMALLINT", "65535"),
        of("UINTEGER", "4294967295"),
        of("UBIGINT", "18446744073709551615"),
        of("UHUGEINT", "340282366920938463463374607431768211455"),
        of("BIGNUM", "-" + "1234567890".repeat(6), "0"),
        of("FLOAT", "0.1", "3.4028235e38", "1e-45", "NaN", "-Infinity"),
        of(
            "DOUBLE",
            "0.1",
            "0.30000000000000004",
            "1.7976931348623157e308",
            "5e-324",
            "NaN",
            "Infinity"),
        of("DECIMAL(4,4)", "0.0001", "-0.9999"),
        of("DECIMAL(18,2)", "9999999999999999.99", "-0.01", "0"),
        of("DECIMAL(38,0)", "70000000000000000001", "-" + "9".repeat(38)),
        of("DECIMAL(38,10)", "9".repeat(28) + "." + "9".repeat(10), "-0.0000000001"),
        of(
            "VARCHAR",
            "",
            " padded ",
            "00731",
            "\\N",
            "NULL",
            "\\.",
            "tab\tline\nreturn\r",
            "'\"\\;--",
            "Ünï 日本 🦆",
            "x".repeat(70_000),
            "nul\0"),
        of("JSON", "{\"a\":[1,null,\"x\"]}", "1234567890123456789.123456789", "null"),
        of("ENUM('small', 'it''s big')", "small", "it's big"),
        of("BLOB", "", "\\x00\\xFF\\x5C\\x0Aab"),
        of("BIT", "0", "0010110111"),
        of("UUID", "00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-8000-0123456789ab"),
        of(
            "DATE",
            "0001-01-01",
            "1582-10-10",
            "1969-12-31",
            "9999-12-31",
            "0044-03-15 (BC)",
            "infinity",
            "-infinity"),
        of("TIME", "00:00:00", "23:59:59.999999", "24:00:00"),
        of("TIME_NS", "12:00:00.000001", "23:59:59.999999999"),
        of("TIMETZ", "12:00:00.5+05:45", "00:00:00-15:59"),
        of("TIMESTAMP_S", "1969-12-31 23:59:59"),
        of("TIMESTAMP_MS", "1969-12-31 23:59:59.999"),
        of(
            "TIMESTAMP",
            "0001-01-01 00:00:00",
            "1969-12-31 23:59:59.999999",
            "2024-09-29 03:00:00",
            "9999-12-31 23:59:59.999999",
            "infinity",
            "-infinity"),
        of(
            "TIMESTAMP_NS",
            "1969-12-31 23:59:59.999999",
            "2031-02-03 04:05:06.000000009",
            "infinity"),
        of(
            "TIMESTAMPTZ",
            "1883-11-18 12:00:00.000001+00",
            "2024-03-31 02:30:00+05:45",
            "infinity",
            "-infinity"),
        of(
            "TIMESTAMPTZ_NS",
            "2024-03-31 02:30:00.000001+05:45",
            "2031-02-03 04:05:06.000000009+00"),
        of(
            "INTERVAL",
            "1 year 2 months 3 days 04:05:06.000007",
            "-1 month 30 days",
            "100 hours",
            "00:00:00"),
        of("GEOMETRY", "POINT (0.1 -2)"),
        of("INTEGER[]", "[]", "[1,null,-2147483648]"),
        of("VARCHAR[]", "[\"\",\"NULL\",null,\"a,b\",\"{\\\"\\\\}\"]"),
        of("DOUBLE[2]", "[0.1,-2.5]"),
        of("INTEGER[][]", "[[1],[],null,[2,3]]"),
        of(
            "STRUCT(id BIGINT, \"a b\" VARCHAR[])",
            "{\"id\":9007199254740993,\"a b\":[\"x\"]}",
            "{\"id\":null,\"a b\":null}"),
        of("MAP(VARCHAR, INTEGER)", "{}", "{\"\":null,\"k\":1}"));
  }

  /** The entries of {@link #all} for these types. */
  public static List<EdgeValues> ofTypes(String... types) {
    return Stream.of(types)
        .map(DataType::parse)
        .map(
            type ->
                all().stream().filter(edge -> edge.type().equals(type)).findFirst().orElseThrow())
        .toList();
  }

  /** SQL for one of the values. */
  public String sql(String value) {
    return "CAST(%s%s AS %s)"
        .formatted(
            DuckDbSql.literal(value), type.kind().isNested() ? "::JSON" : "", DuckDbSql.type(type));
  }

  /**
   * A query with the column {@code id}, and {@code v0}, {@code v1} and so on for these types. Each
   * has its values in order, and then at least one NULL.
   */
  public static String table(List<EdgeValues> columns) {
    int rows = columns.stream().mapToInt(edges -> edges.values().size()).max().orElseThrow() + 1;
    return IntStream.range(0, columns.size())
        .mapToObj(i -> "%s AS v%s".formatted(columns.get(i).byId(), i))
        .collect(
            joining(
                ", ",
                "SELECT id, ",
                " FROM (SELECT range::INTEGER AS id FROM range(%s))".formatted(rows)));
  }

  private String byId() {
    StringJoiner list = new StringJoiner(", ", "[", "][id + 1]");
    values.forEach(value -> list.add(sql(value)));
    return list.add("NULL::" + DuckDbSql.type(type)).toString();
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
