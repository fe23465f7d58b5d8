package dev.waybill.testkit.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other writers' Parquet is read by ranges with the same care as from a disk. */
class ForeignParquetTest {
  /** Written by the engine's make-samples.py. */
  private static final Path SAMPLES =
      Path.of("../../library/src/test/resources/dev/waybill/files/source");

  @TempDir Path folder;
  @AutoClose private final WebServer server = new WebServer();

  private String serve(String sample, UnaryOperator<String> change) throws IOException {
    server.put(
        sample,
        change.apply(Files.readString(SAMPLES.resolve(sample), ISO_8859_1)).getBytes(ISO_8859_1));
    return server.url(sample);
  }

  private List<String> lines(Load load) throws IOException {
    Path out = folder.resolve("out.csv");
    load.to(out).run();
    return Files.readAllLines(out);
  }

  @Test
  void theFetchedPagesAreVerified() throws IOException {
    String url = serve("checksums-v2.parquet", content -> content.replace("four", "teen"));
    assertThatThrownBy(() -> lines(Load.from(url)))
        .hasMessageContaining("in rows 3 to 4, fails its checksum");
    assertThat(lines(Load.from(url).select("id"))).containsExactly("id", "1", "2", "3", "4");
  }

  @Test
  void durationsKeepEachFilesUnit() throws IOException {
    Load load =
        Load.from(
            serve("seconds.parquet", same -> same), serve("milliseconds.parquet", same -> same));
    assertThat(lines(load.table("t"))).endsWith("00:01:30", "00:00:00.09");
  }

  @Test
  void badTextIsRefusedByRowOrSetAside() throws IOException {
    String url = serve("bad-text.parquet", same -> same);
    assertThatThrownBy(() -> lines(Load.from(url).select("list")))
        .hasMessageContaining("row 3, column \"list\"");
    assertThat(lines(Load.from(url).select("id, text").rejects(folder.resolve("bad.jsonl"))))
        .containsExactly("id,text", "1,a", "3,b", "4,b", "5,b", "6,é");
  }
}
