package dev.waybill.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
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
}
