package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.InputFile;
import dev.waybill.sql.RowGroupHint;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.util.ValueVectorUtility;

/** Reads text as the engine would, and keeps all that came of it. Fails if memory leaks. */
final class TestReading {
  /** The outcome. Values are as Arrow's own accessors and the JDK print them. */
  static final class Table implements ReadAccount {
    final List<String> names = new ArrayList<>();
    final List<String> types = new ArrayList<>();
    final List<List<String>> rows = new ArrayList<>();
    final List<Long> lines = new ArrayList<>();
    final List<String> rawTexts = new ArrayList<>();
    final List<Rejection> rejections = new ArrayList<>();
    final Map<String, Long> skipped = new HashMap<>();
    final List<String> notices = new ArrayList<>();
    final List<String> decisions = new ArrayList<>();
    final List<String> files = new ArrayList<>();
    boolean reloaded;
    int mends;
    final List<Integer> batchRows = new ArrayList<>();
    private boolean setsAside;

    List<String> column(int index) {
      return rows.stream().map(row -> row.get(index)).toList();
    }

    @Override
    public void reject(Rejection rejection) {
      if (!setsAside) {
        throw new LoadException(rejection.code(), rejection.message());
      }
      rejections.add(rejection);
    }

    @Override
    public void skip(String kind, long count) {
      skipped.merge(kind, count, Long::sum);
    }

    @Override
    public void notice(String notice) {
      notices.add(notice);
    }

    @Override
    public void advance(long weight) {}
  }

  static final class MemoryFile implements InputFile {
    private final String name;
    private final byte[] content;

    MemoryFile(String name, byte[] content) {
      this.name = name;
      this.content = content;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long size() {
      return content.length;
    }

    @Override
    public InputStream open(LongConsumer progress) {
      return new ByteArrayInputStream(content);
    }

    @Override
    public Path local() {
      throw new UnsupportedOperationException();
    }
  }

  private final List<InputFile> files = new ArrayList<>();
  private final FileOptions.Builder options = FileOptions.builder();
  private final Map<String, DataType> declared = new HashMap<>();
  private final Map<String, DataType> targets = new HashMap<>();
  private DelimitedFormat format = new DelimitedFormat();
  private ZoneId zone = ZoneOffset.UTC;
  private boolean rejects;
  private boolean resumesRelease;
  private boolean storedByDuckDb;

  static TestReading of(String... texts) {
    TestReading reading = new TestReading();
    for (String text : texts) {
      reading.file((char) ('a' + reading.files.size()) + ".csv", text.getBytes(UTF_8));
    }
    return reading;
  }

  static Table read(String... texts) {
    return of(texts).read();
  }

  TestReading file(String name, byte[] content) {
    files.add(new MemoryFile(name, content));
    return this;
  }

  TestReading with(Consumer<FileOptions.Builder> change) {
    change.accept(options);
    return this;
  }

  TestReading declaring(String column, String type) {
    declared.put(column, DataType.parse(type));
    return this;
  }

  TestReading into(String column, String type) {
    targets.put(column, DataType.parse(type));
    return this;
  }

  TestReading in(String timeZone) {
    zone = ZoneId.of(timeZone);
    return this;
  }

  TestReading withRejects() {
    rejects = true;
    return this;
  }

  /** With memory to spare. */
  TestReading storedByDuckDb() {
    storedByDuckDb = true;
    return this;
  }

  TestReading resumingARelease() {
    resumesRelease = true;
    return this;
  }

  TestReading limited(int chunk, int sample, int record) {
    format = new DelimitedFormat(context -> new ReadLimits(chunk, sample, record));
    return this;
  }

  Table read() {
    return read(Evidence.SAMPLE);
  }

  Table read(Evidence evidence) {
    ExecutorService workers = Executors.newFixedThreadPool(2);
    try (RootAllocator allocator = new RootAllocator()) {
      LoadContext context =
          new LoadContext(
              "test",
              2,
              storedByDuckDb ? 8L << 30 : 512L << 20,
              allocator,
              workers,
              () -> Path.of("unused"),
              zone,
              rejects,
              new Cancellation());
      if (storedByDuckDb) {
        RowGroupHint.of(context).give();
      }
      ReadRequest request =
          new ReadRequest(null, null, declared, targets, evidence).withFirstRules(resumesRelease);
      for (int mends = 0, attempts = 1; ; attempts++) {
        try {
          Table table = collect((BatchScan) format.plan(files, options.build(), request, context));
          table.reloaded = attempts > 1;
          table.mends = mends;
          return table;
        } catch (SampleMisledException e) {
          mends += e.isLearnt() ? 1 : 0;
          request = e.isLearnt() ? request : request.withEvidence(Evidence.EVERYTHING);
        }
      }
    } finally {
      workers.shutdown();
    }
  }

  private Table collect(BatchScan scan) {
    Table table = new Table();
    table.setsAside = rejects;
    table.notices.addAll(scan.notices());
    table.decisions.addAll(scan.decisions());
    List<DataType> types = new ArrayList<>();
    for (var column : scan.columns()) {
      table.names.add(column.name());
      table.types.add(column.type().toString());
      types.add(column.type());
    }
    for (Split split : scan.splits()) {
      try (BatchReader reader = scan.read(split, table)) {
        for (Batch next = reader.next(); next != null; next = reader.next()) {
          try (Batch batch = next) {
            batch.allVectors().forEach(ValueVectorUtility::validate);
            table.batchRows.add(batch.rowCount());
            for (int row = 0; row < batch.rowCount(); row++) {
              List<String> values = new ArrayList<>();
              for (int column = 0; column < types.size(); column++) {
                values.add(print(batch.vectors().get(column), row, types.get(column)));
              }
              table.rows.add(values);
              table.files.add(scan.origins().place(batch.origins().get(row)).source());
              table.lines.add(scan.origins().place(batch.origins().get(row)).number());
              if (rejects) {
                table.rawTexts.add(batch.rawTexts().getObject(row).toString());
              }
            }
          }
        }
      }
    }
    return table;
  }

  private static String print(FieldVector vector, int row, DataType type) {
    Object value = vector.getObject(row);
    if (value == null) {
      return null;
    }
    long nanosPerUnit = type.inNanoseconds() ? 1 : 1000;
    long unitsPerSecond = 1_000_000_000 / nanosPerUnit;
    return switch (type.kind()) {
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case UBIGINT -> Long.toUnsignedString((Long) value);
      case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
      case TIME -> LocalTime.ofNanoOfDay((Long) value * nanosPerUnit).toString();
      case TIMESTAMPTZ ->
          Instant.ofEpochSecond(
                  (Long) value / unitsPerSecond, (Long) value % unitsPerSecond * nanosPerUnit)
              .toString();
      default -> value.toString();
    };
  }
}
