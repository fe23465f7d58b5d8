package dev.waybill.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The same SQL means different things in different systems. Each view that a source takes must give
 * that source's answer in every target, or else be listed.
 */
class SameMeaningTest {
  private static final String TABLE =
      """
      CREATE TABLE t (id integer PRIMARY KEY, a integer, b integer, d decimal(8, 2), s varchar(20) %1$s, u varchar(20) %1$s, born date, f double precision, small smallint, seen %2$s);
      INSERT INTO t VALUES (1, 7, 2, 2.50, 'Ab c', 'b', '2020-02-29', 2.5, 300, '2020-01-01 00:00:00'), (2, -7, 2, -0.25, ' é€ ', '', '1999-12-31', 0.125, 2, '2019-12-31 23:00:00'),
        (3, NULL, 3, NULL, NULL, 'x', NULL, NULL, NULL, NULL), (4, 0, -4, 10.75, 'a_%%', NULL, '2021-01-01', -3.5, 0, '2020-01-01 10:00:00')
      """;

  /** These must arrive everywhere. */
  private static final List<String> COMMON =
      List.of(
          "a + b * 2 - -1",
          "a / b",
          "d * a",
          "abs(a)",
          "coalesce(s, u, 'none')",
          "nullif(a, 7)",
          "length(s)",
          "trim(s)",
          "replace(s, 'b', 'it''s')",
          "substr(s, 2, 2)",
          "CASE WHEN a > 0 THEN 'plus' WHEN a < 0 THEN 'minus' END",
          "CASE a WHEN 7 THEN 1 ELSE 0 END",
          "a BETWEEN -7 AND 0",
          "a NOT IN (7, 0)",
          "s IS NULL OR NOT a = 0",
          "born > '2000-01-01'",
          "(SELECT count(*) FROM t o WHERE o.a < t.a)",
          "(SELECT max(o.d) FROM t o)",
          "EXISTS (SELECT 1 FROM t o WHERE o.b = t.id)");

  private static final List<String> OTHERS =
      List.of(
          "a % b",
          "a DIV b",
          "a // b",
          "d / b",
          "d % 2",
          "-a",
          "a * 1.5",
          "round(d)",
          "round(d, 1)",
          "floor(d)",
          "ceil(d)",
          "s || u",
          "s || a",
          "concat(s, u)",
          "concat(s, a)",
          "concat_ws('-', s, u)",
          "char_length(s)",
          "octet_length(s)",
          "ltrim(s)",
          "rtrim(s)",
          "trim(s, 'A')",
          "substr(s, 0, 2)",
          "substr(s, -2)",
          "substr(s, a)",
          "left(s, 2)",
          "left(s, -1)",
          "instr(s, u)",
          "position(u IN s)",
          "replace(s, u, '+')",
          "upper(u)",
          "s LIKE 'a%'",
          "s LIKE 'a\\_%'",
          "s NOT LIKE '%c'",
          "s ILIKE 'a%'",
          "s = 'ab c'",
          "u = ' '",
          "u = 0",
          "a = '7'",
          "(a > 0) + 1",
          "NOT a",
          "a AND b",
          "a IS DISTINCT FROM 7",
          "a <=> NULL",
          "a IS 7",
          "(a > 0) IS TRUE",
          "if(a, 'y', 'n')",
          "iif(a > 0, 1, 2)",
          "ifnull(a, 9)",
          "ifnull(a, 'none')",
          "greatest(a, b)",
          "max(a, b)",
          "CAST(d AS integer)",
          "CAST(a AS char)",
          "CAST(a AS text)",
          "CAST(d AS text)",
          "CAST(a AS decimal(8, 2)) / b",
          "CAST(d AS decimal(8, 1))",
          "year(born)",
          "extract(month FROM born)",
          "date(born)",
          "born + 1",
          "born - born",
          "a & b",
          "round(f)",
          "round(f, 2)",
          "round(a, -1)",
          "small * small",
          "CAST(a AS unsigned)",
          "seen > '2020-01-01'",
          "seen = '2020-01-01'",
          "seen BETWEEN '2019-01-01' AND '2020-01-01'",
          "CAST(seen AS date)",
          "u = 'b '",
          "s IN ('AB C', '')",
          "concat(s, u) = 'ab cb'",
          "a ^ b",
          "(SELECT avg(o.b) FROM t o)",
          "(SELECT sum(o.a) / count(*) + sum(o.b) / count(*) FROM t o)",
          "(SELECT count(DISTINCT o.b) FROM t o)",
          "(SELECT o.id FROM t o ORDER BY o.a LIMIT 1)",
          "(SELECT o.id FROM t o ORDER BY o.a DESC LIMIT 1)",
          "row_number() OVER (ORDER BY a)",
          "sum(b) OVER (ORDER BY id)",
          "lag(a) OVER (ORDER BY id)",
          "(SELECT string_agg(o.u, ',' ORDER BY o.id) FROM t o)",
          "(SELECT group_concat(o.u ORDER BY o.id) FROM t o)");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aViewGivesTheSameRowsOrIsListed(Engine from) throws SQLException, IOException {
    TestDatabase source =
        from.create(folder)
            .with(
                TABLE.formatted(
                    from == Engine.MARIADB ? "COLLATE utf8mb4_general_ci" : "",
                    from == Engine.MARIADB ? "datetime" : "timestamp"));
    List<String> expressions = Stream.concat(COMMON.stream(), OTHERS.stream()).toList();
    Map<Integer, List<String>> answers = makeViews(source, expressions);
    SoftAssertions all = new SoftAssertions();

    for (Engine to : EnumSet.complementOf(EnumSet.of(from))) {
      TestDatabase target = to.create(folder);
      List<String> listed = TestDatabase.leftBehind(source.migrateTo(target, "--json"));
      try (Connection connection = target.opener().open()) {
        for (int view : answers.keySet()) {
          String name = "%s in %s".formatted(expressions.get(view), to);
          if (listed.stream().anyMatch(object -> object.matches("view (.*\\.)?v" + view))) {
            all.assertThat(COMMON).as("left behind: " + name).doesNotContain(expressions.get(view));
          } else {
            all.assertThat(answer(connection, view)).as(name).isEqualTo(answers.get(view));
          }
        }
      }
    }
    all.assertAll();
  }

  /** By the number of each view that the source takes, its answer. */
  private static Map<Integer, List<String>> makeViews(TestDatabase source, List<String> expressions)
      throws SQLException {
    Map<Integer, List<String>> answers = new TreeMap<>();
    try (Connection connection = source.opener().open()) {
      for (int view = 0; view < expressions.size(); view++) {
        String query = "SELECT id, %s AS x FROM t".formatted(expressions.get(view));
        try (Statement statement = connection.createStatement()) {
          TestDatabase.rows(connection, query);
          statement.execute("CREATE VIEW v%s AS %s".formatted(view, query));
          answers.put(view, answer(connection, view));
        } catch (SQLException notOfThisDialect) {
          assertThat(COMMON)
              .as(notOfThisDialect.getMessage())
              .doesNotContain(expressions.get(view));
        }
      }
    }
    return answers;
  }

  private static List<String> answer(Connection connection, int view) throws SQLException {
    return TestDatabase.rows(connection, "SELECT x FROM v%s ORDER BY id".formatted(view)).stream()
        .map(SameMeaningTest::plain)
        .toList();
  }

  /** Drivers spell truth and numbers in their own ways, and MySQL divides to four places. */
  private static String plain(String value) {
    return switch (value) {
      case "t", "true" -> "1";
      case "f", "false" -> "0";
      default ->
          value.matches("-?\\d+\\.\\d+")
              ? new BigDecimal(value).round(new MathContext(4)).stripTrailingZeros().toPlainString()
              : value;
    };
  }
}
