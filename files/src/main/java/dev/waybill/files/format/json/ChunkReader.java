package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.BadRecordException.Fault;
import dev.waybill.files.format.json.value.RecordFeed;
import dev.waybill.files.format.json.value.RecordParser;
import java.nio.charset.Charset;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Cuts a file into chunks of whole records, which can then be parsed side by side. */
final class ChunkReader implements RecordFeed {
  private static final int LARGEST_RECORD = 512 << 20;
  private static final int MEMORY_PER_RECORD = 8;
  private static final int HEAP_PER_RECORD = 3;

  /** Buffers grow by this factor up to their usual size, as the file may end soon. */
  private static final int GROWTH = 8;

  private final String file;
  private final int fileIndex;
  private final int bufferBytes;

  /** A chunk reaches this size only with a huge record. */
  private final int hugeBytes;

  private final int largestRecord;
  private final int jobs;
  private final TextStream input;
  private final JsonLayout layout;
  private final RecordFinder finder;
  private final TextBuffers buffers;
  private TextBuffers.Buffer buffer;
  private int filled;
  private boolean ended;
  private long skippedLines;
  private int idleTurns;

  /**
   * Opens a file.
   *
   * @param known its layout, or null to tell that from its start
   */
  ChunkReader(
      InputFile file,
      int fileIndex,
      FileOptions options,
      Wrapping wrapping,
      @Nullable JsonLayout known,
      int bufferBytes,
      LoadContext context,
      LongConsumer progress) {
    this.file = file.name();
    this.fileIndex = fileIndex;
    this.bufferBytes = bufferBytes;
    buffers = new TextBuffers(bufferBytes);
    buffer = buffers.take(0);
    long heapShare = Runtime.getRuntime().maxMemory() / HEAP_PER_RECORD;
    largestRecord =
        (int) Math.min(LARGEST_RECORD, Math.min(context.memory() / MEMORY_PER_RECORD, heapShare));
    hugeBytes = Math.max(bufferBytes + 1, context.batchBytes());
    jobs = context.jobs();
    TextStream text = TextStream.open(file, options.encoding(), progress);
    String path = wrapping.path();
    int titles = requireNonNullElse(options.skip(), 0);
    input =
        path == null
            ? text
            : text.through(in -> new Unwrapper(file.name(), in, path, wrapping.foreseen(), titles));
    try {
      // Many small files should not each take a large buffer.
      boolean whole = isSmall(file) && input.charset().equals(UTF_8);
      read(0, whole ? (int) file.size() + 1 : JsonLayout.HEAD_BYTES);
      refuseWideText();
      skipLines(titles);
      layout =
          path != null
              ? JsonLayout.ARRAY
              : known != null ? known : JsonLayout.of(buffer.bytes, filled);
      finder = new RecordFinder(file.name(), layout, skippedLines + 1);
      finder.resume(buffer.bytes, filled, ended);
      if (ended) {
        input.close();
      }
    } catch (RuntimeException e) {
      input.close();
      throw e;
    }
  }

  /** Whether a file, if it is UTF-8, is read whole and closed as soon as it is opened. */
  static boolean isSmall(InputFile file) {
    return file.size() < JsonLayout.HEAD_BYTES && file.seekable() != null;
  }

  /** Moves the text from an index on to another buffer, for chunks may still be using the old. */
  private void read(int from, int capacity) {
    TextBuffers.Buffer next = buffers.take(capacity);
    System.arraycopy(buffer.bytes, from, next.bytes, 0, filled - from);
    buffer.release();
    buffer = next;
    filled = input.fill(buffer.bytes, filled - from, capacity);
    ended = filled < capacity;
  }

  /** UTF-16 with no byte order mark can pass as UTF-8, but JSON has no zero bytes. */
  private void refuseWideText() {
    if (filled > 1 && (buffer.bytes[0] == 0 || buffer.bytes[1] == 0)) {
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          Place.line(file, 1)
              + ": the text has zero bytes; name the file's encoding with --encoding,"
              + " such as UTF-16LE");
    }
  }

  private void skipLines(int count) {
    int at = 0;
    while (skippedLines < count && at < filled) {
      skippedLines += buffer.bytes[at++] == '\n' ? 1 : 0;
      if (at == filled || skippedLines == count) {
        read(at, JsonLayout.HEAD_BYTES);
        at = 0;
      }
    }
  }

  JsonLayout layout() {
    return layout;
  }

  Charset charset() {
    return input.charset();
  }

  /** The lines that {@code --skip} passed over. */
  long skippedLines() {
    return skippedLines;
  }

  @Override
  public @Nullable JsonChunk next(int mostRecords, int mostBytes) {
    if (idleTurns > 0) {
      idleTurns--;
      return new JsonChunk(file, fileIndex, input.charset(), layout, buffers.take(0));
    }
    while (true) {
      JsonChunk chunk = new JsonChunk(file, fileIndex, input.charset(), layout, buffer.share());
      finder.fill(chunk, mostRecords, mostBytes);
      if (!chunk.isEmpty()) {
        // Empty chunks take the places of those read ahead, so that huge records come one by one.
        idleTurns = Math.min(jobs + 1, chunk.textBytes() / hugeBytes);
        return chunk;
      }
      chunk.release();
      if (ended) {
        return null;
      }
      int rest = filled - finder.position();
      if (rest > largestRecord) {
        throw tooLarge(finder.position());
      }
      int usual = (int) Math.min(bufferBytes, (long) GROWTH * filled);
      read(finder.position(), Math.max(usual, Math.min(2 * rest, largestRecord + 1)));
      finder.resume(buffer.bytes, filled, ended);
    }
  }

  private LoadException tooLarge(int from) {
    // A bracket that is never closed makes the rest of the file look like one record.
    try {
      new RecordParser(buffer.bytes, bufferBytes)
          .add(from, Math.min(filled, from + bufferBytes), 0);
    } catch (BadRecordException e) {
      if (e.fault() == Fault.SYNTAX && e.linesBefore() > 0) {
        Place place = Place.line(file, finder.line() + e.linesBefore());
        return new LoadException(e.code(), place + ": " + e.reason() + "; correct it", e);
      }
    }
    return new LoadException(
        ErrorCode.LIMIT_EXCEEDED,
        Place.line(file, finder.line())
            + ": the record is longer than "
            + Texts.count(largestRecord, "byte")
            + "; if it wraps the records, name their array with --records, or else split it"
            + (largestRecord < LARGEST_RECORD ? ", or raise --memory" : ""));
  }

  @Override
  public void close() {
    input.close();
  }
}
