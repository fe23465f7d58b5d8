package dev.waybill.files.source;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.sql.DuckDbSql;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a load writes to a file, a load with no option reads back. */
class RoundTripTest extends FileLoads {
  private static final List<String> FORMATS = List.of("csv", "tsv", "jsonl", "parquet");
  private static final int RANDOM_TABLES = 4;

  private static final List<String> NAMES =
      List.of(
          "id",
          "name",
          "Order Date",
          "2024",
          "5",
          "a,b",
          "a;b;c",
          "say \"x\"",
          "true",
          "#",
          "two\nlines",
          "Total",
          "ü");

  /** The values of each type, as text that DuckDB casts to it. */
  private static final Map<String, List<String>> VALUES = new TreeMap<>();

  static {
    VALUES.put(
        "VARCHAR",
        List.of(
            "",
            " ",
            "\t",
            " x ",
            "1.50",
            "007",
            "1e3",
            "1,500",
            "true",
            "NULL",
            "null",
            "25/03/2024",
            "name",
            "Sales report",
            "a;b;c",
            "a|b|c|d",
            "a\tb\tc",
            "\"",
            "a\"b,",
            "a\nb",
            "\r",
            "\\",
            "\\N",
            "# note",
            "sep=;",
            "\u001a",
            "😀"));
    VALUES.put("BIGINT", List.of("0", "2024", "-9223372036854775808"));
    VALUES.put("HUGEINT", List.of("99999999999999999999999999999999999999"));
    VALUES.put("DECIMAL(9,3)", List.of("1.500", "-999.125"));
    VALUES.put("DECIMAL(38,38)", List.of("0.12345678901234567890123456789012345678"));
    VALUES.put(
        "DOUBLE",
        List.of("1.125", "-0.0", "1e300", "5e-324", "nan", "inf", "-inf", "0.30000000000000004"));
    VALUES.put("FLOAT", List.of("0.1", "1.125", "3.4028235e38", "-inf"));
    VALUES.put("BOOLEAN", List.of("true", "false"));
    VALUES.put(
        "DATE",
        List.of(
            "2024-03-05", "0001-01-01", "0044-03-15 (BC)", "12345-01-31", "infinity", "-infinity"));
    VALUES.put("TIME", List.of("00:00:00", "24:00:00", "01:02:03.000004"));
    VALUES.put(
        "TIMESTAMP",
        List.of(
            "2024-03-31 02:30:00",
            "0044-03-15 (BC) 12:00:00.5",
            "200000-01-01 00:00:00",
            "infinity"));
    VALUES.put(
        "TIMESTAMPTZ",
        List.of(
            "2024-10-27 00:30:00+00",
            "2024-10-27 01:30:00+00",
            "1800-01-01 00:00:00+00",
            "0044-03-15 (BC) 12:00:00+00",
            "-infinity"));
    VALUES.put("TIMESTAMP_NS", List.of("2024-03-05 01:02:03.000000001", "1677-09-22 00:00:00"));
    VALUES.put("TIMETZ", List.of("01:02:03+05:45"));
    VALUES.put("INTERVAL", List.of("00:00:00", "-1 month 2 days -00:00:00.000001"));
    VALUES.put("UUID", List.of("00000000-0000-0000-0000-000000000001"));
    VALUES.put("BLOB", List.of("", "\\x00\\xFF", "a,b"));
    VALUES.put("JSON", List.of("[null]", "\"\"", "\"a\"", "1.10", "{\"a\":[1,\"\\n\"]}"));
    VALUES.put(
        "VARCHAR[]",
        List.of("[]", "[NULL, 'null', '', ' a']", "['a\"b', 'c\\\\d', 'e\nf', 'é,]']"));
    VALUES.put(
        "STRUCT(n DECIMAL(38,20), s VARCHAR, d DATE, b BLOB)",
        List.of(
            "{n: NULL, s: NULL, d: NULL, b: NULL}",
            "{n: 1.00000000000000000001, s: 'a\"\n', d: '0044-03-15 (BC)', b: 'x'}"));
    VALUES.put("MAP(VARCHAR, DOUBLE)", List.of("{}", "{'a\"b'=nan, k=NULL, K=1e300}"));
  }

  static Stream<String> tables() {
    Stream<String> awkward =
        Stream.of(
            "FROM (VALUES (NULL, NULL), ('a', ''), (' ', ' '), (NULL, NULL)) v(name, city)",
            "FROM (VALUES (NULL), ('a;b;c'), ('d;e;f'), (''), ('g;h;i'), (NULL), (NULL)) v(name)",
            "FROM (VALUES (NULL), (1), (NULL)) v(n)",
            "FROM (VALUES (NULL, NULL), (1::HUGEINT, 2)) v(huge, n)",
            "FROM (VALUES (NULL, ' '), (1, 'a')) v(n, s)",
            "FROM (VALUES ('a;b;c', 1), ('d;e;f', 2), ('g;h;i', 3)) v(s, n)",
            "FROM (VALUES (NULL, NULL, NULL), ('a', 'b', 'NaN'::DOUBLE), ('1', '2', 3), ('4', '5', 6)) v(\"May sales\", x, y)",
            "FROM (VALUES ('EU', 1, 2), ('US', 3, 4)) v(region, \"5\", \"10\")");
    Random random = new Random(15);
    return Stream.of(
            awkward,
            Stream.of(everyValue()),
            Stream.generate(() -> randomTable(random)).limit(RANDOM_TABLES))
        .flatMap(some -> some);
  }

  private static String everyValue() {
    int rows = VALUES.values().stream().mapToInt(List::size).max().orElseThrow() + 1;
    return VALUES.entrySet().stream()
        .map(
            type ->
                column(
                    "of " + type.getKey().replace(",", ""),
                    type.getKey(),
                    type.getValue().stream().map(DuckDbSql::literal)))
        .collect(joining(", ", "SELECT ", " FROM range(" + rows + ")"));
  }

  private static String randomTable(Random random) {
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    List<String> types = List.copyOf(VALUES.keySet());
    int rows = 1 + random.nextInt(6);
    StringJoiner table = new StringJoiner(", ", "SELECT ", " FROM range(" + rows + ")");
    for (String name : names.subList(0, 1 + random.nextInt(3))) {
      String type = random.nextBoolean() ? "VARCHAR" : types.get(random.nextInt(types.size()));
      List<String> values = requireNonNull(VALUES.get(type));
      table.add(
          column(
              name,
              type,
              Stream.generate(
                      () ->
                          random.nextInt(3) == 0
                              ? "NULL"
                              : literal(values.get(random.nextInt(values.size()))))
                  .limit(rows)));
    }
    return table.toString();
  }

  private static String column(String name, String type, Stream<String> values) {
    return "CAST(CAST([%s] AS VARCHAR[])[range + 1] AS %s) AS %s"
        .formatted(values.collect(joining(", ")), type, identifier(name));
  }

  /** In a zone with summer time, and with an offset of odd seconds before 1893. */
  @ParameterizedTest(name = "table {index}")
  @MethodSource("tables")
  void aTableOfTheSameTypesGetsTheSameValues(String table) throws Exception {
    StringJoiner setUp = new StringJoiner("; ").add("CREATE TABLE t AS " + table);
    for (String format : FORMATS) {
      Load.query(table)
          .timeZone(ZoneId.of("Europe/Berlin"))
          .to(folder.resolve(format + "." + format))
          .run();
      setUp.add("CREATE TABLE %s AS FROM t LIMIT 0".formatted(format));
    }
    query(setUp.toString());
    from("*").to(target()).table("{file}").mode(Mode.APPEND).run();
    // A new table takes its types from the text, but has the same names and as many rows.
    from("*sv").to(target()).table("new_{file}").run();

    String values =
        "SELECT '%1$s', CAST(list(CAST(row(*COLUMNS(*)) AS VARCHAR) ORDER BY rowid) AS VARCHAR) FROM %1$s";
    String shape =
        "SELECT '%1$s', CAST(list(column_name) AS VARCHAR) || (SELECT count(*) FROM %1$s) FROM (DESCRIBE %1$s)";
    assertAlike(table, values, FORMATS);
    assertAlike(table, shape, List.of("new_csv", "new_tsv"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"n.csv", "n.tsv.gz"})
  void aRowOfNullsStaysOneAmongTextColumns(String name) throws Exception {
    Load.query("FROM (VALUES (NULL::INT, '#a'), (NULL, NULL), (NULL, '')) t(i, s)")
        .to(folder.resolve(name))
        .run();
    assertThat(loaded(from(name))).containsExactly("null|#a", "null|null", "null|");
  }

  @Test
  void jsonLinesWithoutRowsAddNothingToATable() throws Exception {
    query("CREATE TABLE t AS SELECT 1 AS i");
    Load.query("SELECT 2 AS i WHERE false").to(folder.resolve("e.jsonl")).run();
    assertThat(load(from("e.jsonl").mode(Mode.APPEND)).rowsLoaded()).isZero();
    assertRefused(from("e.jsonl").mode(Mode.REPLACE), ErrorCode.NO_ROWS, "--allow-empty");
    assertThat(rows()).containsExactly("1");
    query("DELETE FROM t");
    assertRefused(from("e.jsonl").mode(Mode.APPEND).newFiles(), ErrorCode.MALFORMED_INPUT, "empty");
  }

  private void assertAlike(String source, String query, List<String> tables) throws SQLException {
    List<String> found =
        query(
            Stream.concat(Stream.of("t"), tables.stream())
                .map(query::formatted)
                .collect(joining(" UNION ALL ")));
    String wanted = found.get(0).substring("t".length());
    assertThat(found.subList(1, found.size()))
        .as(source)
        .containsExactlyElementsOf(tables.stream().map(name -> name + wanted).toList());
  }
}
