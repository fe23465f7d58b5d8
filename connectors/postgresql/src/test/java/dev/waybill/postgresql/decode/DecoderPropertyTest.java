package dev.waybill.postgresql.decode;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;

/** Random values, decoded from their binary form, must be spelled as the server spells them. */
class DecoderPropertyTest {
  private static final int ROWS = 150;

  /**
   * A column of random values.
   *
   * @param values expressions
   * @param printed the server's text of {@code %s}, in the few details that batches spell otherwise
   */
  private record Case(String type, Arbitrary<String> values, String printed) {
    Case(String type, Arbitrary<String> values) {
      this(type, values, "%s::text");
    }
  }

  private static final List<Case> CASES = cases();

  private static List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("boolean", Arbitraries.of("true", "false")));
    cases.add(new Case("smallint", Arbitraries.shorts().map(String::valueOf)));
    cases.add(new Case("integer", Arbitraries.integers().map(String::valueOf)));
    cases.add(new Case("bigint", Arbitraries.longs().map(String::valueOf)));
    cases.add(new Case("money", numbers(18, 2), "%s::numeric::text"));
    for (int[] size :
        new int[][] {
          {1, 0}, {4, 1}, {15, 2}, {18, 3}, {18, 18}, {19, 4}, {38, 0}, {38, 9}, {38, 38}, {30, -5}
        }) {
      cases.add(new Case("numeric(%s, %s)".formatted(size[0], size[1]), numbers(size[0], size[1])));
    }
    cases.add(new Case("numeric", scales(0, 7), "round(%s, 7)::text"));
    cases.add(new Case("numeric", scales(-50, 70)));
    cases.add(
        new Case(
            "text",
            Arbitraries.strings()
                .withCharRange(' ', '{')
                .withChars("é€\n\t")
                .ofMaxLength(40)
                .map(Sql::literal)));
    cases.add(new Case("uuid", Arbitraries.longs().map("md5('%s')"::formatted)));
    cases.add(new Case("bytea", Arbitraries.longs().map("int8send(%s)"::formatted)));
    cases.add(new Case("jsonb", numbers(40, 20).map("jsonb_build_array(%s, 'é')"::formatted)));
    String era = "regexp_replace(%s::text, '^(\\S+)(.*) BC$', '\\1 (BC)\\2')";
    cases.add(
        new Case(
            "date",
            between(-2_451_545, 2_145_031_948).map("date '2000-01-01' + %s"::formatted),
            era));
    Arbitrary<String> micros =
        Arbitraries.oneOf(
                between(-211_813_488_000_000_000L, 0), between(0, 9_222_000_000_000_000_000L))
            .map("timestamp '2000-01-01' + '%s microseconds'"::formatted);
    cases.add(new Case("timestamp", micros, era));
    cases.add(new Case("timestamptz", micros, era));
    cases.add(
        new Case("time", between(0, 86_399_999_999L).map("interval '%s microseconds'"::formatted)));
    cases.add(
        new Case(
            "interval",
            Combinators.combine(between(0, 5000), between(0, 5000), between(0, 1L << 53))
                .as("'%s months %s days %s microseconds'"::formatted),
            "replace(%s::text, 'mon', 'month')"));
    return cases;
  }

  private static Arbitrary<Long> between(long least, long most) {
    return Arbitraries.oneOf(
        Arbitraries.longs().between(least, most),
        Arbitraries.longs().between(least, most).withDistribution(RandomDistribution.uniform()));
  }

  /** Numbers of every length, many with zeros at the end. */
  private static Arbitrary<String> numbers(int digits, int scale) {
    BigInteger most = BigInteger.TEN.pow(digits).subtract(BigInteger.ONE);
    return Combinators.combine(
            Arbitraries.bigIntegers()
                .between(most.negate(), most)
                .withDistribution(RandomDistribution.uniform()),
            Arbitraries.integers().between(0, digits).map(BigInteger.TEN::pow),
            Arbitraries.integers().between(0, digits).map(BigInteger.TEN::pow))
        .as((all, cut, zeros) -> all.divide(cut).divide(zeros).multiply(zeros))
        .map(unscaled -> new BigDecimal(unscaled, scale).toPlainString());
  }

  private static Arbitrary<String> scales(int least, int most) {
    return Arbitraries.integers()
        .between(least, most)
        .withDistribution(RandomDistribution.uniform())
        .flatMap(scale -> numbers(25, scale));
  }

  @Provide
  Arbitrary<List<List<String>>> tables() {
    List<Arbitrary<String>> cells =
        CASES.stream()
            .map(
                each ->
                    each.values().injectNull(0.1).map(value -> "(" + value + ")::" + each.type()))
            .toList();
    return Combinators.combine(cells).as(List::copyOf).list().ofSize(ROWS);
  }

  @Property(
      seed = "20310507",
      tries = 4,
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void valuesAndArraysPrintAsOnTheServer(@ForAll("tables") List<List<String>> rows) {
    Database database = PostgresServer.shared().newDatabase();
    database.execute(
        rows.stream()
            .map(row -> String.join(", ", row))
            .collect(joining("), (", "create table t as values (", ")")));
    for (int i = 0; i < CASES.size(); i++) {
      String column = "column" + (i + 1);
      List<String> expected =
          database.rows("select " + CASES.get(i).printed().formatted(column) + " from t");
      assertThat(decoded(database, "select " + column + " from t"))
          .as(CASES.get(i).type())
          .isEqualTo(expected);
      assertThat(decoded(database, "select array_agg(" + column + ") from t"))
          .as(CASES.get(i).type() + "[]")
          .isEqualTo(expected);
    }
  }

  /** The text of a query's values, or of its arrays' elements. */
  private static List<String> decoded(Database database, String sql) {
    List<String> texts = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    Query.run(
        Load.from(database.url()).withQuery(sql).jobs(1),
        new Query.Receiver() {
          @Override
          public void start(List<Column> given) {
            columns.addAll(given);
          }

          @Override
          public void accept(Batch batch) {
            var type = columns.get(0).type();
            var vector = batch.vectors().get(0);
            if (type.kind().isNested()) {
              type = type.element();
              vector = vector.getChildrenFromFields().get(0);
            }
            ValueText values = ValueText.of(vector, type);
            IntStream.range(0, vector.getValueCount())
                .forEach(row -> texts.add(values.isNull(row) ? "NULL" : values.text(row)));
          }
        });
    return texts;
  }
}
