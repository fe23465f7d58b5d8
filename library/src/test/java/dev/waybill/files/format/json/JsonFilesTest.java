package dev.waybill.files.format.json;

import static dev.waybill.files.format.Sandbox.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Sandbox;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFilesTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  /** Takes apostrophes for quotes, and tildes for line breaks. */
  private Load load(String text) {
    return box.load(box.file("a.json", text.replace('\'', '"').replace('~', '\n')));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1}~{'a':2}",
        "\uFEFF{'a':1}\r\n\uFEFF{'a':2}\r\n",
        "{'a':1}\r{'a':2}\r",
        "{'a':1}{'a':2}",
        "{'a':1} {'a':2}~",
        "{~  'a': 1~}~{~  'a': 2~}~",
        "{'a':1}~{~  'a': 2~}~",
        "[{'a':1},{'a':2}]",
        "~ [~{'a':1}~,~{~'a':2}~]~~",
        "[{'a':1}]~[]~[{'a':2}]"
      })
  void everyLayoutGivesTheSameRows(String text) {
    run(load(text));
    assertThat(box.rows()).containsExactly("1", "2");
  }

  @Test
  void blankAndSkippedLinesAreCounted() {
    TableReport report =
        run(
            load("Export~~{'a':1}~ \t\r~{'a':2}~~")
                .fileOptions(FileOptions.builder().skip(1).build()));
    assertThat(report.rowsLoaded()).isEqualTo(2);
    assertThat(report.skipped()).isEqualTo(Map.of("blank line", 3L, "title line", 1L));
  }

  @Test
  void aCutLastLineIsABadRowLikeAnyOther() {
    String text = "{'a':1}~{'a':2";
    assertThat(box.refusal(load(text))).contains("line 2: the file is cut short", "--rejects");

    run(load(text).rejects(box.rejectsFile()));
    assertThat(box.rows()).containsExactly("1");
    assertThat(box.rejects("line, raw")).containsExactly("2|{\"a\":2");
  }

  @Test
  void aBadLineDoesNotHarmTheNextOrLeaveAColumn() {
    run(
        load("{'x':1,'a':~{'a':1}~{'y':'open~{'a':2}~{'a':3,'a':4}~7~{'z':'\\ud83d'}~{'a':5} x~{'a':6}~")
            .rejects(box.rejectsFile()));
    assertThat(box.columns()).containsExactly("a BIGINT");
    assertThat(box.rows()).containsExactly("1", "2", "6");
    assertThat(box.rejects("line, raw"))
        .containsExactly(
            "1|{\"x\":1,\"a\":",
            "3|{\"y\":\"open",
            "5|{\"a\":3,\"a\":4}",
            "6|7",
            "7|{\"z\":\"\\ud83d\"}",
            "8|{\"a\":5} x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [~{'a':1},~{'a':~tru}~] | a.json line 4: not valid JSON: unrecognized token 'tru'; correct it
          [~{'a':1}~{'a':2}] | a.json line 3: not valid JSON: a comma is missing
          [~{'a':1},~] | a.json line 3: not valid JSON: a comma has no record
          [{'a':1}]~done | a.json line 2: not valid JSON: text follows
          [1,~2]~[3,4] | a.json line 3: not valid JSON: text follows
          [~{'a':'x},~{'a':2}] | a.json line 2: not valid JSON
          [~{'a':1,~{'a':2}] | a.json line 3: not valid JSON
          [~{'a':1},~{'a':2} | a.json line 3: the file is cut short
          [~{'a':1},~{'a':'x | a.json line 3: the file is cut short
          {~'a':1~}~{~'a': | a.json line 5: the file is cut short
          a,b~1,2~ | if the file is not JSON
          ` ~ ` | empty
          [] | a.json: the array is empty
          {}~{} | a.json: no record has a key
          """)
  void whatLeavesTheRestInDoubtIsRefusedEvenWithRejects(String text, String message) {
    assertThat(box.refusal(load(text).rejects(box.rejectsFile()))).contains(message);
  }

  @Test
  void aRepeatedKeyIsRefusedAtAnyDepth() {
    assertThat(box.refusal(load("[{'a':{'a':1}},~{'a':{'b':1,'c':{'b':2},'b':3}}]")))
        .startsWith("a.json line 2: the key \"b\" stands twice in one object;");
  }

  @Test
  void anEmptyArrayAddsNothingToATable() {
    run(load("[{'a':1}]"));
    assertThat(run(load("[]")).rowsLoaded()).isZero();
    assertThat(box.rows()).containsExactly("1");
  }

  @Test
  void encodingsComeFromTheMarkOrTheOption() {
    String text = "{\"a\":\"e\"}\n{\"a\":\"é\"}\n";
    Load latin = box.load(box.file("a.json", text.getBytes(ISO_8859_1)));
    assertThat(box.refusal(latin)).contains("a.json line 2", "--encoding");
    assertThat(box.refusal(box.load(box.file("b.json", text.getBytes(UTF_16LE)))))
        .contains("--encoding");
    run(latin.fileOptions(FileOptions.builder().encoding(ISO_8859_1).build()));
    run(box.load(box.file("c.json", ("\uFEFF" + text).getBytes(UTF_16LE))));
    assertThat(box.rows()).containsExactly("e", "é", "e", "é");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"''|'\r\n'|''", "[|',\r\n'|]"})
  void linesAreCountedAcrossBuffers(String start, String separator, String end) {
    String records =
        IntStream.rangeClosed(1, 300_000)
            .mapToObj(i -> "{'n':" + (i % 100_000 == 0 ? "'x'" : i) + "}")
            .collect(joining(separator, start, end));
    TableReport report =
        run(load(records).type("n", "INTEGER").memory(64 << 20).rejects(box.rejectsFile()));
    assertThat(report.rowsSkipped()).isZero();
    assertThat(box.query("SELECT count(DISTINCT n) FROM t")).containsExactly("299997");
    assertThat(box.rejects("line")).containsExactly("100000", "200000", "300000");
  }

  @Test
  void thousandsOfColumnsAndAHugeValueLoad() {
    run(load("[" + keys(5_000) + "]"));
    assertThat(box.query("SELECT k0, k4999 FROM t")).containsExactly("0|4999");
    box.query("DROP TABLE t");
    run(load("{'s':'a'}~{'s':'" + "x".repeat(50 << 20) + "'}~{'s':'b'}").memory(1 << 30));
    assertThat(box.query("SELECT length(s) FROM t")).containsExactly("1", "52428800", "1");
  }

  @Test
  void inputPastALimitIsRefused() {
    assertThat(box.refusal(load("[" + keys(20_000) + "]").where("k0 = 0")))
        .contains("line 1", "16,384 different keys");
    assertThat(box.refusal(load("{'a':" + "[".repeat(100_000) + "]".repeat(100_000) + "}~")))
        .contains("line 1", "1,000 levels");
    assertThat(box.refusal(load("{'a':1}~{'s':'" + "x".repeat(9 << 20) + "'}").memory(64 << 20)))
        .contains("line 2", "8,388,608 bytes", "--memory");
    assertThat(box.refusal(load("[~{'a':[1,~" + "{'a':2},".repeat(1 << 21)).memory(64 << 20)))
        .contains("line 2", "8,388,608 bytes");
  }

  private static String keys(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "'k" + i + "':" + i)
        .collect(joining(",", "{", "}"));
  }
}
