package dev.waybill.sql.scan;

import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import java.util.List;
import java.util.stream.IntStream;

/** A scan of files that can be read a few files at a time, under the decisions made for all. */
public interface ResumableScan {
  /** More splits would cost more in commits than they save after a crash. */
  int MOST_SPLITS = 256;

  /**
   * Scans with this one's columns and origins. Each row is in exactly one, and the same files are
   * always split alike.
   */
  List<Scan> resumableSplits();

  /** Fails if a file has changed since it was listed. The splits do not see to that themselves. */
  default void verifyUnchanged() {}

  /** The splits of any scan of files; the scan itself if it has none. */
  static List<Scan> splitsOf(Scan scan) {
    if (scan instanceof ResumableScan resumable) {
      return resumable.resumableSplits();
    }
    return scan instanceof BatchScan batches && batches.splits().size() > 1
        ? groups(batches.splits()).stream()
            .<Scan>map(group -> new SomeSplits(batches, group))
            .toList()
        : List.of(scan);
  }

  static void verifyUnchanged(Scan scan) {
    if (scan instanceof ResumableScan resumable) {
      resumable.verifyUnchanged();
    }
  }

  /** Groups files that follow each other into splits: one for each, unless they are very many. */
  static <T> List<List<T>> groups(List<T> files) {
    int length = Math.max(1, (files.size() + MOST_SPLITS - 1) / MOST_SPLITS);
    return IntStream.iterate(0, from -> from < files.size(), from -> from + length)
        .mapToObj(from -> files.subList(from, Math.min(files.size(), from + length)))
        .toList();
  }

  /** Some of a scan's splits. */
  final class SomeSplits extends ForwardingScan<BatchScan> implements BatchScan {
    private final List<Split> splits;

    private SomeSplits(BatchScan whole, List<Split> splits) {
      super(whole);
      this.splits = splits;
    }

    @Override
    public List<Split> splits() {
      return splits;
    }

    @Override
    public long weight() {
      return BatchScan.super.weight();
    }

    @Override
    public BatchReader read(Split split, ReadAccount account) {
      return inner.read(split, account);
    }
  }
}
