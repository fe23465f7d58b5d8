package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.VarBinaryVector;
import org.jspecify.annotations.Nullable;

/**
 * Parsed JSON records, held as positions in their text, so that numbers keep every digit and no
 * value needs an object. A record gets here whole or not at all. Not thread-safe.
 *
 * <p>Values are numbered in the order of the text. The members of value {@code v} start at {@code v
 * + 1}, follow each other by {@link #after}, and end at {@code after(v)}.
 */
public final class Records {
  static final int DEEPEST_NESTING = 1_000;

  /** The caller bounds a record's size, and with that every length that Jackson would. */
  static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          // Python and others write NaN and Infinity.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();

  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final int FIRST_CAPACITY = 64;
  private static final int USUAL_VALUE_BYTES = 16;
  private static final int MOST_EXPECTED_VALUES = 1 << 16;

  /**
   * A key, and the keys that came next and inside it the last time. They most likely will again.
   */
  static final class Key {
    final SerializedString name;
    final int number;
    @Nullable Key next;
    @Nullable Key first;
    long lastObject;

    Key(String name, int number) {
      this.name = new SerializedString(name);
      this.number = number;
    }

    /** Notes which key came after a member of this one's object, or first in it. */
    void follow(@Nullable Key member, Key key) {
      if (member == null) {
        first = key;
      } else {
        member.next = key;
      }
    }
  }

  private byte[] source;
  private final Map<String, Key> keysByName = new HashMap<>();
  private final Key root = new Key("", -1);
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private Key[] keys = new Key[16];
  private long objects;

  // By value. For an array or object, the end is the value after it.
  private Kind[] kinds = new Kind[0];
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
  public Records(byte[] source, int expectedBytes) {
    this.source = source;
    resize(Math.min(expectedBytes / USUAL_VALUE_BYTES + 1, MOST_EXPECTED_VALUES));
  }

  /** Adds each JSON value in a part of the source as a record or, if it throws, none of them. */
  public void add(int from, int to, long origin) throws BadRecordException {
    int valuesBefore = values;
    int sizeBefore = size;
    boolean complete = false;
    try (JsonParser parser = JSON.createParser(source, from, to - from)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        startRecord(from, to, origin);
        read(parser, token, root, from, to, 0);
      }
      complete = true;
    } catch (JsonProcessingException e) {
      throw BadRecordException.ofSyntax(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!complete) {
        Arrays.fill(unescaped, valuesBefore, values, null);
        values = valuesBefore;
        size = sizeBefore;
      }
    }
  }

  /**
   * Adds consecutive lines with one parser, which is much faster than with one each.
   *
   * @param bounds where each line starts and ends
   * @return false, leaving this of no use, unless each line holds exactly one sound value
   */
  boolean addLines(int count, int[] bounds, IntToLongFunction originOfLine) {
    int start = bounds[0];
    int end = bounds[2 * count - 1];
    try (JsonParser parser = JSON.createParser(source, start, end - start)) {
      for (int line = 0; line < count; line++) {
        JsonToken token = parser.nextToken();
        if (token == null
            || !token.isStructStart()
            || start + parser.currentTokenLocation().getByteOffset() < bounds[2 * line]) {
          return false;
        }
        startRecord(bounds[2 * line], bounds[2 * line + 1], originOfLine.applyAsLong(line));
        read(parser, token, root, start, end, 0);
        if (start + parser.currentTokenLocation().getByteOffset() >= bounds[2 * line + 1]) {
          return false;
        }
      }
      return parser.nextToken() == null;
    } catch (IOException | BadRecordException e) {
      return false;
    }
  }

  Key rootKey() {
    return root;
  }

  /** Adds a value for a builder, whose text will be the source. */
  int append(Key key, Kind kind, int start, int end) {
    int value = newValue(key);
    kinds[value] = kind;
    starts[value] = start;
    ends[value] = end;
    return value;
  }

  /** Ends an array or object after the last value. */
  void end(int value) throws BadRecordException {
    if (kinds[value] == Kind.OBJECT) {
      refuseRepeatedKeys(value);
    }
    ends[value] = values;
  }

  void dropLastRecord() {
    values = roots[--size];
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

  private void read(JsonParser parser, JsonToken token, Key key, int from, int to, int depth)
      throws IOException, BadRecordException {
    int value = newValue(key);
    Kind kind = kindOf(token);
    kinds[value] = kind;
    if (kind.isNested()) {
      requireShallow(depth);
      if (kind == Kind.OBJECT) {
        readMembers(parser, key, from, to, depth + 1);
      } else {
        for (JsonToken item = parser.nextToken();
            item != JsonToken.END_ARRAY;
            item = parser.nextToken()) {
          read(parser, item, key, from, to, depth + 1);
        }
      }
      end(value);
      return;
    }
    int start = from + (int) parser.currentTokenLocation().getByteOffset();
    if (kind == Kind.STRING) {
      readString(parser, value, start + 1, to);
    } else {
      starts[value] = start;
      ends[value] = start + parser.getTextLength();
    }
  }

  private static Kind kindOf(JsonToken token) {
    return switch (token) {
      case VALUE_STRING -> Kind.STRING;
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Kind.NUMBER;
      case VALUE_TRUE, VALUE_FALSE -> Kind.BOOLEAN;
      case START_OBJECT -> Kind.OBJECT;
      case START_ARRAY -> Kind.ARRAY;
      case VALUE_NULL -> Kind.NULL;
      default -> throw new IllegalStateException(token + " starts no value");
    };
  }

  private int newValue(Key key) {
    if (values == kinds.length) {
      resize(2 * values);
    }
    keyNumbers[values] = key.number;
    return values++;
  }

  private void resize(int capacity) {
    kinds = Arrays.copyOf(kinds, capacity);
    starts = Arrays.copyOf(starts, capacity);
    ends = Arrays.copyOf(ends, capacity);
    keyNumbers = Arrays.copyOf(keyNumbers, capacity);
    unescaped = Arrays.copyOf(unescaped, capacity);
  }

  private void readMembers(JsonParser parser, Key parent, int from, int to, int depth)
      throws IOException, BadRecordException {
    Key previous = null;
    while (true) {
      Key key = previous == null ? parent.first : previous.next;
      if (key == null) {
        parser.nextToken();
      }
      if (key == null || !parser.nextFieldName(key.name)) {
        if (parser.currentToken() == JsonToken.END_OBJECT) {
          return;
        }
        key = key(parser.currentName());
        parent.follow(previous, key);
      }
      read(parser, parser.nextToken(), key, from, to, depth);
      previous = key;
    }
  }

  Key key(String name) throws BadRecordException {
    Key key = keysByName.get(name);
    if (key == null) {
      encode(CharBuffer.wrap(name));
      key = new Key(name, keysByName.size());
      if (key.number == keys.length) {
        keys = Arrays.copyOf(keys, 2 * key.number);
      }
      keys[key.number] = key;
      keysByName.put(name, key);
    }
    return key;
  }

  private void refuseRepeatedKeys(int object) throws BadRecordException {
    objects++;
    for (int member = object + 1; member < values; member = after(member)) {
      Key key = keys[keyNumbers[member]];
      if (key.lastObject == objects) {
        throw BadRecordException.ofContent(
            ErrorCode.MALFORMED_INPUT,
            "the key " + Texts.quote(key.name.getValue()) + " stands twice in one object");
      }
      key.lastObject = objects;
    }
  }

  /** Only a string with escapes is decoded. The parser checks the others as it passes them. */
  private void readString(JsonParser parser, int value, int start, int limit)
      throws IOException, BadRecordException {
    boolean escaped = false;
    int end = start;
    for (; end < limit && source[end] != '"'; end++) {
      if (source[end] == '\\') {
        escaped = true;
        end++;
      }
    }
    starts[value] = start;
    ends[value] = end;
    if (escaped) {
      unescaped[value] =
          encode(
              CharBuffer.wrap(
                  parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength()));
    }
  }

  private byte[] encode(CharBuffer text) throws BadRecordException {
    try {
      ByteBuffer bytes = encoder.encode(text);
      byte[] exact = new byte[bytes.remaining()];
      bytes.get(exact);
      return exact;
    } catch (CharacterCodingException e) {
      throw BadRecordException.ofContent(
          ErrorCode.VALUE_REFUSED,
          "a string holds \\u"
              + Integer.toHexString(text.get())
              + ", which is only half of a character");
    }
  }

  public int size() {
    return size;
  }

  /** The value that is the whole record. */
  int root(int record) {
    return roots[record];
  }

  long origin(int record) {
    return origins[record];
  }

  /** The part of the source that the record was added from; for a built one, its JSON. */
  ByteBuffer rawText(int record) {
    if (spans[record] == 0) {
      JsonBuffer json = new JsonBuffer();
      return ByteBuffer.wrap(json.hold(this, roots[record]), 0, json.size());
    }
    int from = (int) (spans[record] >>> Integer.SIZE);
    return ByteBuffer.wrap(source, from, (int) spans[record] - from);
  }

  Kind kind(int value) {
    return kinds[value];
  }

  int after(int value) {
    return kinds[value].isNested() ? ends[value] : value + 1;
  }

  /** The key of an object's member. */
  String key(int member) {
    return keys[keyNumbers[member]].name.getValue();
  }

  /** A double's bits, or an instant's milliseconds. */
  long bits(int value) {
    return TypedText.bits(source, starts[value]);
  }

  void copyBytes(int value, VarBinaryVector vector, int row) {
    vector.setSafe(row, source, starts[value], ends[value] - starts[value]);
  }

  /**
   * The text of a value that is not nested. After this call, {@link #from} and {@link #to} hold.
   */
  byte[] bytes(int value) {
    if (kinds[value].isBinary() && unescaped[value] == null) {
      unescaped[value] = TypedText.plain(kinds[value], source, starts[value], ends[value]);
    }
    return unescaped[value] == null ? source : unescaped[value];
  }

  int from(int value) {
    return unescaped[value] == null ? starts[value] : 0;
  }

  int to(int value) {
    return unescaped[value] == null ? ends[value] : unescaped[value].length;
  }

  /** Appends a value as JSON without spaces, its numbers and strings spelled as in the source. */
  void appendJson(int value, JsonBuffer out) {
    Kind kind = kind(value);
    if (!kind.isJson()) {
      TypedText.appendJson(kind, source, starts[value], ends[value], out);
      return;
    }
    if (kind == Kind.NULL) {
      out.writeBytes(NULL);
      return;
    }
    if (!kind.isNested()) {
      // NaN and Infinity are not JSON, and databases refuse them in it.
      boolean quoted =
          kind == Kind.STRING || (kind == Kind.NUMBER && source[ends[value] - 1] > '9');
      out.append(source, starts[value], ends[value], quoted);
      return;
    }
    out.write(kind == Kind.OBJECT ? '{' : '[');
    for (int member = value + 1; member < ends[value]; member = after(member)) {
      if (member > value + 1) {
        out.write(',');
      }
      if (kind == Kind.OBJECT) {
        byte[] name = keys[keyNumbers[member]].name.asQuotedUTF8();
        out.append(name, 0, name.length, true);
        out.write(':');
      }
      appendJson(member, out);
    }
    out.write(kind == Kind.OBJECT ? '}' : ']');
  }
}
