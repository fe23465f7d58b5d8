package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.delimited.RecordRuns.Helpers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RecordRunsTest {
  private static final Dialect CSV = new Dialect(",", '"', Dialect.NONE, "#", false);
  private static final List<String> PIECES =
      List.of("a", "12.5", ",", ",", "\n", "\r\n", "\r", "\"", "\"\"", ",\"x\ny\"", "#", "\\", " ");
  private static final List<Executor> THREADS =
      List.of(Runnable::run, neverBegun -> {}, ForkJoinPool.commonPool());

  @Property(tries = 60, seed = "17")
  void helpersChangeNoChunk(@ForAll long seed, @ForAll @IntRange(min = 2, max = 8) int parts) {
    Random random = new Random(seed);
    List<String> pieces = new ArrayList<>(PIECES);
    pieces.removeIf(piece -> !piece.equals("\n") && random.nextInt(4) == 0);
    StringBuilder text = new StringBuilder();
    while (text.length() < 600_000) {
      text.append(pieces.get(random.nextInt(pieces.size())));
    }
    Dialect dialect =
        new Dialect(
            random.nextInt(4) == 0 ? ",," : ",",
            '"',
            random.nextBoolean() ? '\\' : Dialect.NONE,
            random.nextBoolean() ? "#" : "",
            random.nextInt(4) == 0);
    int mostRecords = random.nextBoolean() ? Integer.MAX_VALUE : 1_000 + random.nextInt(50_000);
    Helpers helpers = new Helpers(THREADS.get(random.nextInt(THREADS.size())), parts);

    assertThat(chunks(text.toString(), dialect, mostRecords, helpers))
        .isEqualTo(chunks(text.toString(), dialect, mostRecords, Helpers.NONE));
  }

  @Test
  void guessesInsideQuotesStillSpareTheReaderMostRecords() {
    byte[] text = "7,\"one\ntwo\nthree, \"\"four\"\"\",x\n".repeat(10_000).getBytes(UTF_8);
    byte[] bytes = Arrays.copyOf(text, text.length + Bytes.SLACK);
    RecordCursor reader = new RecordCursor(CSV, bytes, 0, text.length, 1, 0);
    int read = 0;
    int passed = 0;

    try (RecordRuns runs =
        new RecordRuns(CSV, bytes, 0, text.length, new Helpers(Runnable::run, 8))) {
      while (reader.skip()) {
        read++;
        passed += runs.pass(reader, Integer.MAX_VALUE);
      }
    }

    assertThat(read + passed).isEqualTo(10_000);
    assertThat(read).isLessThan(10_000 / 7);
    assertThat(reader.nextLine()).isEqualTo(30_001);
  }

  /** The length, first line and count of records of each. */
  private static List<List<Long>> chunks(
      String text, Dialect dialect, int mostRecords, Helpers helpers) {
    TextLayout layout =
        new TextLayout(
            0,
            new TestReading.MemoryFile("a.csv", text.getBytes(UTF_8)),
            UTF_8,
            dialect,
            false,
            List.of("a", "b"),
            2,
            0,
            1,
            0,
            0,
            Integer.MAX_VALUE,
            new TextLayout.RowRules(false, false, null, null),
            List.of());
    List<List<Long>> chunks = new ArrayList<>();
    try (Chunker chunker =
        new Chunker(
            layout, new ReadLimits(1 << 18, 1 << 18, 1 << 22), mostRecords, bytes -> {}, helpers)) {
      for (Chunker.Chunk chunk; (chunk = chunker.next()) != null; chunk.close()) {
        chunks.add(List.of((long) chunk.to - chunk.from, chunk.firstLine, (long) chunk.records));
      }
    }
    return chunks;
  }
}
