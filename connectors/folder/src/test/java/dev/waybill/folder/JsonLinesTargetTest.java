package dev.waybill.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class JsonLinesTargetTest extends TargetTestBase {

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(folder, "t.jsonl");
  }

  @Test
  void numbersKeepEveryDigitAndEachRowIsOneLine() {
    load("SELECT 1234567890123456.78 AS d, [0.12345678901234567890123] AS l, e'{\"n\":\\n1.00000000000000000001}'::JSON AS j")
        .check("d = 1234567890123456.78")
        .run();

    assertThat(folder.resolve("t.jsonl"))
        .hasContent(
            "{\"d\":1234567890123456.78,\"l\":[0.12345678901234567890123],\"j\":{\"n\": 1.00000000000000000001}}\n");
  }

  @Test
  void aFirstMemberThatIsLeftOutLeavesNoComma() {
    load("SELECT j::JSON AS j, DATE '2031-02-03' + n AS d FROM (VALUES (NULL, 0), ('1', NULL)) t(j, n)")
        .run();

    assertThat(folder.resolve("t.jsonl"))
        .hasContent("{\"d\":\"2031-02-03\"}\n{\"j\":1,\"d\":null}\n");
  }

  @Test
  void linesKeepTheOrderOfTheRows() throws IOException {
    load("SELECT range AS id FROM range(100000)").run();

    assertThat(Files.readAllLines(folder.resolve("t.jsonl")))
        .isEqualTo(IntStream.range(0, 100_000).mapToObj(id -> "{\"id\":" + id + "}").toList());
  }
}
