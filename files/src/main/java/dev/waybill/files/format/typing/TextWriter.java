package dev.waybill.files.format.typing;

import dev.waybill.api.Texts;
import dev.waybill.files.format.Bytes;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.VarCharVector;

/** Copies text straight into a vector's memory, having checked that it fits. */
final class TextWriter extends ColumnWriter {
  /** Up to this length, copying whole words beats a call to the system's routine. */
  private static final int SHORT_TEXT = 64;

  private final VarCharVector vector;
  private final int mostCharacters;
  private int capacity;
  private long byteCapacity;
  private long validity;
  private long offsets;
  private long data;

  /** The rows whose end is in the offsets. */
  private int written;

  TextWriter(ColumnPlan plan, VarCharVector vector) {
    super(plan);
    this.vector = vector;
    this.mostCharacters = plan.type().size() == 0 ? Integer.MAX_VALUE : plan.type().size();
  }

  @Override
  public Outcome write(int row, byte[] bytes, int from, int to) {
    return misleads(bytes, from, to, false) ? Outcome.MISLED : copy(row, bytes, from, to);
  }

  @Override
  public Outcome writeCanonical(int row, byte[] bytes, int from, int to) {
    return misleads(bytes, from, to, true) ? Outcome.MISLED : copy(row, bytes, from, to);
  }

  private Outcome copy(int row, byte[] bytes, int from, int to) {
    if (to - from > mostCharacters && characters(bytes, from, to) > mostCharacters) {
      String size = Texts.count(characters(bytes, from, to), "character");
      return refuse(
          bytes,
          from,
          to,
          "has " + size + ", too many for " + plan.type() + "; " + plan.widening());
    }
    end(row, append(begin(row), bytes, from, to), 1);
    return Outcome.WRITTEN;
  }

  @Override
  public int writePlain(int row, int count, byte[] bytes, long[] slices, int first, int step) {
    int end = begin(row, count);
    // While the column may yet turn out to be no text, each value has to be looked at.
    int longest = isGuarded() ? 0 : mostCharacters;
    TypingRules rules = plan.profile.rules;
    boolean hasNullTexts = rules.hasNullTexts();
    long valid = 0;
    int done = 0;
    for (int at = first; done < count; done++, at += step) {
      long slice = slices[at];
      int from = Slices.from(slice);
      int to = Slices.to(slice);
      if (Slices.isEncoded(slice)
          || to - from > longest
          || (hasNullTexts && from < to && rules.isNull(bytes, from, to))) {
        break;
      }
      end = append(end, bytes, from, to);
      MemoryUtil.putInt(offsets + 4L * (row + done) + 4, end);
      valid |= (long) ((from - to) >>> 31) << done;
    }
    Bitmaps.put(validity, row, done, valid);
    written = row + done;
    return done;
  }

  /** Copies text to an offset, and returns the offset behind it. */
  private int append(int start, byte[] bytes, int from, int to) {
    int length = to - from;
    if ((long) start + length + TEXT_SLACK > byteCapacity) {
      growData((long) start + length + TEXT_SLACK);
    }
    long target = data + start;
    if (length > SHORT_TEXT || to > bytes.length - TEXT_SLACK) {
      Objects.checkFromToIndex(from, to, bytes.length);
      MemoryUtil.copyToMemory(bytes, from, target, length);
    } else {
      int at = 0;
      do {
        MemoryUtil.putLong(target + at, Bytes.word(bytes, from + at));
        MemoryUtil.putLong(target + at + Long.BYTES, Bytes.word(bytes, from + at + Long.BYTES));
        at += 2 * Long.BYTES;
      } while (at < length);
    }
    return start + length;
  }

  @Override
  public void remove(int row, int end) {
    int start = begin(row, end - row);
    fillUpTo(end);
    int gap = offset(row + 1) - start;
    if (gap > 0) {
      MemoryUtil.copyMemory(data + start + gap, data + start, offset(end) - start - gap);
    }
    for (int next = row + 1; next < end; next++) {
      MemoryUtil.putInt(offsets + 4L * next, offset(next + 1) - gap);
    }
    Bitmaps.remove(validity, row, end);
    written = end - 1;
  }

  private static int characters(byte[] bytes, int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      count += (bytes[i] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  @Override
  public void writeNull(int row) {
    end(row, begin(row), 0);
  }

  @Override
  public void finish(int rows) {
    begin(rows);
    capacity = 0;
    byteCapacity = 0;
    vector.setLastSet(rows - 1);
    vector.setValueCount(rows);
  }

  /** Makes room for a row, and returns where its text starts. */
  private int begin(int row) {
    if (row < 0 || row >= capacity) {
      growRows(row);
    }
    if (written < row) {
      fillUpTo(row);
    }
    return offset(row);
  }

  private int begin(int row, int count) {
    Objects.checkIndex(count - 1, BLOCK);
    if (row + count > capacity) {
      growRows(row + count - 1);
    }
    return begin(row);
  }

  /** Gives no text to the rows that were left out. */
  private void fillUpTo(int row) {
    for (; written < row; written++) {
      MemoryUtil.putInt(offsets + 4L * written + 4, offset(written));
    }
  }

  private int offset(int row) {
    return MemoryUtil.getInt(offsets + 4L * row);
  }

  private void end(int row, int offset, int valid) {
    MemoryUtil.putInt(offsets + 4L * row + 4, offset);
    Bitmaps.set(validity, row, valid);
    written = row + 1;
  }

  private void growRows(int row) {
    while (row >= room()) {
      vector.reallocValidityAndOffsetBuffers();
    }
    capacity = room();
    Objects.checkIndex(row, capacity);
    validity = vector.getValidityBufferAddress();
    offsets = vector.getOffsetBufferAddress();
  }

  private int room() {
    return Math.min(vector.getValueCapacity(), Bitmaps.capacity(vector.getValidityBuffer()));
  }

  private void growData(long bytes) {
    if (bytes > vector.getByteCapacity()) {
      vector.reallocDataBuffer(Math.max(bytes, 2L * vector.getByteCapacity()));
    }
    byteCapacity = vector.getByteCapacity();
    data = vector.getDataBufferAddress();
  }
}
