package dev.waybill.files.format.json.value;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.VarBinaryVector;

/**
 * Parsed JSON records, held as positions in their text, so that numbers keep every digit and no
 * value needs an object. A record gets here whole or not at all. Not thread-safe.
 *
 * <p>Values are numbered in the order of the text. The members of value {@code v} start at {@code v
 * + 1}, follow each other by {@link #after}, and end at {@code after(v)}.
 */
public final class JsonRecords {
  static final int DEEPEST_NESTING = 1_000;

  private static final int FIRST_CAPACITY = 64;
  private static final int USUAL_VALUE_BYTES = 16;
  private static final int MOST_EXPECTED_VALUES = 1 << 16;

  final RecordKeys keys = new RecordKeys();
  private byte[] source;

  // By value. For an array or object, the end is the value after it.
  private ValueKind[] kinds = new ValueKind[0];
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private int[] keyNumbers = new int[0];
  private byte[][] unescaped = new byte[0][];
  private int values;

  // By record.
  private int[] roots = new int[FIRST_CAPACITY];
  private long[] origins = new long[FIRST_CAPACITY];
  private long[] spans = new long[FIRST_CAPACITY];
  private int size;

  /**
   * Starts with no records.
   *
   * @param source valid UTF-8, which must not change
   * @param expectedBytes about how much of it will be added
   */
  JsonRecords(byte[] source, int expectedBytes) {
    this.source = source;
    resize(Math.min(expectedBytes / USUAL_VALUE_BYTES + 1, MOST_EXPECTED_VALUES));
  }

  /** Adds a value, whose text is in the source. */
  int append(RecordKeys.Key key, ValueKind kind, int start, int end) {
    if (values == kinds.length) {
      resize(2 * values);
    }
    int value = values++;
    keyNumbers[value] = key.number;
    kinds[value] = kind;
    starts[value] = start;
    ends[value] = end;
    return value;
  }

  /** Ends an array or object after the last value. */
  void end(int value) throws BadRecordException {
    if (kinds[value] == ValueKind.OBJECT) {
      keys.startObject();
      for (int member = value + 1; member < values; member = after(member)) {
        keys.requireFirstInObject(keyNumbers[member]);
      }
    }
    ends[value] = values;
  }

  void setUnescaped(int value, byte[] text) {
    unescaped[value] = text;
  }

  /** Takes back all records but so many. */
  void keepFirst(int records) {
    if (records < size) {
      Arrays.fill(unescaped, roots[records], values, null);
      values = roots[records];
      size = records;
    }
  }

  void moveTo(byte[] text) {
    source = text;
  }

  static void requireShallow(int depth) throws BadRecordException {
    if (depth == DEEPEST_NESTING) {
      throw BadRecordException.ofContent(
          ErrorCode.LIMIT_EXCEEDED,
          "the record is nested more than " + Texts.count(DEEPEST_NESTING, "level") + " deep");
    }
  }

  void startRecord(int from, int to, long origin) {
    if (size == roots.length) {
      roots = Arrays.copyOf(roots, 2 * size);
      origins = Arrays.copyOf(origins, 2 * size);
      spans = Arrays.copyOf(spans, 2 * size);
    }
    roots[size] = values;
    origins[size] = origin;
    spans[size++] = (long) from << Integer.SIZE | to;
  }

  private void resize(int capacity) {
    kinds = Arrays.copyOf(kinds, capacity);
    starts = Arrays.copyOf(starts, capacity);
    ends = Arrays.copyOf(ends, capacity);
    keyNumbers = Arrays.copyOf(keyNumbers, capacity);
    unescaped = Arrays.copyOf(unescaped, capacity);
  }

  public int size() {
    return size;
  }

  /** The value that is the whole record. */
  public int root(int record) {
    return roots[record];
  }

  public long origin(int record) {
    return origins[record];
  }

  /** The part of the source that the record was added from; for a built one, its JSON. */
  public ByteBuffer rawText(int record) {
    if (spans[record] == 0) {
      JsonBuffer json = new JsonBuffer();
      return ByteBuffer.wrap(json.hold(this, roots[record]), 0, json.size());
    }
    int from = (int) (spans[record] >>> Integer.SIZE);
    return ByteBuffer.wrap(source, from, (int) spans[record] - from);
  }

  public ValueKind kind(int value) {
    return kinds[value];
  }

  public int after(int value) {
    return kinds[value].isNested() ? ends[value] : value + 1;
  }

  /** The key of an object's member. */
  public String key(int member) {
    return keys.key(keyNumbers[member]).name.getValue();
  }

  byte[] quotedKey(int member) {
    return keys.key(keyNumbers[member]).name.asQuotedUTF8();
  }

  /** The text that holds all values as they were written, from {@link #start} to {@link #stop}. */
  byte[] source() {
    return source;
  }

  int start(int value) {
    return starts[value];
  }

  int stop(int value) {
    return ends[value];
  }

  /** A double's bits, or an instant's milliseconds. */
  public long bits(int value) {
    return ExtendedJson.bits(source, starts[value]);
  }

  public void copyBytes(int value, VarBinaryVector vector, int row) {
    vector.setSafe(row, source, starts[value], ends[value] - starts[value]);
  }

  /**
   * The text of a value that is not nested. After this call, {@link #from} and {@link #to} hold.
   */
  public byte[] bytes(int value) {
    if (kinds[value].isBinary() && unescaped[value] == null) {
      unescaped[value] = ExtendedJson.plain(kinds[value], source, starts[value], ends[value]);
    }
    return unescaped[value] == null ? source : unescaped[value];
  }

  public int from(int value) {
    return unescaped[value] == null ? starts[value] : 0;
  }

  public int to(int value) {
    return unescaped[value] == null ? ends[value] : unescaped[value].length;
  }
}
