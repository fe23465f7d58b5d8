package dev.waybill.cli.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.api.Cancellation;
import dev.waybill.cli.Main;
import dev.waybill.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** How a command ended, and what it printed. */
public record Outcome(int status, String out, String err) {
  /** Runs a command line in this process. */
  public static Outcome of(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Outcome outcome = printingTo(out, arguments);
    return new Outcome(outcome.status, out.toString(UTF_8), outcome.err);
  }

  public static Outcome printingTo(OutputStream out, Object... arguments) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            Arrays.stream(arguments).map(String::valueOf).toList(),
            new Terminal(out, err, false),
            new Cancellation());
    return new Outcome(status, "", err.toString(UTF_8));
  }

  /** A standard output on which every write fails with the operating system's words. */
  public static OutputStream failingWith(String reason) {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        throw new IOException(reason);
      }
    };
  }

  public Outcome succeeded() {
    assertThat(status).as(err).isZero();
    return this;
  }

  /** Checks for the status and for one line, with these words in it, on standard error. */
  public Outcome failed(int expectedStatus, String... words) {
    assertThat(err).startsWith("waybill: ").hasLineCount(1).contains(words);
    assertThat(status).as(err).isEqualTo(expectedStatus);
    return this;
  }

  public JsonNode json() throws IOException {
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(out);
  }
}
