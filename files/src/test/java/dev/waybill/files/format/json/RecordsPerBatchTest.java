package dev.waybill.files.format.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.io.LocalFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordsPerBatchTest {
  @TempDir Path folder;

  @Test
  void shortBadRecordsWaitOnTheHeapOnlyAFewAtATime() throws IOException {
    Path path = Files.writeString(folder.resolve("a.jsonl"), "{\"n\":\"x\"}\n".repeat(100_000));
    LocalFile file =
        new LocalFile("a.jsonl", path, Files.readAttributes(path, BasicFileAttributes.class));
    ReadRequest request =
        new ReadRequest(
            null, null, Map.of("n", DataType.parse("INTEGER")), Map.of(), Evidence.SAMPLE);
    ExecutorService workers = Executors.newFixedThreadPool(2);
    try (RootAllocator allocator = new RootAllocator()) {
      LoadContext context =
          new LoadContext(
              "test",
              2,
              512 << 20,
              allocator,
              workers,
              () -> folder,
              ZoneOffset.UTC,
              true,
              new Cancellation());
      BatchScan scan =
          new JsonFormat()
              .plan(
                  List.of(new PlainFile(file, context)),
                  FileOptions.builder().build(),
                  request,
                  context);
      List<Rejection> rejections = new ArrayList<>();

      try (BatchReader reader =
              scan.read(scan.splits().get(0), ReadAccount.keepingNothing(rejections::add));
          Batch first = reader.next()) {
        assertThat(first.rowCount()).isZero();
        assertThat(rejections).hasSizeBetween(1, 32_768);
      }
    } finally {
      workers.shutdown();
    }
  }
}
