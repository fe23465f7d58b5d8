package dev.waybill.postgresql.decode;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a COPY, end to end, and few enough to stay in the processor's cache while their
 * columns are decoded. A binary row is a count of fields, then each field with its length.
 */
public final class CopyRows {
  static final int FIRST_FIELD = Short.BYTES;

  /** The bytes start with as many zeros as the widest fixed value has. NULLs are read there. */
  static final int ZEROS = 16;

  /** Spare bytes after the last row, so that it can be read in whole words. */
  static final int SPARE = 64;

  public static final int FULL_BYTES = 128 << 10;
  private static final int MOST_GROWTH = 2 << 20;

  private byte[] bytes = new byte[4 << 10];
  private int[] starts = {ZEROS, 0};
  private int count;

  public int count() {
    return count;
  }

  /** The bytes that the rows take. */
  public int size() {
    return starts[count] - ZEROS;
  }

  public boolean isFull() {
    return size() >= FULL_BYTES;
  }

  /** The array that holds the rows, until one is added. */
  public byte[] bytes() {
    return bytes;
  }

  /** Where a row starts; for {@link #count}, where the last one ends. */
  public int start(int row) {
    return starts[row];
  }

  /** Adds a row, and returns where in {@link #bytes} the caller is to put it. */
  public int add(int length) {
    int start = starts[count];
    if (length > bytes.length - SPARE - start) {
      long needed = (long) start + length + SPARE;
      bytes = Arrays.copyOf(bytes, Math.toIntExact(needed + Math.min(needed, MOST_GROWTH)));
    }
    if (++count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count] = start + length;
    return start;
  }

  public void add(byte[] source, int from, int to) {
    int start = add(to - from);
    System.arraycopy(source, from, bytes, start, to - from);
  }

  /** Gives back the room that the last row did not need. */
  void endLastRow(int end) {
    starts[count] = end;
  }

  public void addAll(CopyRows other) {
    for (int row = 0; row < other.count; row++) {
      add(other.bytes, other.starts[row], other.starts[row + 1]);
    }
  }

  /** Takes off the mark that follows a COPY's last row, and returns whether it was there. */
  public boolean removeTrailer() {
    boolean found = count > 0 && BigEndian.shortAt(bytes, starts[count - 1]) < 0;
    if (found) {
      count--;
    }
    return found;
  }

  public void clear() {
    count = 0;
  }

  /** The bytes of each field of a binary row. A NULL has none. */
  public List<ByteBuffer> fields(int row) {
    List<ByteBuffer> fields = new ArrayList<>();
    for (int at = starts[row] + FIRST_FIELD; at < starts[row + 1]; at = nextField(bytes, at)) {
      fields.add(
          ByteBuffer.wrap(bytes, at + Integer.BYTES, Math.max(0, BigEndian.intAt(bytes, at))));
    }
    return fields;
  }

  /** Where the field after this one starts. */
  static int nextField(byte[] bytes, int at) {
    return at + Integer.BYTES + Math.max(0, BigEndian.intAt(bytes, at));
  }

  /** For bytes that a server has no business sending. */
  public static LoadException malformed(@Nullable RuntimeException cause) {
    return new LoadException(
        ErrorCode.SOURCE_FAILED,
        "the server sent a row that is not in PostgreSQL's binary format for its types; if a proxy stands between, connect to the server itself",
        cause);
  }
}
