package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.batch.Utf8;
import dev.waybill.files.format.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Makes {@link JsonRecords} of documents whose values state their types, as BSON's do. A record is
 * one value; in an object, {@link #key} comes before each value. Not thread-safe.
 */
public final class RecordBuilder {
  private static final long LARGEST_WHOLE_DOUBLE = 1L << 53;

  /** About 291,000 years, in milliseconds. A timestamp holds a little more. */
  private static final long FURTHEST_INSTANT = 9_200_000_000_000_000L;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int LONGEST_INTEGER = 20;
  private static final int OBJECT_ID_BYTES = 12;
  private static final int UUID_BYTES = 16;
  private static final int UUID_SUBTYPE = 4;
  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);

  private final JsonRecords records = new JsonRecords();
  private byte[] text;
  private int length;
  private int depth;
  private RecordKeys.Key key;

  /** The innermost array or object that has not ended. */
  private int container;

  /** Whether no key has come since it started. */
  private boolean atStart;

  public RecordBuilder(int expectedBytes) {
    text = new byte[expectedBytes + Bytes.SLACK];
    records.reset(text, expectedBytes);
    key = records.keys.root;
  }

  public void startRecord(long origin) {
    records.startRecord(0, 0, origin);
    key = records.keys.root;
    depth = 0;
    container = JsonRecords.NONE;
  }

  /** Takes back the record in hand, as after a {@link BadRecordException}. */
  public void dropRecord() {
    records.keepFirst(records.size() - 1);
  }

  public void startObject() throws BadRecordException {
    start(ValueKind.OBJECT);
  }

  public void startArray() throws BadRecordException {
    start(ValueKind.ARRAY);
  }

  private void start(ValueKind kind) throws BadRecordException {
    container = records.open(key, kind.form(), container, depth++);
    atStart = true;
  }

  /** Ends the innermost array or object. */
  public void end() throws BadRecordException {
    key = records.keyOf(container);
    container = records.close(container);
    depth--;
    atStart = false;
  }

  /** Names the next value, in UTF-8. */
  public void key(byte[] bytes, int from, int to) throws BadRecordException {
    RecordKeys.Key member = atStart ? key.first : key.next;
    if (member == null || !member.isNamed(bytes, from, to)) {
      requireUtf8(bytes, from, to);
      RecordKeys.Key parent = records.keyOf(container);
      member = records.keys.find(parent, depth, atStart ? null : key, bytes, from, to);
    }
    key = member;
    atStart = false;
    records.addMember(container, key);
  }

  private static void requireUtf8(byte[] bytes, int from, int to) throws BadRecordException {
    if (!Utf8.isValid(bytes, from, to)) {
      throw BadRecordException.ofContent(ErrorCode.MALFORMED_INPUT, "a string is not valid UTF-8");
    }
  }

  public void addNull() {
    records.append(key, JsonRecords.NULL, length, length);
  }

  public void addBoolean(boolean value) {
    add(ValueKind.BOOLEAN, value ? TRUE : FALSE);
  }

  public void addInteger(long value) {
    reserve(LONGEST_INTEGER);
    boolean small = -LARGEST_WHOLE_DOUBLE <= value && value <= LARGEST_WHOLE_DOUBLE;
    finish(small ? ValueKind.NUMBER : ValueKind.LONG, NumberOutput.outputLong(value, text, length));
  }

  public void addDouble(double value) {
    addBits(ValueKind.DOUBLE, Double.doubleToRawLongBits(value));
  }

  /** Adds a decimal as {@code BigDecimal} spells it, or {@code NaN} or an {@code Infinity}. */
  public void addDecimal(String number) {
    byte[] spelled = number.getBytes(US_ASCII);
    int form = ValueKind.DECIMAL.form();
    for (byte next : spelled) {
      form |= next > '9' ? JsonRecords.MARKED : 0;
    }
    finish(form, put(spelled, 0, spelled.length));
  }

  /** Adds a moment, as milliseconds from 1970. */
  public void addInstant(long millis) {
    if (-FURTHEST_INSTANT <= millis && millis <= FURTHEST_INSTANT) {
      addBits(ValueKind.INSTANT, millis);
    } else {
      addJson(ExtendedJson.instantJson(millis));
    }
  }

  /** Adds a string in UTF-8. */
  public void addString(byte[] bytes, int from, int to) throws BadRecordException {
    requireUtf8(bytes, from, to);
    add(ValueKind.TEXT, bytes, from, to);
  }

  /** Adds binary data of one of BSON's subtypes. */
  public void addBinary(int subtype, byte[] bytes, int from, int to) {
    if (subtype == 0) {
      add(ValueKind.BYTES, bytes, from, to);
    } else if (subtype == UUID_SUBTYPE && to - from == UUID_BYTES) {
      reserve(3 * UUID_BYTES);
      int end = length;
      for (int i = 0; i < UUID_BYTES; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10) {
          text[end++] = '-';
        }
        end = putHex(bytes[from + i], end);
      }
      finish(ValueKind.UUID, end);
    } else {
      addJson(ExtendedJson.binaryJson(subtype, Arrays.copyOfRange(bytes, from, to)));
    }
  }

  public void addObjectId(byte[] bytes, int from) {
    reserve(2 * OBJECT_ID_BYTES);
    int end = length;
    for (int i = 0; i < OBJECT_ID_BYTES; i++) {
      end = putHex(bytes[from + i], end);
    }
    finish(ValueKind.OBJECT_ID, end);
  }

  /** Adds a value of any other type, which stays this JSON. */
  public void addJson(String json) {
    add(ValueKind.OTHER, json.getBytes(UTF_8));
  }

  private int putHex(byte value, int at) {
    text[at] = HEX[value >> 4 & 0xF];
    text[at + 1] = HEX[value & 0xF];
    return at + 2;
  }

  private void addBits(ValueKind kind, long bits) {
    reserve(Long.BYTES);
    WORDS.set(text, length, bits);
    finish(kind, length + Long.BYTES);
  }

  private void add(ValueKind kind, byte[] bytes) {
    add(kind, bytes, 0, bytes.length);
  }

  private void add(ValueKind kind, byte[] bytes, int from, int to) {
    finish(kind, put(bytes, from, to));
  }

  private int put(byte[] bytes, int from, int to) {
    reserve(to - from);
    System.arraycopy(bytes, from, text, length, to - from);
    return length + to - from;
  }

  private void reserve(int bytes) {
    int needed = length + bytes + Bytes.SLACK;
    if (needed > text.length) {
      text = Arrays.copyOf(text, Math.max(needed, text.length + text.length / 2));
    }
  }

  private void finish(ValueKind kind, int end) {
    finish(kind.form(), end);
  }

  private void finish(int form, int end) {
    records.append(key, form, length, end);
    length = end;
  }

  /** The records so far. The builder is of no further use. */
  public JsonRecords build() {
    records.moveTo(text);
    return records;
  }
}
