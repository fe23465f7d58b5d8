package dev.waybill.folder;

import static dev.waybill.testkit.TargetTestBase.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.options.OutputFormat;
import dev.waybill.api.options.OutputOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class StreamTargetTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @TempDir Path folder;

  private Load load() {
    return Load.query("SELECT range AS id, 'n' || range AS note FROM range(2)").to(out);
  }

  @ParameterizedTest
  @EnumSource
  void theStreamGetsAFileOfItsFormat(OutputFormat format) throws IOException {
    load().outputOptions(OutputOptions.of(format)).run();
    Path sent = Files.write(folder.resolve("t." + format.extension()), out.toByteArray());
    out.reset();
    Load.from(sent).to(out).run();
    assertThat(out.toString(UTF_8)).isEqualTo("id,note\n0,n0\n1,n1\n");
  }

  @Test
  void textCanBeCompressed() throws IOException {
    assertThat(refusal(load().outputOptions(new OutputOptions(List.of(), "snappy", null))))
        .hasMessageContaining("choose gzip, zstd or none");
    load().outputOptions(new OutputOptions(List.of(), "gzip", null)).run();
    assertThat(new GZIPInputStream(new ByteArrayInputStream(out.toByteArray())))
        .hasContent("id,note\n0,n0\n1,n1");
  }

  @Test
  void aLoadThatFailsOrIsOnlyPlannedSendsNothing() {
    OutputOptions arrow = OutputOptions.of(OutputFormat.ARROW);
    assertThat(refusal(load().outputOptions(arrow).check("id = 0")).code())
        .isEqualTo(ErrorCode.CHECK_FAILED);
    assertThat(
            refusal(
                Load.query("FROM range(200000)").to(out).outputOptions(arrow).tempLimit(1 << 20)))
        .hasMessageContainingAll("--temp-limit", "load into a file");
    load().dryRun().run();
    assertThat(out.size()).isZero();
  }

  @Test
  void aLoadThatStartsAgainSendsEachRowOnce() throws IOException {
    // No sample sees the one row that makes the column text.
    String csv =
        IntStream.range(0, 600_000)
            .mapToObj(row -> row + (row == 312_345 ? ",x\n" : ",1\n"))
            .collect(joining("", "id,v\n", ""));
    Load.from(Files.writeString(folder.resolve("t.csv"), csv)).to(out).run();
    assertThat(out.toString(UTF_8).equals(csv)).as("the output is the input").isTrue();
  }

  @Test
  void aStreamThatFailsIsNotTakenForLoaded() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    for (OutputStream stream : List.of(closed, new PrintStream(closed, false, UTF_8))) {
      assertThat(refusal(load().to(stream)).code()).isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    }
  }

  @Test
  void whatAStreamCannotDoIsRefused() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id\n1\n");
    Files.writeString(folder.resolve("b.csv"), "id\n2\n");
    assertThat(refusal(Load.from(folder + "/*.csv").table("{file}").to(out)))
        .hasMessageContaining("holds one table");
    assertThat(refusal(load().to("-"))).hasMessageContaining("give Load.to an OutputStream");
    assertThat(refusal(load().loadId("once"))).hasMessageContaining("keeps no history");
    assertThat(refusal(load().to(folder + "/").outputOptions(OutputOptions.of(OutputFormat.XLSX))))
        .hasMessageContaining("--to-format is for --to -");
    assertThat(out.size()).isZero();
  }
}
