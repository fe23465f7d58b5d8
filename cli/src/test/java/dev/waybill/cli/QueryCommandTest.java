package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryCommandTest {
  private static String query(String sql, String format) {
    return Outcome.of("query", sql, "--format", format).succeeded().out();
  }

  @Test
  void tableAlignsAndSpellsOutControlCharacters() {
    assertThat(query("FROM (VALUES ('日本', 1.5), (chr(27) || '[m', NULL)) t(name, price)", "table"))
        .isEqualTo(
            """
            name      price
            --------  -----
            日本        1.5
            \\u001b[m   NULL
            (2 rows)
            """);
  }

  @Test
  void tableStreamsPastItsFirstRowsAndCutsNothing() {
    String out =
        query("SELECT if(range = 99999, repeat('x', 500), 'y') AS v FROM range(100000)", "table");
    assertThat(out).hasLineCount(100_003).endsWith("x".repeat(500) + "\n(100,000 rows)\n");
  }

  @Test
  void csvKeepsNullAndTheEmptyStringApart() {
    assertThat(
            query(
                "SELECT NULL::VARCHAR AS \"a,b\", '' AS c, 'x\"' || chr(10) AS d, 0.10 AS e",
                "csv"))
        .isEqualTo("\"a,b\",c,d,e\n,\"\",\"x\"\"\n\",0.10\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM (VALUES (1, ' a'), (NULL, NULL), (2, 'b')) t(i, s)",
        "FROM (VALUES (1), (NULL)) t(i)",
        "FROM (VALUES ('a;b;c'), ('d;e;f'), ('g;h;i')) t(s)",
        "SELECT if(range < 999, repeat('x', 99), NULL) AS s, nullif(range, 999) AS i FROM range(1000)",
        "SELECT if(range < 999, repeat('x', 99), NULL) AS s, s AS t FROM range(1000)"
      })
  void csvLoadsAgainWithEveryRow(String sql, @TempDir Path place) throws IOException {
    Path printed = Files.writeString(place.resolve("q.csv"), query(sql, "csv"));
    assertThat(query("FROM '%s'".formatted(printed), "jsonl")).isEqualTo(query(sql, "jsonl"));
  }

  @Test
  void jsonLinesKeepEveryDigitAndOneRowALine() {
    assertThat(
            query(
                "SELECT 12345678901234567890.123 AS \"n\"\"\", [1, NULL] AS l, ('[' || chr(10) || '1]')::JSON AS j",
                "jsonl"))
        .isEqualTo("{\"n\\\"\":12345678901234567890.123,\"l\":[1,null],\"j\":[ 1]}\n");
  }

  @Test
  void anEmptyResultStillHasItsHeader() {
    assertThat(query("SELECT 1 AS a WHERE false", "csv")).isEqualTo("a\n");
  }

  @Test
  void timeZoneIsAnOption() {
    String sql = "SELECT epoch(TIMESTAMPTZ '1970-01-01 09:00:00')::INT AS s";
    assertThat(query(sql, "csv")).isEqualTo("s\n32400\n");
    assertThat(Outcome.of("query", sql, "--format=csv", "--time-zone=Asia/Tokyo").out())
        .isEqualTo("s\n0\n");
  }

  @Test
  void readsATargetAndCreatesNone(@TempDir Path folder) {
    Path file = folder.resolve("shop.duckdb");
    Outcome.of("query", file, "FROM t").failed(4, "shop.duckdb");
    assertThat(file).doesNotExist();

    Outcome.of("load", "--query", "SELECT 7 AS a", "--table", "t", "--to", file).succeeded();
    assertThat(Outcome.of("query", file, "FROM t", "--format", "csv").out()).isEqualTo("a\n7\n");
  }

  @Test
  void sqlMayStartWithAComment() {
    assertThat(query("-- seven\nSELECT 7 AS a", "csv")).isEqualTo("a\n7\n");
  }

  @Test
  void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() {
    String endless = "FROM range(1000000000000)";
    assertThat(Outcome.printingTo(Outcome.failingWith("Broken pipe"), "query", endless))
        .isEqualTo(new Outcome(0, "", ""));
    Outcome.printingTo(Outcome.failingWith("No space left on device"), "query", endless)
        .failed(4, "the disk is full");
  }

  @Test
  void wrongUsage() {
    Outcome.of("query", "SELECT", "1", "+", "1").failed(2, "in quotes");
    Outcome.of("query", "SELECT FROM FROM").failed(2, "syntax error");
    Outcome.of("query", "SELECT 1", "--fromat", "csv").failed(2, "--fromat");
  }
}
