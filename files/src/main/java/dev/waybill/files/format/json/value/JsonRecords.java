package dev.waybill.files.format.json.value;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.files.format.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/**
 * Parsed JSON records, held as positions in their text, so that numbers keep every digit and no
 * value needs an object. A record gets here whole or not at all. Not thread-safe.
 *
 * <p>Values are numbered in the order of the text. The members of value {@code v} start at {@code v
 * + 1}, follow each other by {@link #after}, and end at {@code after(v)}.
 */
public final class JsonRecords {
  /** In place of a value's number. */
  public static final int NONE = -1;

  /** How many different {@linkplain #form forms} there are. */
  public static final int FORMS = 32;

  static final int DEEPEST_NESTING = 1_000;

  /** In a form: the string has escapes, or the number has a letter. */
  static final int MARKED = 16;

  // The forms of JSON's own values.
  static final int NULL = ValueKind.NULL.form();
  static final int BOOLEAN = ValueKind.BOOLEAN.form();
  static final int NUMBER = ValueKind.NUMBER.form();
  static final int STRING = ValueKind.STRING.form();
  static final int ARRAY = ValueKind.ARRAY.form();
  static final int OBJECT = ValueKind.OBJECT.form();

  private static final int ESCAPED = STRING | MARKED;
  private static final int FORM_BITS = 5;
  private static final ValueKind[] KINDS = ValueKind.values();
  private static final int FIRST_CAPACITY = 64;
  private static final int USUAL_VALUE_BYTES = 10;
  private static final int MOST_EXPECTED_VALUES = 1 << 18;

  // Each value takes three numbers of the tape: its key and form, its start, and its end. An array
  // or object has the one around it for a start, and the value after it for an end. An escaped
  // string has an index into the escapes for a start.
  private static final int START = 1;
  private static final int END = 2;
  private static final int WIDTH = 3;

  /** The content of the escaped strings, one after another. */
  final Utf8Builder decoded = new Utf8Builder(FIRST_CAPACITY);

  RecordKeys keys = new RecordKeys();
  private byte[] source;
  private int[] tape = {};
  private int values;

  /** For each escaped string: its start in the source, and its start and end once decoded. */
  private int[] escapes = new int[WIDTH * FIRST_CAPACITY];

  private int escapesEnd;

  // By record.
  private int[] roots = new int[FIRST_CAPACITY];
  private long[] origins = new long[FIRST_CAPACITY];
  private long[] spans = new long[FIRST_CAPACITY];
  private int size;

  // For finding a key that stands twice.
  private int opened;
  private int repeatsKey = NONE;
  private RecordKeys.@Nullable Key repeated;

  // The last value of a binary kind that was asked for as text.
  private int spelledValue = NONE;
  private byte[] spelled = {};

  /** Starts with no records, and no source. */
  public JsonRecords() {
    source = spelled;
  }

  /**
   * Forgets all records, and keeps their room.
   *
   * @param text valid UTF-8, which must not change
   * @param expectedBytes about how much of it will be added
   */
  void reset(byte[] text, int expectedBytes) {
    source = text;
    keys = new RecordKeys();
    size = values = escapesEnd = opened = 0;
    spelledValue = NONE;
    decoded.cut(0);
    int expected = Math.min(expectedBytes / USUAL_VALUE_BYTES + 1, MOST_EXPECTED_VALUES);
    if (tape.length < WIDTH * expected / 2 + WIDTH) {
      tape = new int[WIDTH * (expected + 1)];
    }
  }

  void moveTo(byte[] text) {
    source = text;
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
    repeatsKey = NONE;
  }

  /** Takes back all records but so many. */
  void keepFirst(int records) {
    if (records < size) {
      values = roots[records];
      size = records;
    }
  }

  /** Adds a value, whose text is in the source. */
  int append(RecordKeys.Key key, int form, int start, int end) {
    int at = WIDTH * values;
    if (at == tape.length) {
      growTape();
    }
    tape[at] = key.number << FORM_BITS | form;
    tape[at + START] = start;
    tape[at + END] = end;
    return values++;
  }

  private void growTape() {
    tape = Arrays.copyOf(tape, Math.multiplyExact(WIDTH, values + values / 2 + 1));
  }

  /** Adds the string that has just been decoded, from {@code decodedFrom} on. */
  void appendEscaped(RecordKeys.Key key, int start, int end, int decodedFrom) {
    if (escapesEnd == escapes.length) {
      escapes = Arrays.copyOf(escapes, 2 * escapesEnd);
    }
    append(key, ESCAPED, escapesEnd, end);
    escapes[escapesEnd++] = start;
    escapes[escapesEnd++] = decodedFrom;
    escapes[escapesEnd++] = decoded.length();
  }

  /**
   * Starts an array or object.
   *
   * @param outer the one around it, or {@link #NONE}
   * @param depth how many are around it
   */
  int open(RecordKeys.Key key, int form, int outer, int depth) throws BadRecordException {
    if (depth == DEEPEST_NESTING) {
      throw BadRecordException.ofContent(
          ErrorCode.LIMIT_EXCEEDED,
          "the record is nested more than " + Texts.count(DEEPEST_NESTING, "level") + " deep");
    }
    // Until it is closed, a serial number stands for its end.
    return append(key, form, outer, ++opened);
  }

  /** Notes that an open object has a member with this key. */
  void addMember(int object, RecordKeys.Key key) {
    int serial = tape[WIDTH * object + END];
    if (key.lastObject == serial && object > repeatsKey) {
      repeatsKey = object;
      repeated = key;
    }
    key.lastObject = serial;
  }

  /** Ends an array or object after the last value, and returns the one around it. */
  int close(int container) throws BadRecordException {
    if (container == repeatsKey && repeated != null) {
      throw repeated.repeated();
    }
    tape[WIDTH * container + END] = values;
    return tape[WIDTH * container + START];
  }

  /** Moves whole values, with all inside them, to an earlier place in the tape. */
  void move(int from, int to, int target) {
    if (target < from) {
      System.arraycopy(tape, WIDTH * from, tape, WIDTH * target, WIDTH * (to - from));
      for (int value = target; value < target + to - from; value++) {
        if (form(value) == ARRAY || form(value) == OBJECT) {
          tape[WIDTH * value + END] -= from - target;
        }
      }
    }
  }

  void rename(int value, RecordKeys.Key key) {
    tape[WIDTH * value] = key.number << FORM_BITS | form(value);
  }

  void endContainer(int container, int after) {
    tape[WIDTH * container + END] = after;
  }

  void moveRoot(int record, int value) {
    roots[record] = value;
  }

  /** Drops the values from this one on, once the records have moved. */
  void endAt(int value) {
    values = value;
    spelledValue = NONE;
  }

  RecordKeys.Key keyOf(int value) {
    return keys.key(keyNumber(value));
  }

  public int size() {
    return size;
  }

  /** The value that is the whole record. */
  public int root(int record) {
    return roots[record];
  }

  /** The record that a value is part of. */
  public int recordOf(int value) {
    int found = Arrays.binarySearch(roots, 0, size, value);
    return found >= 0 ? found : -found - 2;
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

  /** A small number that tells a value's kind, and whether it is a number with a letter. */
  public int form(int value) {
    return tape[WIDTH * value] & (FORMS - 1);
  }

  /** The kind of a form; NULL for one that no value has. */
  public static ValueKind kindOf(int form) {
    int ordinal = form & (MARKED - 1);
    return ordinal < KINDS.length ? KINDS[ordinal] : ValueKind.NULL;
  }

  /** Whether numbers of a form have an exponent, or are NaN or an infinity. */
  public static boolean hasLetter(int form) {
    return (form & MARKED) != 0;
  }

  public ValueKind kind(int value) {
    return kindOf(form(value));
  }

  public boolean isNull(int value) {
    return form(value) == NULL;
  }

  public boolean isEmptyObject(int value) {
    return form(value) == OBJECT && after(value) == value + 1;
  }

  public int after(int value) {
    int form = form(value);
    return form == ARRAY || form == OBJECT ? tape[WIDTH * value + END] : value + 1;
  }

  /** The key of an object's member. */
  public String key(int member) {
    return keyOf(member).name();
  }

  /** A number below {@link #keyCount}. Members that have the same one have the same key. */
  public int keyNumber(int member) {
    return tape[WIDTH * member] >>> FORM_BITS;
  }

  public int keyCount() {
    return keys.size();
  }

  /** The text that holds all values as they were written, from {@link #start} to {@link #stop}. */
  public byte[] source() {
    return source;
  }

  int start(int value) {
    int start = tape[WIDTH * value + START];
    return form(value) == ESCAPED ? escapes[start] : start;
  }

  /** Where the text of a value that is not nested ends in the source. */
  public int stop(int value) {
    return tape[WIDTH * value + END];
  }

  /** Whether a value's text is in the source as it stands, from {@link #plainStart} on. */
  public static boolean isPlain(int form) {
    return form != ESCAPED && !kindOf(form).isBinary() && !kindOf(form).isNested();
  }

  public int plainStart(int value) {
    return tape[WIDTH * value + START];
  }

  /** A double's bits, or an instant's milliseconds. */
  public long bits(int value) {
    return Bytes.word(source, start(value));
  }

  public void copyBytes(int value, VarBinaryVector vector, int row) {
    vector.setSafe(row, source, start(value), stop(value) - start(value));
  }

  /** Holds the text of a value that is not nested, at {@link #from} up to {@link #to}. */
  public byte[] bytes(int value) {
    return form(value) == ESCAPED
        ? decoded.bytes()
        : kind(value).isBinary() ? spell(value) : source;
  }

  public int from(int value) {
    int start = plainStart(value);
    return form(value) == ESCAPED ? escapes[start + 1] : kind(value).isBinary() ? 0 : start;
  }

  public int to(int value) {
    return form(value) == ESCAPED
        ? escapes[plainStart(value) + 2]
        : kind(value).isBinary() ? spell(value).length : stop(value);
  }

  private byte[] spell(int value) {
    if (value != spelledValue) {
      spelled = ExtendedJson.plain(kind(value), source, start(value), stop(value));
      spelledValue = value;
    }
    return spelled;
  }
}
