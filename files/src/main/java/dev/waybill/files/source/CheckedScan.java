package dev.waybill.files.source;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.files.source.unpack.UnpackedFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ForwardingScan;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A format's scan, which fails if a file has changed by the time all are read. */
abstract class CheckedScan<S extends Scan> extends ForwardingScan<S> implements ResumableScan {
  final List<UnpackedFile> files;
  private final List<String> decisions;
  private final List<String> notices;

  /** Only the whole scan checks that the files are unchanged, not each of its splits. */
  private boolean isSplit;

  private @Nullable IntFunction<TaskSplits> taskSplitter;
  private Runnable onEnd = () -> {};

  private CheckedScan(
      S content, List<UnpackedFile> files, List<String> decisions, List<String> notices) {
    super(content);
    this.files = files;
    this.decisions = decisions;
    this.notices = notices;
  }

  /**
   * @param decisions about the choice of files, like {@code notices}
   */
  static CheckedScan<?> of(
      Scan content, List<UnpackedFile> files, List<String> decisions, List<String> notices) {
    return content instanceof SqlScan sql
        ? new OfSql(sql, files, decisions, notices)
        : new OfBatches((BatchScan) content, files, decisions, notices);
  }

  /**
   * Throws the true cause if a refusal is about a file that changed or is damaged. A checksum comes
   * last, so the nonsense that a damaged file unpacks to is seen before it.
   */
  static void blameDamage(List<UnpackedFile> files, LoadException failure) {
    if (failure.code().category() == ErrorCode.Category.DATA) {
      files.stream()
          .filter(file -> failure.getMessage().contains(file.name()))
          .forEach(UnpackedFile::verifyIntact);
    }
  }

  @Override
  public List<Scan> resumableSplits() {
    List<Scan> splits = new ArrayList<>();
    for (Scan content : ResumableScan.splitsOf(inner)) {
      CheckedScan<?> split = of(content, files, decisions, notices);
      split.isSplit = true;
      splits.add(split);
    }
    return splits;
  }

  /** Has an action run whenever batches have been read to their end. */
  CheckedScan<S> whenReadWhole(Runnable action) {
    onEnd = action;
    return this;
  }

  Scan splitForTasksBy(IntFunction<TaskSplits> how) {
    taskSplitter = how;
    return this;
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    return requireNonNull(taskSplitter).apply(readers);
  }

  void finish() {
    if (!isSplit) {
      verifyUnchanged();
    }
  }

  @Override
  public void verifyUnchanged() {
    ListedFile.verifyUnchanged(files.stream().map(UnpackedFile::listed).toList());
  }

  @Override
  public List<String> decisions() {
    return Stream.concat(decisions.stream(), inner.decisions().stream()).toList();
  }

  @Override
  public List<String> notices() {
    return Stream.concat(notices.stream(), inner.notices().stream()).toList();
  }

  private static final class OfSql extends CheckedScan<SqlScan> implements SqlScan {
    OfSql(SqlScan content, List<UnpackedFile> files, List<String> decisions, List<String> notices) {
      super(content, files, decisions, notices);
    }

    @Override
    public String open(DuckDb connection, ReadAccount account, Closer closer) {
      closer.add((AutoCloseable) this::finish);
      return inner.open(connection, account, closer);
    }

    @Override
    public List<Function<DuckDb, String>> openParts(
        int wanted, ReadAccount account, Closer closer) {
      closer.add((AutoCloseable) this::finish);
      return inner.openParts(wanted, account, closer);
    }

    @Override
    public OptionalLong rowCount() {
      return inner.rowCount();
    }

    @Override
    public long storedBytes() {
      return inner.storedBytes();
    }

    @Override
    public OptionalLong rowBytes() {
      return inner.rowBytes();
    }

    @Override
    public void diagnose(LoadException failure) {
      verifyUnchanged();
      inner.diagnose(failure);
    }
  }

  private static final class OfBatches extends CheckedScan<BatchScan> implements BatchScan {
    private final List<Split> splits;
    private final BitSet splitsRead = new BitSet();

    OfBatches(
        BatchScan content, List<UnpackedFile> files, List<String> decisions, List<String> notices) {
      super(content, files, decisions, notices);
      splits = content.splits();
    }

    @Override
    public List<Split> splits() {
      return splits;
    }

    @Override
    public int maxReaders() {
      return inner.maxReaders();
    }

    private synchronized void noteEnd(Split split) {
      splitsRead.set(split.index());
      if (splitsRead.cardinality() == splits.size()) {
        splitsRead.clear();
        finish();
        super.onEnd.run();
      }
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      BatchReader batches = inner.read(split, account);
      return new BatchReader() {
        @Override
        public @Nullable Batch next() {
          Batch batch;
          try {
            batch = batches.next();
          } catch (LoadException e) {
            blameDamage(files, e);
            throw e;
          }
          if (batch == null) {
            noteEnd(split);
          }
          return batch;
        }

        @Override
        public void close() {
          batches.close();
        }
      };
    }
  }
}
