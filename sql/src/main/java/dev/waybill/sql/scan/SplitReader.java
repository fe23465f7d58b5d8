package dev.waybill.sql.scan;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads all splits of a scan as one stream: in order, or several at once where the scan allows. */
public final class SplitReader {
  private SplitReader() {}

  /** How many read at once. With more than one, the rows come in no order. */
  public static int readers(BatchScan scan, int jobs) {
    return Math.min(Math.min(jobs, scan.maxReaders()), scan.splits().size());
  }

  public static BatchReader open(BatchScan scan, ReadAccount account, int jobs) {
    return open(scan, jobs, split -> scan.read(split, account));
  }

  /** The same, with another way to read each split. */
  public static BatchReader open(BatchScan scan, int jobs, Function<Split, BatchReader> opener) {
    return open(scan.splits(), readers(scan, jobs), opener);
  }

  /** The same for splits of any kind, with so many readers. */
  public static <S> BatchReader open(List<S> splits, int readers, Function<S, BatchReader> opener) {
    Queue<S> waiting = new ConcurrentLinkedQueue<>(splits);
    if (readers <= 1) {
      return new InTurn<>(waiting, opener);
    }
    return new MergingReader(
        IntStream.range(0, readers)
            .<BatchReader>mapToObj(i -> new InTurn<>(waiting, opener))
            .toList());
  }

  /** Takes one split after another from a queue that other readers may share. */
  private static final class InTurn<S> implements BatchReader {
    private final Queue<S> waiting;
    private final Function<S, BatchReader> opener;
    private @Nullable BatchReader current;

    InTurn(Queue<S> waiting, Function<S, BatchReader> opener) {
      this.waiting = waiting;
      this.opener = opener;
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        if (current == null) {
          S split = waiting.poll();
          if (split == null) {
            return null;
          }
          current = opener.apply(split);
        }
        Batch batch = current.next();
        if (batch == null) {
          close();
        } else if (batch.rowCount() > 0) {
          return batch;
        } else {
          batch.close();
        }
      }
    }

    @Override
    public void close() {
      BatchReader finished = current;
      current = null;
      if (finished != null) {
        finished.close();
      }
    }
  }
}
