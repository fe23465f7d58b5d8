package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Progress;
import dev.waybill.api.ErrorCode;
import dev.waybill.cli.output.ProgressBar;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.testkit.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final String URL = "postgresql://ann:canary 7'x@@127.0.0.1/shop";

  @Test
  void manualListsEveryErrorCode() throws IOException {
    List<String> lines = Files.readAllLines(Path.of("../docs/cli.md"));
    for (ErrorCode code : ErrorCode.values()) {
      assertThat(lines)
          .as(code.name())
          .anyMatch(
              line ->
                  line.startsWith("| " + code.category().exitStatus() + " |")
                      && line.contains("`" + code + "`"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "URL",
        "load|--too=URL",
        "load|--jobs|URL",
        "load|--mode=URL",
        "load|a.csv|--to|--to=URL",
        "load|--type|URL",
        "load|--rejects|--too=URL"
      })
  void usageErrorsHidePasswords(String line) {
    Outcome outcome =
        Outcome.of((Object[]) (line.replace("URL", URL) + "|--debug|--json").split("\\|"));

    assertThat(outcome.status()).as(outcome.err()).isEqualTo(2);
    assertThat(outcome.err() + outcome.out()).contains("    at ").doesNotContain("canary");
  }

  @Test
  void aBugIsOneLineAndStatusOne() {
    OutputStream buggy =
        new OutputStream() {
          @Override
          public void write(int b) {
            throw new IllegalStateException("first\nsecond");
          }
        };
    Outcome.printingTo(buggy, "--version").failed(1, "first\\nsecond", "--debug");
  }

  @Test
  void progressBarRedrawsOneLineAndClearsIt() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try (ProgressBar bar =
        new ProgressBar(new Terminal(OutputStream.nullOutputStream(), err, true))) {
      bar.accept(new Progress(3_000_000, OptionalDouble.of(0.25), Duration.ofSeconds(30)));
    }
    String line = "[####------------]  25%  3,000,000 rows  100,000 rows/s  1:30 left";
    assertThat(err.toString(UTF_8))
        .isEqualTo("\r" + line + "\r" + " ".repeat(line.length()) + "\r");
  }
}
