package dev.waybill.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysisTest {
  private static LoadScope scope;
  private static DuckDb duckDb;

  @BeforeAll
  static void start() {
    scope = new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
    duckDb = DuckDb.of(scope.context());
  }

  @AfterAll
  static void stop() {
    scope.close();
  }

  /** The table's three files hold 0 to 9, 10 to 19, and 20 to 29. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FROM t WHERE n = 10 | {0, 2}
          FROM t WHERE 10 > n | {1, 2}
          FROM t WHERE 19 <= n | {0}
          FROM t WHERE n > -1.5 AND (n < 20 AND true) | {2}
          SELECT 1 FROM s.t AS x WHERE x.N IN (3, 25) GROUP BY ALL | {1}
          FROM (SELECT t.n FROM t WHERE t.n BETWEEN 9 AND 10), u | {2}
          FROM t WHERE n = 10 OR n = 0 | {}
          FROM t WHERE NOT n = 10 | {}
          FROM t WHERE n NOT IN (10) | {}
          FROM t WHERE n NOT BETWEEN 10 AND 19 | {}
          FROM t WHERE n <> 10 | {}
          FROM t WHERE n IN (3, other) | {}
          FROM t WHERE n = 1e1 | {}
          FROM t WHERE n + 10 = 10 | {}
          FROM t AS x(m, n) WHERE n = 10 | {}
          FROM t WHERE n = 10 USING SAMPLE 5 | {}
          FROM t WHERE n = 10 UNION FROM t | {}
          FROM t WHERE n = 10 UNION FROM query_table('t') | {}
          FROM u LEFT JOIN t USING (k) WHERE n = 10 | {}
          """)
  void rulesOutOnlyFilesWithoutWantedRows(String query, String expected) {
    List<ColumnPredicate.Bounds> files =
        Stream.of("", "1", "2")
            .map(tens -> new ColumnPredicate.Bounds(tens + "0", tens + "9", false, true))
            .toList();
    BitSet ruledOut = new BitSet();
    ColumnPredicates.ofQuery(
            QueryNames.in(query, duckDb), "t", List.of(Column.of("n", DataType.BIGINT)))
        .forEach(predicate -> ruledOut.or(predicate.ruledOut(files, duckDb)));
    assertThat(ruledOut).hasToString(expected);
  }

  @Test
  void tellsTablesFromOtherWords() {
    QueryNames names =
        QueryNames.in(
            "SELECT orders, 'items' FROM Sales.People, histogram(prices, p) -- notes", duckDb);
    assertThat(Stream.of("orders", "items", "notes", "people", "prices").filter(names::mayRead))
        .containsExactly("people", "prices");
    assertThat(names.mayRead("sales", "people")).isTrue();
    assertThat(names.mayRead("other", "people")).isFalse();
    assertThat(names.listsTables()).isFalse();
    assertThat(QueryNames.in("SHOW TABLES", duckDb).listsTables()).isTrue();
    assertThat(QueryNames.in("SELECT extract(year FROM day) FROM 'a.csv'", duckDb).readsTables())
        .isFalse();
  }

  @Test
  void findsTheTablesOfAQueryThatHasNoTree() {
    QueryNames names = QueryNames.in("PIVOT sales.orders ON year", duckDb);
    assertThat(names.readsTables()).isTrue();
    assertThat(names.mayRead("sales", "orders")).isTrue();
  }

  @Test
  void keepsOnlyTheConditionsThatTheirColumnsDecide() {
    List<Condition> all =
        Condition.conjuncts(
            "y BETWEEN 1 AND 2 AND y > random() AND y IN (SELECT 1) AND d < current_date AND \"a b\".upper() = 'it''s'",
            duckDb);
    assertThat(all.stream().filter(each -> each.dependsOnlyOnItsColumns(Set.of())))
        .map(each -> Objects.toString(each.sql(duckDb)))
        .containsExactly("(y BETWEEN 1 AND 2)", "(\"a b\".upper() = 'it''s')");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT b FROM t | b
          SELECT m AS b FROM (SELECT t.a m FROM t) | a
          SELECT * RENAME (a AS b) FROM t | a
          SELECT a + 1 AS b FROM t |
          SELECT * REPLACE (1 AS b) FROM t |
          FROM t AS x(b) |
          SELECT a AS b FROM t UNION SELECT c AS b FROM t |
          PIVOT t ON year GROUP BY b | b
          """)
  void tracesAColumnThroughItsNames(String query, @Nullable String origin) {
    assertThat(ColumnAliases.in(query, duckDb).origin("B")).isEqualTo(origin);
  }
}
