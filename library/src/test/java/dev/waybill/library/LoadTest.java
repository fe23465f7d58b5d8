package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The library's options, from a file into DuckDB. */
class LoadTest {
  @TempDir Path folder;
  private DuckDbTestTarget target;

  @BeforeEach
  void nameTarget() {
    target = new DuckDbTestTarget(folder.resolve("shop.duckdb"));
  }

  private Load load(String csv) throws IOException {
    return Load.from(Files.writeString(folder.resolve("t.csv"), csv)).to(target.location());
  }

  private static LoadException refusal(Load load, ErrorCode code) {
    LoadException refusal = TargetTestBase.refusal(load);
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
    return refusal;
  }

  private List<String> rows() {
    return target.query("SELECT concat_ws('|', *COLUMNS(*)) FROM t");
  }

  @Test
  void lateValuesWidenTheirColumns() throws IOException {
    load("qty,code,day\n" + "4,15,2031-05-06\n".repeat(200_000) + "4.75,015,2031-05-06 18:20:00\n")
        .run();

    assertThat(rows())
        .hasSize(200_001)
        .startsWith("4.0000|15|2031-05-06 00:00:00")
        .endsWith("4.7500|015|2031-05-06 18:20:00");
  }

  @Test
  void rowsKeepTheFilesOrder() throws IOException {
    List<String> numbers = IntStream.range(0, 1_000_000).mapToObj(Integer::toString).toList();

    load("n\n" + String.join("\n", numbers)).jobs(4).memory(256 << 20).run();

    assertThat(rows()).isEqualTo(numbers);
  }

  @ParameterizedTest
  @ValueSource(strings = {"twelve", "1.5", "007"})
  void aValueThatAnIntegerColumnWouldChangeIsRefusedWithItsLine(String value) throws IOException {
    target.execute("CREATE TABLE t (n INTEGER)");

    assertThat(refusal(load("n\n12\n" + value).mode(Mode.APPEND), ErrorCode.VALUE_REFUSED))
        .hasMessageContainingAll("t.csv line 3", "\"n\"", value);
    assertThat(rows()).isEmpty();
  }

  @Test
  void textForATextColumnKeepsItsSpellingThroughASelect() throws IOException {
    target.execute("CREATE TABLE t (version VARCHAR, twice INTEGER)");

    load("v,n\n1.10,1\n1.5,2\n2,3\n")
        .select("v AS version, n * 2 AS twice")
        .where("n < 3")
        .mode(Mode.APPEND)
        .run();

    assertThat(rows()).containsExactly("1.10|2", "1.5|4");
  }

  @Test
  void aComputedValueThatDoesNotFitIsRefusedWithItsLine() throws IOException {
    target.execute("CREATE TABLE t (n INTEGER, half INTEGER)");

    assertThat(
            refusal(
                load("n\n2\n3\n").select("*, n / 2 AS half").mode(Mode.APPEND),
                ErrorCode.VALUE_REFUSED))
        .hasMessageContainingAll("line 3", "\"half\"", "1.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "* EXCLUDE (a); x x",
        "sum(a) AS total; 3",
        "DISTINCT b; x",
        "concat(*COLUMNS(*)) AS joined; 1x 2x",
        "a, a -- twice; 1|1 2|2"
      })
  void aSelectSeesOnlyTheFilesColumns(String select, String expected) throws IOException {
    load("a,b\n1,x\n2,x\n").select(select).rejects(folder.resolve("r.jsonl")).run();

    assertThat(String.join(" ", rows())).isEqualTo(expected);
  }

  @Test
  void mistakesInOptionsNameTheOption() throws IOException {
    assertThat(refusal(load("a\n1\n").where("b > 1"), ErrorCode.INVALID_SQL))
        .hasMessageStartingWith("--where");
    assertThat(refusal(load("a\n1\n").check("count(*)"), ErrorCode.INVALID_SQL))
        .hasMessageContaining("not a condition");
    assertThat(refusal(load("a\n1\n").type("b", "DATE"), ErrorCode.INVALID_OPTION))
        .hasMessageContaining("it has \"a\"");
    assertThat(refusal(load("a\n1\n").table("{day}"), ErrorCode.INVALID_OPTION))
        .hasMessageContaining("{date}");
    assertThat(refusal(load("a\n1\n").maxRejects(1), ErrorCode.INVALID_OPTION))
        .hasMessageContaining("--rejects");
    assertThat(target.tables()).isEmpty();
  }

  @Test
  void aNamedTypeThatTheReaderDoesNotKnowIsStillExact() throws IOException {
    assertThat(
            refusal(
                load("ns\n\"[1, 2]\"\n[1.5]\n").type("ns", "INTEGER[]"), ErrorCode.VALUE_REFUSED))
        .hasMessageContaining("line 3");
  }

  @Test
  void replacingWithNoRowsMustBeAskedFor() throws IOException {
    load("a\n1\n").run();

    assertThat(refusal(load("a\n").mode(Mode.REPLACE), ErrorCode.NO_ROWS))
        .hasMessageContaining("--allow-empty");
    assertThat(rows()).containsExactly("1");

    load("a\n").mode(Mode.REPLACE).allowEmpty().run();
    assertThat(rows()).isEmpty();
  }

  @Test
  void tooManyRejectsPublishNothing() throws IOException {
    Path rejects = folder.resolve("r.jsonl");

    assertThat(
            refusal(
                load("a,b\n1,2\n3,4\n5,6\n7,8,9\n1,2,3\n").rejects(rejects).maxRejects(1),
                ErrorCode.TOO_MANY_REJECTS))
        .hasMessageContaining("line 6");
    assertThat(Files.readAllLines(rejects)).singleElement().asString().contains("7,8,9");
    assertThat(target.tables()).isEmpty();
  }

  @Test
  void aReloadDoesNotRepeatItsRejects() throws IOException {
    Path rejects = folder.resolve("r.jsonl");

    TableReport report =
        load("a,b\n1,2\n1,2,3\n\n" + "1,2\n".repeat(900_000) + "1.5,2\n")
            .rejects(rejects)
            .run()
            .tables()
            .get(0);

    assertThat(
            List.of(
                report.rowsRead(),
                report.rowsLoaded(),
                report.rowsRejected(),
                report.rowsSkipped()))
        .containsExactly(900_004L, 900_002L, 1L, 1L);
    assertThat(Files.readAllLines(rejects)).hasSize(1);
  }

  @Test
  void theRejectsFileNeverOverwritesAnInput() throws IOException {
    refusal(load("a\n1\n").rejects(folder.resolve("t.csv")), ErrorCode.INVALID_OPTION);

    assertThat(folder.resolve("t.csv")).hasContent("a\n1\n");
  }

  @Test
  void aTimeWithoutAZoneTakesTheLoadsZone() {
    target.execute("CREATE TABLE t (moment TIMESTAMPTZ)");
    Load load =
        Load.query("SELECT TIMESTAMP '2031-05-06 12:00:00' AS moment")
            .to(target.location())
            .table("t")
            .mode(Mode.APPEND);

    load.run();
    load.timeZone(ZoneOffset.ofHours(2)).run();

    assertThat(rows()).containsExactly("2031-05-06 12:00:00+00", "2031-05-06 10:00:00+00");
  }

  @Test
  void scratchSpaceOfADeadLoadIsClearedAndOurOwnRemoved() throws IOException {
    Path scratch = folder.resolve("scratch");
    Files.createFile(
        Files.createDirectories(scratch.resolve("waybill-scratch-dead")).resolve("lock"));
    Files.createDirectory(scratch.resolve("waybill-scratch-killed-while-removing"));
    Files.createFile(
        Files.createDirectory(scratch.resolve("waybill-scratch-killed-while-making"))
            .resolve("lock.new"));

    load("a\n1\n").tempDir(scratch).run();

    assertThat(scratch).isEmptyDirectory();
  }
}
