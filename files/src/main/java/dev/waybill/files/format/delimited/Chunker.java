package dev.waybill.files.format.delimited;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.delimited.RecordRuns.Helpers;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file's rows into chunks of whole records, reusing their buffers. One thread cuts, and any
 * may release a chunk. A record that is longer than a chunk gets a larger buffer, of which there is
 * only ever one.
 */
final class Chunker implements AutoCloseable {
  /** Whole records, to be released once they are read. */
  static final class Chunk implements AutoCloseable {
    final TextLayout layout;
    final byte[] bytes;
    final int from;
    final int to;
    final long firstLine;
    final int records;
    final boolean isLast;
    private final Chunker owner;

    private Chunk(Chunker owner, int to, int records) {
      this.owner = owner;
      this.layout = owner.layout;
      this.bytes = owner.buffer;
      this.from = owner.start;
      this.to = to;
      this.firstLine = owner.line;
      this.records = records;
      this.isLast = owner.drained && to == owner.end && PartialFile.endsFile(owner.layout.file());
    }

    @Override
    public void close() {
      if (owner.isLarge(bytes)) {
        owner.largeBufferFree.release();
      } else {
        owner.spare.add(bytes);
      }
    }
  }

  private final TextLayout layout;
  private final TextStream text;
  private final int size;
  private final int longestRecord;
  private final int mostRecords;
  private final Helpers helpers;
  private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();
  private final Semaphore largeBufferFree = new Semaphore(0);

  // The text that is read but in no chunk yet, and the line on which it starts.
  private byte[] buffer = {};
  private int start;
  private int end;
  private long line;
  private long unskipped;
  private boolean drained;

  /** How much text the next chunk will take. What is read beyond that has to be copied. */
  private int expected;

  Chunker(TextLayout layout, ReadLimits limits, int mostRecords, LongConsumer progress) {
    this(layout, limits, mostRecords, progress, Helpers.NONE);
  }

  Chunker(
      TextLayout layout,
      ReadLimits limits,
      int mostRecords,
      LongConsumer progress,
      Helpers helpers) {
    this.helpers = helpers;
    this.layout = layout;
    this.size = (int) Math.min(limits.chunk(), layout.length() + 1L);
    this.expected = size;
    this.longestRecord = limits.record();
    this.mostRecords = mostRecords;
    this.line = layout.dataLine();
    this.unskipped = layout.dataOffset();
    this.text = TextStream.open(layout.file(), layout.charset(), progress);
  }

  @Nullable Chunk next() {
    if (drained && start == end) {
      return null;
    }
    if (isLarge(buffer)) {
      largeBufferFree.acquireUninterruptibly();
    }
    if (end - start < size || !isLarge(buffer)) {
      byte[] reused = spare.poll();
      refill(
          reused != null ? reused : new byte[size + Bytes.SLACK], Math.max(expected, end - start));
    }
    Chunk chunk = cut();
    while (chunk == null && start < end) {
      grow();
      chunk = cut();
    }
    return chunk;
  }

  private boolean isLarge(byte[] bytes) {
    return bytes.length > size + Bytes.SLACK;
  }

  /** Moves the text to the start of a buffer, and reads on until it has so many bytes. */
  private void refill(byte[] target, int capacity) {
    while (unskipped > 0) {
      int count = (int) Math.min(unskipped, capacity);
      text.fill(target, 0, count);
      unskipped -= count;
    }
    System.arraycopy(buffer, start, target, 0, end - start);
    buffer = target;
    end -= start;
    start = 0;
    if (!drained) {
      end = text.fill(buffer, end, capacity);
      drained = end < capacity;
    }
  }

  private void grow() {
    if (end - start >= longestRecord) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          Place.line(layout.file().name(), line)
              + ": the record is longer than the limit of "
              + (longestRecord >> 20)
              + " MB; close its quote if one is open, or else raise --memory");
    }
    int wanted = (int) Math.min(longestRecord, 2L * (end - start)) + Bytes.SLACK;
    byte[] target = wanted > buffer.length ? new byte[wanted] : buffer;
    refill(target, target.length - Bytes.SLACK);
  }

  /** Takes the records that are whole; null if there is none. */
  private @Nullable Chunk cut() {
    // In one column, blank lines are NULLs unless they end the file: they wait for what follows.
    boolean holdsBlanks = layout.width() == 1;
    Helpers helping = holdsBlanks || isLarge(buffer) ? Helpers.NONE : helpers;
    try (RecordRuns runs = new RecordRuns(layout.dialect(), buffer, start, end, helping)) {
      return cut(holdsBlanks, runs);
    }
  }

  private @Nullable Chunk cut(boolean holdsBlanks, RecordRuns runs) {
    RecordCursor records = new RecordCursor(layout.dialect(), buffer, start, end, line, 0);
    int cut = start;
    long cutLine = line;
    int count = 0;
    int seen = 0;
    while (count < mostRecords
        && cut - start < size
        && records.skip()
        && (drained || records.isComplete())) {
      seen++;
      if (!holdsBlanks) {
        int stop = Math.min(start + size, runs.nextStop(records.position()));
        seen += records.skipBareLines(mostRecords - seen, stop);
        seen += runs.pass(records, mostRecords - seen);
      }
      if (!holdsBlanks || records.end > records.start || (drained && records.position() == end)) {
        cut = records.position();
        cutLine = records.nextLine();
        count = seen;
      }
    }
    if (cut == start) {
      return null;
    }
    Chunk chunk = new Chunk(this, cut, count);
    long full = ((cut - start) / count + 1L) * mostRecords;
    expected = (int) Math.min(size, full + full / 32);
    start = cut;
    line = cutLine;
    return chunk;
  }

  @Override
  public void close() {
    text.close();
  }
}
