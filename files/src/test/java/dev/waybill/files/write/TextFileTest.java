package dev.waybill.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TextFileTest {
  private static final int RECORDS = 3000;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void fileIsMeasuredWhileItIsWritten(TextFile.Compression compression) throws Exception {
    Path path = folder.resolve("rows");
    CountDownLatch written = new CountDownLatch(1);
    CompletableFuture<TextFile.Measure> measure =
        CompletableFuture.supplyAsync(() -> new TextFile(path, compression).measure(true, written));

    Random random = new Random(1);
    long longest = 0;
    try (OutputStream out = open(path, compression)) {
      for (int i = 0; i < RECORDS; i++) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(300), 0, 6).forEach(n -> text.append("a\"\n\r,é".charAt(n)));
        byte[] record = (i + "," + CsvConvention.quoted(text.toString()) + "\n").getBytes(UTF_8);
        longest = Math.max(longest, record.length);
        out.write(record);
        if (i % 1500 == 0) {
          // Lets the reader reach the end of what there is.
          out.flush();
          Thread.sleep(25);
        }
      }
    }
    assertThat(measure).isNotDone();
    written.countDown();

    assertThat(measure.get()).isEqualTo(new TextFile.Measure(RECORDS, longest, false));
  }

  private static OutputStream open(Path path, TextFile.Compression compression) throws IOException {
    OutputStream stored = Files.newOutputStream(path);
    return switch (compression) {
      case NONE -> stored;
      case GZIP -> new GZIPOutputStream(stored, true);
      case ZSTD -> new ZstdOutputStream(stored);
    };
  }
}
