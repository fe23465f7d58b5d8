package dev.waybill.files.format.json;

import static dev.waybill.files.format.json.FractionSkim.PART_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.json.plan.RecordSurvey;
import dev.waybill.files.io.LocalFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These plans come from a sample, so that only the skimming can have told them their scales. */
class FractionSkimTest {
  private static final String USUAL = "{'a':0.030000000000000002,'o':{'b':[0.1234567890123456]}}";
  private static final String LONGER = "{'a':1.2345678901234567e-15,'s':'x'}";
  private static final String LONGER_ITEM = "{'o':{'b':[1,-0.0012345678901234567]}}";
  private static final List<String> TYPES = List.of("DECIMAL(38,31)", "STRUCT(b DECIMAL(38,19)[])");

  @TempDir Path folder;
  private final StringBuilder text = new StringBuilder();

  @Test
  void findsTheLongestFractionsOfAnArray() throws IOException {
    text.append('[');
    fillTo(3 * RecordSurvey.SAMPLE_BYTES, ",");
    text.append(LONGER + "," + LONGER_ITEM + "]");
    assertThat(plannedTypes(file -> file)).isEqualTo(TYPES);
  }

  @Test
  void findsThoseOfLinesAndTakesNoPieceOfABadLineForARecord() throws IOException {
    String piece = "{'a':0.123456789012345678901234567890123}";
    fillTo(PART_BYTES - piece.length(), "\n");
    text.append(piece + "x\n" + LONGER + "\n");
    fillTo(2 * PART_BYTES - 1, "\n");
    text.append("x" + piece + "\n" + LONGER_ITEM);
    assertThat(plannedTypes(file -> file)).isEqualTo(TYPES);
  }

  @Test
  void downloadsNoFileToSkimIt() throws IOException {
    fillTo(3 * RecordSurvey.SAMPLE_BYTES, "\n");
    text.append(LONGER);
    assertThat(plannedTypes(Remote::new)).startsWith("DECIMAL(18,18)");
  }

  private record Remote(InputFile file) implements InputFile {
    @Override
    public boolean isRemote() {
      return true;
    }

    @Override
    public String name() {
      return file.name();
    }

    @Override
    public long size() {
      return file.size();
    }

    @Override
    public InputStream open(LongConsumer progress) throws IOException {
      return file.open(progress);
    }

    @Override
    public Path local() {
      return file.local();
    }
  }

  private void fillTo(int length, String separator) {
    String record = USUAL.replace("}}", "}" + " ".repeat(1_000) + "}") + separator;
    text.append(record.repeat((length - text.length()) / record.length()));
    text.append(" ".repeat(length - text.length()));
  }

  private List<String> plannedTypes(UnaryOperator<InputFile> place) throws IOException {
    Path path = Files.writeString(folder.resolve("a.json"), text.toString().replace('\'', '"'));
    LocalFile file =
        new LocalFile("a.json", path, Files.readAttributes(path, BasicFileAttributes.class));
    ExecutorService workers = Executors.newFixedThreadPool(2);
    try (RootAllocator allocator = new RootAllocator()) {
      LoadContext context =
          new LoadContext(
              "test",
              2,
              1 << 30,
              allocator,
              workers,
              () -> folder,
              ZoneOffset.UTC,
              false,
              new Cancellation());
      return new JsonFormat()
              .plan(
                  List.of(place.apply(new PlainFile(file, context))),
                  FileOptions.builder().build(),
                  ReadRequest.DEFAULT,
                  context)
              .columns()
              .stream()
              .map(column -> column.type().toString())
              .toList();
    } finally {
      workers.shutdown();
    }
  }
}
