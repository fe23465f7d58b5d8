package dev.waybill.files.format.json.value;

import static dev.waybill.files.format.json.value.JsonRecords.ARRAY;
import static dev.waybill.files.format.json.value.JsonRecords.BOOLEAN;
import static dev.waybill.files.format.json.value.JsonRecords.MARKED;
import static dev.waybill.files.format.json.value.JsonRecords.NULL;
import static dev.waybill.files.format.json.value.JsonRecords.NUMBER;
import static dev.waybill.files.format.json.value.JsonRecords.OBJECT;
import static dev.waybill.files.format.json.value.JsonRecords.STRING;
import static dev.waybill.files.format.json.value.Tokens.NONE;
import static dev.waybill.files.format.json.value.Tokens.skipSpace;

import dev.waybill.api.ErrorCode;
import dev.waybill.files.format.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Parses text into {@link JsonRecords}. It takes the JSON of RFC 8259, and NaN and the infinities.
 * It only notes where values are, and expects each key where it stood in the last record. Not
 * thread-safe.
 */
public final class RecordParser {
  private final byte[] source;
  private final JsonRecords records;

  /**
   * Starts with no records.
   *
   * @param source valid UTF-8 with {@link Bytes#SLACK} bytes after it, which must not change
   * @param expectedBytes about how much of it will be added
   */
  public RecordParser(byte[] source, int expectedBytes) {
    this(source, expectedBytes, new JsonRecords());
  }

  /** The same, in the room of records that are no longer needed. */
  public RecordParser(byte[] source, int expectedBytes, JsonRecords spare) {
    this.source = source;
    records = spare;
    records.reset(source, expectedBytes);
  }

  public JsonRecords records() {
    return records;
  }

  /** Adds each JSON value in a range of the source as a record or, if it throws, none of them. */
  public void add(int from, int to, long origin) throws BadRecordException {
    int sizeBefore = records.size();
    try {
      for (int at = skipSpace(source, from, to); at < to; at = skipSpace(source, at, to)) {
        records.startRecord(from, to, origin);
        at = readRecord(at, to);
        if (at == NONE || (at < to && runsOn(at))) {
          throw BadRecordException.ofSyntax(source, from, to);
        }
      }
    } catch (BadRecordException e) {
      records.keepFirst(sizeBefore);
      throw e;
    }
  }

  /** Whether a record that is a number or a word lacks the space that would end it. */
  private boolean runsOn(int end) {
    int last = source[end - 1];
    int next = source[end];
    return Character.isDigit(last)
        ? !Tokens.isSpace(next)
        : Character.isLetter(last) && Character.isLetterOrDigit(next);
  }

  /**
   * Reads one value with all that it holds. Like the methods below, it returns the index after what
   * it read, or NONE if that is not JSON. It is one loop because recursion takes long to compile.
   */
  private int readRecord(int from, int to) throws BadRecordException {
    byte[] text = source;
    JsonRecords out = records;
    int at = from;
    int depth = 0;
    int container = JsonRecords.NONE;
    boolean inObject = false;
    // The items of an array go by its key.
    RecordKeys.Key key = out.keys.root;
    RecordKeys.Key previous = null;
    while (true) {
      if (inObject) {
        RecordKeys.Key member = previous == null ? key.first : previous.next;
        if (member == null || !member.standsAt(text, at, to)) {
          member = readKey(container, depth, previous, at, to);
          if (member == null) {
            return NONE;
          }
        }
        key = member;
        at += key.length();
        out.addMember(container, key);
      }
      at = skipSpace(text, at, to);
      if (at == to) {
        return NONE;
      }
      int first = text[at];
      if (first == '"') {
        at = readString(key, at + 1, to);
      } else if (first <= '9') {
        at = readNumber(key, at, to);
      } else if (first == '{' || first == '[') {
        inObject = first == '{';
        container = out.open(key, inObject ? OBJECT : ARRAY, container, depth++);
        at = skipSpace(text, at + 1, to);
        if (text[at] != (inObject ? '}' : ']')) {
          previous = null;
          continue;
        }
      } else {
        at = readWord(key, at, to);
      }
      // After a value come the ends of any containers, and then a comma.
      while (true) {
        if (at == NONE || depth == 0) {
          return at;
        }
        at = skipSpace(text, at, to);
        int next = at < to ? text[at++] : 0;
        if (next == ',') {
          break;
        }
        if (next != (inObject ? '}' : ']')) {
          return NONE;
        }
        key = out.keyOf(container);
        container = out.close(container);
        inObject = --depth > 0 && out.form(container) == OBJECT;
      }
      previous = key;
    }
  }

  /** Reads a key, its colon and the spaces around them, which become its spelling. */
  private RecordKeys.@Nullable Key readKey(
      int object, int depth, RecordKeys.@Nullable Key previous, int from, int to) {
    int quote = skipSpace(source, from, to);
    if (quote == to || source[quote] != '"') {
      return null;
    }
    Unescaper name = records.unescaper;
    int start = name.length();
    int end = name.decode(source, quote + 1, to);
    int colon = end == NONE ? to : skipSpace(source, end + 1, to);
    if (colon == to || source[colon] != ':' || name.halfCharacter() != 0) {
      return null;
    }
    RecordKeys.Key parent = records.keyOf(object);
    RecordKeys.Key key =
        records.keys.find(parent, depth, previous, name.bytes(), start, name.length());
    name.truncate(start);
    key.remember(source, from, skipSpace(source, colon + 1, to));
    return key;
  }

  private int readString(RecordKeys.Key key, int start, int to) throws BadRecordException {
    int end = Tokens.endOfPlainText(source, start, to);
    if (end >= to || source[end] != '"') {
      return readEscapedString(key, start, to);
    }
    records.append(key, STRING, start, end);
    return end + 1;
  }

  private int readEscapedString(RecordKeys.Key key, int start, int to) throws BadRecordException {
    Unescaper unescaper = records.unescaper;
    int decodedFrom = unescaper.length();
    int end = unescaper.decode(source, start, to);
    if (end == NONE) {
      return NONE;
    }
    if (unescaper.halfCharacter() != 0) {
      throw BadRecordException.ofContent(
          ErrorCode.VALUE_REFUSED,
          "a string holds \\u"
              + Integer.toHexString(unescaper.halfCharacter())
              + ", which is only half of a character");
    }
    records.appendEscaped(key, start, end, decodedFrom);
    return end + 1;
  }

  private int readNumber(RecordKeys.Key key, int start, int to) {
    int end = Tokens.endOfDecimal(source, start, to);
    if (end == NONE) {
      return readNotFinite(key, start, to);
    }
    int form = NUMBER;
    if (end < to && (source[end] | 0x20) == 'e') {
      end = Tokens.endOfExponent(source, end, to);
      form |= MARKED;
    }
    records.append(key, form, start, end);
    return end;
  }

  private int readWord(RecordKeys.Key key, int start, int to) {
    int end = Tokens.endOfLiteral(source, start, to);
    if (end == NONE) {
      return readNotFinite(key, start, to);
    }
    records.append(key, source[start] == 'n' ? NULL : BOOLEAN, start, end);
    return end;
  }

  private int readNotFinite(RecordKeys.Key key, int start, int to) {
    int end = Tokens.endOfNotFinite(source, start, to);
    records.append(key, NUMBER | MARKED, start, end);
    return end;
  }
}
