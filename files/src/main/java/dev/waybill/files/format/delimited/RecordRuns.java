package dev.waybill.files.format.delimited;

import dev.waybill.api.concurrent.SharedTask;
import dev.waybill.files.format.Bytes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;

/**
 * Has other threads count the records in the later parts of some text, so that its one reader can
 * pass over them. A line break may stand inside quotes, so each thread guesses where a record
 * starts. Its count is used only if the reader arrives at that very place.
 */
final class RecordRuns implements AutoCloseable {
  /** Who helps, and into how many parts a text is divided at most. */
  record Helpers(Executor threads, int parts) {
    static final Helpers NONE = new Helpers(Runnable::run, 1);

    /** With few jobs, one thread cuts faster than the others parse. */
    static Helpers of(Executor workers, int jobs) {
      return new Helpers(workers, Math.min(jobs / 2, MOST_PARTS));
    }
  }

  private static final int MOST_PARTS = 8;
  private static final int SMALLEST_PART = 32 << 10;

  /** After a start inside quotes, reading is nearly always in step again within so many records. */
  private static final int RECORDS_TO_SETTLE = 4;

  /** Whole records. */
  private record Run(int start, int end, int records, long lines) {}

  private record Part(int from, SharedTask<Run> run) {}

  private final Dialect dialect;
  private final byte[] bytes;
  private final int limit;
  private final Deque<Part> parts = new ArrayDeque<>();

  RecordRuns(Dialect dialect, byte[] bytes, int from, int to, Helpers helpers) {
    this.dialect = dialect;
    this.bytes = bytes;
    limit = to;
    int count = Math.min(helpers.parts, (to - from) / SMALLEST_PART);
    for (int i = 1; i < count; i++) {
      int size = (to - from) / count;
      int partFrom = from + i * size;
      int partTo = i == count - 1 ? to : partFrom + size;
      Part part = new Part(partFrom, new SharedTask<>(() -> count(partFrom, partTo)));
      parts.add(part);
      helpers.threads.execute(part.run);
    }
  }

  /** Where the reader must next call {@link #pass}, once a record starts there or later. */
  int nextStop(int position) {
    Part next = parts.peek();
    if (next == null) {
      return limit;
    }
    return position < next.from ? next.from : next.run.result().start;
  }

  /**
   * Moves the reader over the records that were counted from its position on, unless they are too
   * many. Returns how many it passed.
   */
  int pass(RecordCursor reader, int most) {
    if (parts.isEmpty() || reader.position() < nextStop(reader.position())) {
      return 0;
    }
    Run run = parts.remove().run.result();
    if (run.start != reader.position() || run.records > most) {
      return 0;
    }
    reader.jumpTo(run.end, run.lines);
    return run.records;
  }

  @Override
  public void close() {
    parts.forEach(part -> part.run.abandon());
  }

  private Run count(int from, int to) {
    int guess = Bytes.afterLineEnd(bytes, Bytes.lineEnd(bytes, from, limit), limit);
    RecordCursor cursor = new RecordCursor(dialect, bytes, guess, limit, 0, 0);
    for (int i = 0; i < RECORDS_TO_SETTLE; i++) {
      cursor.skip();
    }

    int start = cursor.position();
    long firstLine = cursor.nextLine();
    int end = start;
    long endLine = firstLine;
    int records = 0;
    while (end < to && cursor.skip() && cursor.isComplete()) {
      records += 1 + cursor.skipBareLines(Integer.MAX_VALUE, to);
      end = cursor.position();
      endLine = cursor.nextLine();
    }
    return new Run(start, end, records, endLine - firstLine);
  }
}
