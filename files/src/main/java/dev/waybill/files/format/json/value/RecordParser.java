package dev.waybill.files.format.json.value;

import static dev.waybill.files.format.json.value.JsonRecords.ARRAY;
import static dev.waybill.files.format.json.value.JsonRecords.BOOLEAN;
import static dev.waybill.files.format.json.value.JsonRecords.MARKED;
import static dev.waybill.files.format.json.value.JsonRecords.NULL;
import static dev.waybill.files.format.json.value.JsonRecords.NUMBER;
import static dev.waybill.files.format.json.value.JsonRecords.OBJECT;
import static dev.waybill.files.format.json.value.JsonRecords.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.api.ErrorCode;
import dev.waybill.files.format.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link JsonRecords} of the tokens that Jackson finds in a text. It only notes where values
 * are, and expects each key where it stood in the last record. Not thread-safe.
 */
public final class RecordParser {
  private final InPlaceParser parser;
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
    parser = new InPlaceParser(source);
    records = spare;
    records.reset(source, expectedBytes);
  }

  public JsonRecords records() {
    return records;
  }

  /** Adds each JSON value in a range of the source as a record or, if it throws, none of them. */
  public void add(int from, int to, long origin) throws BadRecordException {
    int sizeBefore = records.size();
    parser.moveTo(from, to);
    try {
      readRecords(from, to, origin);
    } catch (JsonProcessingException e) {
      records.keepFirst(sizeBefore);
      throw BadRecordException.ofSyntax(e);
    } catch (BadRecordException e) {
      records.keepFirst(sizeBefore);
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One loop with one call that reads, because recursion and more calls take long to compile. */
  private void readRecords(int from, int to, long origin) throws IOException, BadRecordException {
    RecordKeys.Key root = records.keys.root;
    int depth = 0;
    int container = JsonRecords.NONE;
    // The items of an array go by its key.
    RecordKeys.Key key = root;
    RecordKeys.Key previous = null;
    do {
      RecordKeys.Key likely = previous == null ? key.first : previous.next;
      // This reads any token, and is quick for the key that it is given.
      boolean met = parser.nextFieldName((likely == null ? root : likely).spelling());
      JsonToken token = parser.currentToken();
      if (token == JsonToken.FIELD_NAME) {
        key = met && likely != null ? likely : findKey(container, depth, previous);
        records.addMember(container, key);
        token = parser.nextToken();
      } else if (token == null) {
        return;
      } else if (depth == 0) {
        records.startRecord(from, to, origin);
      }
      if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
        int form = token == JsonToken.START_OBJECT ? OBJECT : ARRAY;
        container = records.open(key, form, container, depth++);
        previous = null;
        continue;
      }
      if (token == JsonToken.END_OBJECT || token == JsonToken.END_ARRAY) {
        key = records.keyOf(container);
        container = records.close(container);
        depth--;
      } else {
        addScalar(key, token);
      }
      previous = key;
    } while (depth > 0 || !parser.isAtEnd());
  }

  private RecordKeys.Key findKey(int object, int depth, RecordKeys.@Nullable Key previous)
      throws IOException, BadRecordException {
    String name = parser.currentName();
    for (int i = 0, point; i < name.length(); i += Character.charCount(point)) {
      point = name.codePointAt(i);
      if (Character.MIN_SURROGATE <= point && point <= Character.MAX_SURROGATE) {
        throw halfCharacter(point);
      }
    }
    byte[] bytes = name.getBytes(UTF_8);
    return records.keys.find(records.keyOf(object), depth, previous, bytes, 0, bytes.length);
  }

  private void addScalar(RecordKeys.Key key, JsonToken token)
      throws IOException, BadRecordException {
    int start = parser.start();
    if (token == JsonToken.VALUE_NUMBER_INT || token == JsonToken.VALUE_NUMBER_FLOAT) {
      int form = parser.hasLetter() ? NUMBER | MARKED : NUMBER;
      records.append(key, form, start, parser.endOfNumber());
    } else if (token != JsonToken.VALUE_STRING) {
      records.append(key, token == JsonToken.VALUE_NULL ? NULL : BOOLEAN, start, parser.end());
    } else if (parser.passPlainString()) {
      records.append(key, STRING, start + 1, parser.end() - 1);
    } else {
      addEscapedString(key, start + 1);
    }
  }

  private void addEscapedString(RecordKeys.Key key, int start)
      throws IOException, BadRecordException {
    int decodedFrom = records.decoded.length();
    char half = parser.decodeString(records.decoded);
    if (half != 0) {
      throw halfCharacter(half);
    }
    records.appendEscaped(key, start, parser.end() - 1, decodedFrom);
  }

  private static BadRecordException halfCharacter(int surrogate) {
    return BadRecordException.ofContent(
        ErrorCode.VALUE_REFUSED,
        "a string holds \\u"
            + Integer.toHexString(surrogate)
            + ", which is only half of a character");
  }
}
