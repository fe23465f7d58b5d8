package dev.waybill.postgresql.encode;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;

/**
 * DuckDB and the server each read the same random literals. What travels from DuckDB through the
 * codec must then print as what the server read for itself.
 */
class CodecPropertyTest {
  private static final int ROWS = 40;
  private static final long FIRST_DAY = LocalDate.of(-4713, 11, 25).toEpochDay();

  record Case(String duckDb, String postgres, Arbitrary<String> literals) {}

  private static final List<Case> CASES = cases();

  private static List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("BOOLEAN", "boolean", Arbitraries.of("true", "false")));
    integers(cases, "TINYINT", 7, true, "smallint");
    integers(cases, "UTINYINT", 8, false, "smallint");
    integers(cases, "SMALLINT", 15, true, "smallint");
    integers(cases, "USMALLINT", 16, false, "integer");
    integers(cases, "INTEGER", 31, true, "integer");
    integers(cases, "INTEGER", 31, true, "bigint");
    integers(cases, "UINTEGER", 32, false, "bigint");
    integers(cases, "BIGINT", 63, true, "bigint");
    integers(cases, "BIGINT", 31, true, "integer");
    integers(cases, "UBIGINT", 64, false, "numeric(30,2)");
    integers(cases, "HUGEINT", 127, true, "numeric(50)");
    integers(cases, "UHUGEINT", 128, false, "numeric(39)");
    integers(cases, "BIGNUM", 300, true, "numeric(100)");
    for (int[] size :
        new int[][] {{4, 1}, {9, 2}, {18, 3}, {18, 4}, {19, 5}, {38, 0}, {38, 9}, {38, 38}}) {
      cases.add(
          new Case(
              "DECIMAL(" + size[0] + "," + size[1] + ")", "numeric", decimals(size[0], size[1])));
    }
    cases.add(new Case("DECIMAL(18,2)", "money", decimals(18, 2)));
    cases.add(
        new Case(
            "FLOAT", "real", Arbitraries.integers().map(bits -> "" + Float.intBitsToFloat(bits))));
    cases.add(
        new Case(
            "DOUBLE",
            "float8",
            Arbitraries.longs().map(bits -> "" + Double.longBitsToDouble(bits))));
    Arbitrary<String> texts =
        Arbitraries.of(
                "a", " ", "\\", "\"", "'", "\t", "\n", "\r", ",", "{", "}", "é", "😀", "NULL",
                "\\.", "\\N")
            .list()
            .ofMaxSize(8)
            .map(parts -> String.join("", parts));
    cases.add(new Case("VARCHAR", "text", texts));
    cases.add(new Case("VARCHAR", "varchar(32)", texts));
    cases.add(new Case("ENUM('a','b c')", "label", Arbitraries.of("a", "b c")));
    cases.add(
        new Case("JSON", "jsonb", decimals(38, 9).map(n -> "{\"n\": [" + n + ", null, \"\\n\"]}")));
    cases.add(
        new Case(
            "BLOB", "bytea", Arbitraries.bytes().map(b -> "\\x" + HexFormat.of().toHexDigits(b))));
    cases.add(
        new Case(
            "BIT", "varbit", Arbitraries.strings().withChars("01").ofMinLength(1).ofMaxLength(70)));
    cases.add(
        new Case("UUID", "uuid", Arbitraries.longs().map(n -> new UUID(n * 31, ~n).toString())));
    Arbitrary<String> times =
        Arbitraries.longs().between(0, 86_399_999_999L).map(CodecPropertyTest::clock);
    Arbitrary<String> zones = Arbitraries.of("+00", "-03:30", "+15:59", "+05:45:10");
    Arbitrary<String> timestamps = joined(dates(290_000), times.map(time -> " " + time));
    Arbitrary<String> infinities = Arbitraries.of("infinity", "-infinity");
    cases.add(
        new Case("DATE", "date", Arbitraries.oneOf(dates(5_874_897), dates(2100), infinities)));
    cases.add(new Case("TIME", "time", Arbitraries.oneOf(times, Arbitraries.just("24:00:00"))));
    cases.add(new Case("TIMETZ", "timetz", joined(times, zones)));
    cases.add(new Case("TIMESTAMP", "timestamp", Arbitraries.oneOf(timestamps, infinities)));
    cases.add(
        new Case(
            "TIMESTAMPTZ",
            "timestamptz",
            Arbitraries.oneOf(joined(timestamps, zones), infinities)));
    cases.add(
        new Case(
            "INTERVAL",
            "interval",
            Combinators.combine(
                    Arbitraries.integers().between(-99_999, 99_999),
                    Arbitraries.integers().between(-99_999, 99_999),
                    Arbitraries.of("", "-"),
                    times)
                .as(
                    (months, days, sign, time) ->
                        months + " months " + days + " days " + sign + time)));
    return cases;
  }

  private static void integers(
      List<Case> cases, String type, int bits, boolean signed, String postgres) {
    BigInteger limit = BigInteger.TWO.pow(bits);
    Arbitrary<String> literals =
        Arbitraries.bigIntegers()
            .between(signed ? limit.negate() : BigInteger.ZERO, limit.subtract(BigInteger.ONE))
            .map(BigInteger::toString);
    cases.add(new Case(type, postgres, literals));
    cases.add(new Case(type, "numeric", literals));
  }

  private static Arbitrary<String> decimals(int precision, int scale) {
    BigInteger most = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    // Each length of a number is a case, and so are the two numbers on either side of its start.
    Arbitrary<BigInteger> edges =
        Combinators.combine(
                Arbitraries.integers()
                    .between(0, precision - 1)
                    .withDistribution(RandomDistribution.uniform()),
                Arbitraries.of(0L, 1L),
                Arbitraries.of(1L, -1L))
            .as(
                (power, less, sign) ->
                    BigInteger.TEN
                        .pow(power)
                        .subtract(BigInteger.valueOf(less))
                        .multiply(BigInteger.valueOf(sign)));
    return Arbitraries.oneOf(Arbitraries.bigIntegers().between(most.negate(), most), edges)
        .map(unscaled -> new BigDecimal(unscaled, scale).toPlainString());
  }

  private static Arbitrary<String> dates(int lastYear) {
    return Arbitraries.longs()
        .between(FIRST_DAY, LocalDate.of(lastYear, 12, 31).toEpochDay())
        .map(LocalDate::ofEpochDay)
        .map(
            date ->
                String.format(
                    Locale.ROOT,
                    "%04d-%02d-%02d%s",
                    date.getYear() > 0 ? date.getYear() : 1 - date.getYear(),
                    date.getMonthValue(),
                    date.getDayOfMonth(),
                    date.getYear() > 0 ? "" : " (BC)"));
  }

  private static String clock(long micros) {
    long seconds = micros / 1_000_000;
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d.%06d",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        micros % 1_000_000);
  }

  private static Arbitrary<String> joined(Arbitrary<String> first, Arbitrary<String> second) {
    return Combinators.combine(first, second).as(String::concat);
  }

  @Provide
  Arbitrary<List<List<String>>> tables() {
    List<Arbitrary<String>> literals =
        CASES.stream().map(each -> each.literals().map(Sql::literal).injectNull(0.1)).toList();
    Arbitrary<List<String>> row = Combinators.combine(literals).as(ArrayList::new);
    return row.list().ofSize(ROWS);
  }

  @Property(
      seed = "20310506",
      tries = 4,
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void valuesAndArraysPrintAsTheServerReadsThem(@ForAll("tables") List<List<String>> rows) {
    Database database = PostgresServer.shared().newDatabase();
    database.execute("create type label as enum ('a', 'b c')");
    String definition = columns((i, each) -> "v%s %s, a%1$s %2$s[]".formatted(i, each.postgres()));
    String values = values(rows);
    String expected =
        columns(
            (i, each) ->
                "c%s::%s as v%1$s, case id %% 5 when 0 then null when 1 then '{}' else array[c%1$s::%2$s, null, c%1$s::%2$s] end as a%1$s"
                    .formatted(i, each.postgres()));
    String sent =
        columns(
            (i, each) ->
                "c%s::%s as v%1$s, case id %% 5 when 0 then null when 1 then [] else [v%1$s, null, v%1$s] end as a%1$s"
                    .formatted(i, each.duckDb()));
    // A column of a type with no known binary form turns the whole table to text COPY.
    for (String other : List.of("text", "inet")) {
      String table = "with_" + other;
      database.execute(
          "create table %s (id int, %s, other %s)".formatted(table, definition, other));
      Load.query("select id, " + sent + ", '10.0.0.1' as other from " + values)
          .to(database.url())
          .table(table)
          .mode(Mode.APPEND)
          .run();
      assertThat(cells(database, "select * from " + table + " order by id"))
          .as(table)
          .containsExactlyElementsOf(
              cells(
                  database,
                  "select id, " + expected + ", '10.0.0.1' from " + values + " order by id"));
    }
  }

  /** Without arrays, binary rows are encoded in blocks, column by column. */
  @Property(
      seed = "20310507",
      tries = 4,
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void valuesAlonePrintAsTheServerReadsThem(@ForAll("tables") List<List<String>> rows) {
    Database database = PostgresServer.shared().newDatabase();
    database.execute("create type label as enum ('a', 'b c')");
    database.execute(
        "create table t (id int, " + columns((i, each) -> "v" + i + " " + each.postgres()) + ")");
    String select = "select id, %s from " + values(rows).replace("%", "%%") + " order by id";
    Load.query(
            select.formatted(columns((i, each) -> "c%s::%s as v%1$s".formatted(i, each.duckDb()))))
        .to(database.url())
        .table("t")
        .mode(Mode.APPEND)
        .run();
    assertThat(cells(database, "select * from t order by id"))
        .containsExactlyElementsOf(
            cells(
                database,
                select.formatted(columns((i, each) -> "c" + i + "::" + each.postgres()))));
  }

  private static String values(List<List<String>> rows) {
    return IntStream.range(0, ROWS)
        .mapToObj(id -> "(" + id + ", " + String.join(", ", rows.get(id)) + ")")
        .collect(joining(", ", "(values ", ") given(id, " + columns((i, each) -> "c" + i) + ")"));
  }

  private static List<String> cells(Database database, String sql) {
    return database.rows(sql).stream().flatMap(row -> Stream.of(row.split("\\|", -1))).toList();
  }

  private static String columns(BiFunction<Integer, Case, String> spell) {
    return IntStream.range(0, CASES.size())
        .mapToObj(i -> spell.apply(i, CASES.get(i)))
        .collect(joining(", "));
  }
}
