package dev.waybill.files.format.json.value;

import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over records, in chunks that can be parsed side by side. Not thread-safe. */
public interface RecordFeed extends AutoCloseable {
  /** The next chunk, which ends with the record that reaches either size; null at the end. */
  @Nullable Chunk next(int mostRecords, int mostBytes);

  /** The size of the whole input; 0 if unknown. */
  default long bytes() {
    return 0;
  }

  @Override
  void close();

  /** Some records, found but not yet parsed. */
  interface Chunk {
    /** Runs on any thread. */
    Parsed parse(boolean keepsRawText);

    /** Lets the feed use the memory of this chunk and its records again. Runs on any thread. */
    default void release() {}

    /**
     * The rejection of one of these records, with a better place than its number if there is one.
     */
    default Rejection locate(Rejection rejection) {
      return rejection;
    }

    /** Where a rejected record stands among the others. */
    default long rank(Rejection rejection) {
      return rejection.place().number();
    }

    /** What stopped the parsing, if that is to be reported only after the records before it. */
    default @Nullable LoadException failure() {
      return null;
    }
  }

  /** The records of a chunk that could be parsed, and the others. */
  record Parsed(JsonRecords records, List<Rejection> rejections, long blankLines, int bytes) {}
}
