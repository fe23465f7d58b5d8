package dev.waybill.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallerRowsTest {
  enum Size {
    SMALL
  }

  record Line(String item, BigDecimal price) {}

  @SuppressWarnings("ArrayRecordComponent") // Users' records have them.
  record Everything(
      boolean flag,
      byte tiny,
      Integer missing,
      long whole,
      double real,
      String text,
      BigInteger big,
      LocalDate day,
      LocalTime clock,
      LocalDateTime fine,
      Instant moment,
      Duration span,
      Period term,
      UUID id,
      Size size,
      byte[] bytes,
      List<Line> lines,
      Optional<Line> best) {}

  record Amount(int id, BigDecimal amount) {}

  record Note(long id, String text) {}

  record Tree(List<Tree> children) {}

  private static final int ROWS = 60_000;

  @TempDir Path folder;

  /** Like a queue, it has nothing left for a second reader. */
  private static <T> Iterable<T> once(int count, IntFunction<T> row) {
    Iterator<T> iterator = IntStream.rangeClosed(1, count).mapToObj(row).iterator();
    return () -> iterator;
  }

  private Load into(Load load) {
    return load.to(folder.resolve("db.duckdb")).table("t").memory(128 << 20).jobs(8);
  }

  private String value(String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("db.duckdb"));
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet result = statement.getResultSet();
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  @Test
  void everyKindOfComponentArrives() throws SQLException {
    Everything row =
        new Everything(
            true,
            (byte) -128,
            null,
            Long.MIN_VALUE,
            0.1,
            "a\uD83D\uDE00",
            BigInteger.TEN.pow(30),
            LocalDate.of(1500, 2, 28),
            LocalTime.of(23, 59, 1),
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_999),
            Instant.EPOCH.minus(1, ChronoUnit.MICROS),
            Duration.ofSeconds(90),
            Period.of(1, 2, 3),
            new UUID(-1, 1),
            Size.SMALL,
            new byte[] {0, -1},
            Arrays.asList(
                new Line("x", new BigDecimal("1E+3")),
                null,
                new Line("y", new BigDecimal("0.125"))),
            Optional.empty());
    into(Load.from(once(2, i -> row), Everything.class)).run();

    assertThat(value("SELECT concat_ws('|', UNPACK(COLUMNS(*)::VARCHAR)) FROM t OFFSET 1"))
        .isEqualTo(
            "true|-128|-9223372036854775808|0.1|a\uD83D\uDE00|1000000000000000000000000000000|1500-02-28|23:59:01|1969-12-31 23:59:59.999999999|1969-12-31 23:59:59.999999+00|00:01:30|1 year 2 months 3 days|ffffffff-ffff-ffff-0000-000000000001|SMALL|\\x00\\xFF|[{'item': x, 'price': 1000.000}, NULL, {'item': y, 'price': 0.125}]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lateScaleRestartsTheLoadAndLosesNoRow(boolean collection) throws SQLException {
    IntFunction<Amount> row =
        i -> i == 5 ? null : new Amount(i, BigDecimal.valueOf(1, i == ROWS / 2 ? 20 : 0));
    Iterable<Amount> rows =
        collection ? IntStream.rangeClosed(1, ROWS).mapToObj(row).toList() : once(ROWS, row);

    Waybill waybill =
        into(Load.from(rows, Amount.class)).rejects(folder.resolve("bad.jsonl")).run();

    assertThat(waybill.tables().get(0).rowsRejected()).isEqualTo(1);
    assertThat(value("SELECT count(DISTINCT id) || ' ' || sum(amount) FROM t"))
        .isEqualTo("59999 59998.00000000000000000001");
  }

  @Test
  void refusalNamesTheRowAndEvolveReadsTheRowsOnce() throws SQLException {
    value("CREATE TABLE t (id SMALLINT, text VARCHAR)");
    Supplier<Load> load =
        () -> into(Load.from(once(ROWS, i -> new Note(i, "n")), Note.class)).mode(Mode.APPEND);

    assertThatThrownBy(load.get()::run).hasMessageContaining("the Note records row 32768");
    load.get().evolve().run();
    assertThat(value("SELECT count(DISTINCT id) || ' ' || count(*) FROM t"))
        .isEqualTo("60000 60000");
  }

  @Test
  void rowsOutliveADryRunAndAreNotTakenTwice() throws SQLException {
    Iterable<Amount> rows = once(3, i -> new Amount(i, new BigDecimal("1E-40")));
    into(Load.from(rows, Amount.class)).dryRun().run();
    Load load = into(Load.from(rows, Amount.class)).mode(Mode.REPLACE);

    assertThat(load.run().tables().get(0).notices()).anyMatch(text -> text.contains("as text"));
    assertThatThrownBy(load::run).hasMessageContaining("can be read only once");
    assertThatThrownBy(into(Load.from(rows, Amount.class)).mode(Mode.REPLACE)::run)
        .hasMessageContaining("gives no rows");
    assertThat(value("SELECT count(*) || ' ' || min(amount) FROM t"))
        .isEqualTo("3 0." + "0".repeat(39) + "1");
  }

  @Test
  void failuresLoadNothingAndSayWhere() {
    assertThatThrownBy(
            into(Load.from(once(ROWS, i -> new Note(1 / (ROWS - i), "")), Note.class))::run)
        .hasMessageContaining("row 60000")
        .hasCauseInstanceOf(ArithmeticException.class);
    assertThatThrownBy(into(Load.from(List.of(new Note(1, "\uD83D")), Note.class))::run)
        .hasMessageContaining("row 1, column \"text\"");
    assertThatThrownBy(into(Load.from(List.<Tree>of(), Tree.class))::run)
        .hasMessageContaining("contains itself");
    assertThat(folder).isEmptyDirectory();

    Load badSql = Load.from(once(3, i -> new Note(i, "many")), Note.class).select("text::INT AS n");
    assertThatThrownBy(badSql.to(folder.resolve("out.csv"))::run).hasMessageContaining("many");
  }

  @Test
  void progressIsReportedAndCancellingEndsEndlessRows() {
    Cancellation cancellation = new Cancellation();
    Load load =
        into(Load.from(once(Integer.MAX_VALUE, i -> new Amount(i, BigDecimal.ONE)), Amount.class))
            .cancellation(cancellation)
            .onProgress(
                progress -> {
                  if (progress.rows() > 0) {
                    cancellation.cancel();
                  }
                });

    assertThatThrownBy(load::run).hasMessage("cancelled; nothing was loaded");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void arrowReaderIsReadOnceThoughTheLoadStartsAgain() throws Exception {
    value("CREATE TABLE t (id SMALLINT, word VARCHAR)");
    try (RootAllocator allocator = new RootAllocator();
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT range AS id, 'b'::ENUM('a', 'b') AS word FROM range(40000)");
        ArrowReader reader =
            (ArrowReader) result.unwrap(DuckDBResultSet.class).arrowExportStream(allocator, 2048)) {
      into(Load.from(reader)).mode(Mode.APPEND).evolve().run();
    }
    assertThat(value("SELECT concat_ws(' ', count(*), sum(id), min(word)) FROM t"))
        .isEqualTo("40000 799980000 b");
  }

  /** A library user's program. */
  public static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      Load.from(List.of(new Note(1, "")), Note.class).to(arguments[0]).table("t").run();
    }
  }

  @Test
  void missingAddOpensIsExplained() throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName(),
                folder.resolve("db.duckdb").toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("LoadException", "start Java with --add-opens=java.base/java.nio=ALL-UNNAMED");
  }
}
