package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.testkit.Outcome;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code --to -}, standard output has the rows and nothing else. */
class StandardOutputTest {
  private static final String ROWS = "SELECT 7 AS id";

  @TempDir Path folder;

  @Test
  void theWaybillAndFailuresGoToStandardError() {
    Outcome loaded = Outcome.of("load", "--query", ROWS, "--to", "-", "--json").succeeded();
    assertThat(loaded.out()).isEqualTo("id\n7\n");
    assertThat(loaded.err()).contains("\"status\":\"committed\"");

    Outcome mistyped = Outcome.of("load", "--query", ROWS, "--to=-", "--json", "--wrong");
    assertThat(mistyped.out()).isEmpty();
    assertThat(mistyped.err()).contains("\"status\":\"failed\"");
  }

  @Test
  void aQueryIsSentAsAnArrowStream() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThat(Outcome.printingTo(out, "query", ROWS, "--format", "arrow").succeeded().err())
        .isEmpty();
    try (BufferAllocator allocator = new RootAllocator();
        ArrowStreamReader reader =
            new ArrowStreamReader(new ByteArrayInputStream(out.toByteArray()), allocator)) {
      assertThat(reader.loadNextBatch()).isTrue();
      assertThat(reader.getVectorSchemaRoot().contentToTSVString()).isEqualTo("id\n7\n");
    }
  }

  @Test
  void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() {
    Object[] load = {"load", "--query", ROWS, "--to", "-"};
    assertThat(Outcome.printingTo(Outcome.failingWith("Broken pipe"), load))
        .isEqualTo(new Outcome(141, "", ""));
    assertThat(
            Outcome.printingTo(
                Outcome.failingWith("Broken pipe"), "query", ROWS, "--format", "parquet"))
        .isEqualTo(new Outcome(0, "", ""));
    Outcome.printingTo(Outcome.failingWith("No space left on device"), load)
        .failed(5, "only a part of the rows (No space left on device)");
  }

  @Test
  void aTerminalGetsOnlyText() {
    assertThat(onScreen("--to-format=xlsx").failed(2, "is a terminal").out()).isEmpty();
    assertThat(onScreen("--compression=zstd").failed(2, "is a terminal").out()).isEmpty();
    assertThat(onScreen("--to-format=jsonl").succeeded().out()).isEqualTo("{\"id\":7}\n");
  }

  private static Outcome onScreen(String option) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of("load", "--query", ROWS, "--to", "-", option),
            new Terminal(out, err, false, true),
            new Cancellation());
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Test
  void oneStepOfAPipelineMayWriteThere() throws IOException {
    Path pipeline =
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            """
            steps:
              - name: first
                load: {query: SELECT 7 AS id, to: "-", to-format: jsonl}
              - name: second
                load: {query: SELECT 8 AS id, to: "-"}
            """);
    assertThat(Outcome.of("run", pipeline).failed(2, "\"second\"", "\"first\"", "--only").out())
        .isEmpty();
    Outcome first = Outcome.of("run", pipeline, "--only", "first").succeeded();
    assertThat(first.out()).isEqualTo("{\"id\":7}\n");
    assertThat(first.err()).contains("Loaded 1 row");
  }
}
