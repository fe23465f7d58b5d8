package dev.waybill.folder;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.legacy.BatchStage;
import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.parquet.ParquetFormat;
import dev.waybill.files.io.ObjectFile;
import dev.waybill.files.write.Uploads;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.analysis.DuckDbChecks;
import dev.waybill.sql.scan.ImportedScan;
import dev.waybill.sql.scan.ScanQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a table in splits, and uploads each split's files while the next is written. */
final class UploadingStage implements BatchStage, ReadableStage, AutoCloseable {
  /** Counted as batches, which take several times the room of their Parquet. */
  private static final long USUAL_SPLIT = 512 << 20;

  private static final int PORTION_PER_FILE_SIZE = 8;
  private static final int SPLITS_IN_THE_LIMIT = 4;

  private final ObjectStore store;
  private final String prefix;
  private final TablePlan plan;
  private final StoredTable table;
  private final ParquetEncoding encoding;
  private final boolean needsFile;
  private final DuckDb instance;
  private final LoadContext context;
  private final String attempt;
  private final Uploads uploads;
  private final long splitBytes;
  private final List<String> keys = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();
  private long rows;
  private LongSupplier oldRows = () -> 0;

  /**
   * @param needsFile whether a table without rows gets a file for its columns
   */
  UploadingStage(
      ObjectStore store,
      String prefix,
      TablePlan plan,
      StoredTable table,
      ParquetEncoding encoding,
      boolean needsFile,
      DuckDb instance) {
    this(store, prefix, plan, table, encoding, needsFile, instance, "", new Uploads(store));
  }

  /**
   * @param attempt in a cluster's task, what its files' names start with
   */
  UploadingStage(
      ObjectStore store,
      String prefix,
      TablePlan plan,
      StoredTable table,
      ParquetEncoding encoding,
      boolean needsFile,
      DuckDb instance,
      String attempt,
      Uploads uploads) {
    this.attempt = attempt;
    this.store = store;
    this.prefix = prefix;
    this.plan = plan;
    this.table = table;
    this.encoding = encoding;
    this.needsFile = needsFile;
    this.instance = instance;
    context = instance.context();
    this.uploads = uploads;
    long forFileSize = Objects.requireNonNullElse(encoding.fileSize(), 0L) * PORTION_PER_FILE_SIZE;
    splitBytes =
        Math.min(
            Math.max(USUAL_SPLIT, forFileSize), context.budget().limit() / SPLITS_IN_THE_LIMIT);
  }

  /** Of every file whose upload has begun. */
  List<String> keys() {
    return keys;
  }

  /** Takes a file that is in the store already. */
  void adopt(String key, long itsRows) {
    List<@Nullable String> partition = new ArrayList<>();
    List<String> steps = List.of(key.substring(prefix.length()).split("/", -1));
    steps
        .subList(0, steps.size() - 1)
        .forEach(step -> partition.add(FolderNames.partitionValue(step)));
    keys.add(key);
    parts.add(new Part(Path.of(""), partition));
    rows += itsRows;
  }

  @Override
  public int maxWriters() {
    return 1;
  }

  @Override
  public OldReceipt write(int writer, BatchReader batches, WriteAccount account) {
    long sent = 0;
    try (Feed feed = new Feed(batches, account)) {
      do {
        sent += writeSplit(feed);
      } while (feed.hasMore());
    }
    uploads.finish();
    return OldReceipt.of(writer, sent);
  }

  private long writeSplit(Feed feed) {
    ScratchParts split =
        new ScratchParts(
            instance,
            plan,
            table,
            encoding,
            context.budget().claim("a part of table " + plan.request().name(), ""));
    Map<String, Path> files = new LinkedHashMap<>();
    long sent;
    try {
      feed.startOn(split);
      sent = split.write(feed);
      long counted = split.stage().seal(List.of());
      uploads.resize(split.claim(), split.bytes());
      rows += counted;
      if (counted > 0 || (needsFile && keys.isEmpty() && !feed.hasMore())) {
        for (Part part : split.stage().parts()) {
          String key =
              part.folders(table).stream()
                      .map(folder -> folder + "/")
                      .collect(Collectors.joining("", prefix, ""))
                  + FolderNames.numbered(
                      attempt.isEmpty() ? FolderNames.partPrefix(context.loadId()) : attempt,
                      keys.size());
          keys.add(key);
          parts.add(part);
          files.put(key, part.file());
        }
      }
    } catch (RuntimeException | Error e) {
      split.close();
      throw e;
    }
    uploads.start(files, split::close);
    return sent;
  }

  /** Gives one split's batches at a time, and claims their room before they are written. */
  private final class Feed implements BatchReader {
    private final BatchReader batches;
    private final WriteAccount account;
    private final List<String> names = plan.columns().stream().map(ColumnMapping::name).toList();
    private @Nullable ScratchParts split;
    private List<RowRule> rules = List.of();
    private @Nullable Batch waiting;
    private long bytes;

    Feed(BatchReader batches, WriteAccount account) {
      this.batches = batches;
      this.account = account;
    }

    void startOn(ScratchParts next) {
      split = next;
      rules = next.stage().rules();
      bytes = 0;
    }

    boolean hasMore() {
      if (waiting == null) {
        waiting = batches.next();
      }
      return waiting != null;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = hasMore() ? waiting : null;
      if (batch == null || (bytes > 0 && bytes + batch.bytes() > splitBytes)) {
        return null;
      }
      bytes += batch.bytes();
      uploads.resize(Objects.requireNonNull(split).claim(), bytes);
      rejectNulls(batch);
      waiting = null;
      return batch;
    }

    /** The rules only ever forbid NULL. */
    private void rejectNulls(Batch batch) {
      BitSet rejected = new BitSet();
      for (RowRule rule : rules) {
        int column = names.indexOf(rule.column());
        for (int row = 0; row < batch.rowCount(); row++) {
          if (batch.vectors().get(column).isNull(row) && !rejected.get(row)) {
            account.reject(batch, row, column, rule.reason());
            rejected.set(row);
          }
        }
      }
    }

    @Override
    public void close() {
      if (waiting != null) {
        waiting.close();
      }
    }
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    return rows;
  }

  /** Says how to count the rows that these take the place of. */
  void replace(LongSupplier count) {
    oldRows = count;
  }

  @Override
  public long rowsRemoved() {
    return oldRows.getAsLong();
  }

  @Override
  public boolean holds(String condition) {
    try (Closer closer = new Closer()) {
      DuckDb connection = closer.add(instance.duplicate());
      String query = ScanQuery.openStrictly(scan(table.columns()), connection, closer);
      return DuckDbChecks.holds(connection, DuckDbSql.enclose(query), condition);
    }
  }

  @Override
  public Scan readBack() {
    return scan(
        plan.columns().stream()
            .map(mapping -> Column.of(mapping.name(), mapping.delivered()))
            .toList());
  }

  FolderLoad.Written written() {
    List<String> urls = keys.stream().map(key -> store.url().withKey(key).canonical()).toList();
    return new FolderLoad.Written(
        table, urls, encoding.read(urls, parts, table), scan(table.columns()), rows);
  }

  /** Reads the files back from the store, when it is opened. */
  private SqlScan scan(List<Column> columns) {
    return new SqlScan() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public String open(DuckDb connection, ReadAccount account, Closer closer) {
        if (keys.isEmpty()) {
          return new BatchShape(columns, false, false).emptyQuery();
        }
        Scan files =
            new ParquetFormat(closer.add(instance.duplicate()))
                .plan(uploaded(), FileOptions.DEFAULT, ReadRequest.DEFAULT, context);
        String inFiles = ImportedScan.of(files).open(connection, account, closer);
        return "SELECT %s FROM (%s)"
            .formatted(
                DuckDbSql.identifiers(columns.stream().map(Column::name).toList()),
                encoding.withPartitions(inFiles, parts, table));
      }
    };
  }

  private List<InputFile> uploaded() {
    Map<String, StoredObject> found =
        attempt.isEmpty()
            ? store.list(prefix).collect(Collectors.toMap(StoredObject::key, object -> object))
            : Map.of();
    List<InputFile> files = new ArrayList<>();
    for (String key : keys) {
      // A task does not list the files of all others.
      StoredObject object = attempt.isEmpty() ? found.get(key) : store.stat(key);
      if (object == null) {
        throw new LoadException(
            ErrorCode.TARGET_FAILED,
            store.url().withKey(key)
                + " has vanished since its upload; see what else changes the folder");
      }
      files.add(new PlainFile(new ObjectFile(store, object, context), context));
    }
    return files;
  }

  @Override
  public void close() {
    uploads.close();
  }
}
