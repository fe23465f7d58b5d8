package dev.waybill.files.format.json.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.waybill.api.batch.JsonSyntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.function.IntToLongFunction;

/** Parses JSON text into {@link JsonRecords}. Not thread-safe. */
public final class RecordParser {
  /** Python and others write NaN and Infinity. */
  public static final JsonFactory JSON =
      JsonSyntax.factory().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private final byte[] source;
  private final JsonRecords records;
  private final RecordKeys keys;

  /**
   * Starts with no records.
   *
   * @param source valid UTF-8, which must not change
   * @param expectedBytes about how much of it will be added
   */
  public RecordParser(byte[] source, int expectedBytes) {
    this.source = source;
    records = new JsonRecords(source, expectedBytes);
    keys = records.keys;
  }

  public JsonRecords records() {
    return records;
  }

  /** Adds each JSON value in a range of the source as a record or, if it throws, none of them. */
  public void add(int from, int to, long origin) throws BadRecordException {
    int sizeBefore = records.size();
    boolean complete = false;
    try (JsonParser parser = JSON.createParser(source, from, to - from)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        records.startRecord(from, to, origin);
        read(parser, token, keys.root, from, to, 0);
      }
      complete = true;
    } catch (JsonProcessingException e) {
      throw BadRecordException.ofSyntax(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!complete) {
        records.keepFirst(sizeBefore);
      }
    }
  }

  /**
   * Adds consecutive lines with one parser, which is much faster than with one each.
   *
   * @param bounds where each line starts and ends
   * @return false, leaving this of no use, unless each line holds exactly one sound value
   */
  public boolean addLines(int count, int[] bounds, IntToLongFunction originOfLine) {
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
        records.startRecord(bounds[2 * line], bounds[2 * line + 1], originOfLine.applyAsLong(line));
        read(parser, token, keys.root, start, end, 0);
        if (start + parser.currentTokenLocation().getByteOffset() >= bounds[2 * line + 1]) {
          return false;
        }
      }
      return parser.nextToken() == null;
    } catch (IOException | BadRecordException e) {
      return false;
    }
  }

  private void read(
      JsonParser parser, JsonToken token, RecordKeys.Key key, int from, int to, int depth)
      throws IOException, BadRecordException {
    ValueKind kind = kindOf(token);
    if (kind.isNested()) {
      JsonRecords.requireShallow(depth);
      int value = records.append(key, kind, 0, 0);
      if (kind == ValueKind.OBJECT) {
        readMembers(parser, key, from, to, depth + 1);
      } else {
        for (JsonToken item = parser.nextToken();
            item != JsonToken.END_ARRAY;
            item = parser.nextToken()) {
          read(parser, item, key, from, to, depth + 1);
        }
      }
      records.end(value);
      return;
    }
    int start = from + (int) parser.currentTokenLocation().getByteOffset();
    if (kind == ValueKind.STRING) {
      readString(parser, key, start + 1, to);
    } else {
      records.append(key, kind, start, start + parser.getTextLength());
    }
  }

  private static ValueKind kindOf(JsonToken token) {
    return switch (token) {
      case VALUE_STRING -> ValueKind.STRING;
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> ValueKind.NUMBER;
      case VALUE_TRUE, VALUE_FALSE -> ValueKind.BOOLEAN;
      case START_OBJECT -> ValueKind.OBJECT;
      case START_ARRAY -> ValueKind.ARRAY;
      case VALUE_NULL -> ValueKind.NULL;
      default -> throw new IllegalStateException(token + " starts no value");
    };
  }

  private void readMembers(JsonParser parser, RecordKeys.Key parent, int from, int to, int depth)
      throws IOException, BadRecordException {
    RecordKeys.Key previous = null;
    while (true) {
      RecordKeys.Key key = previous == null ? parent.first : previous.next;
      if (key == null) {
        parser.nextToken();
      }
      if (key == null || !parser.nextFieldName(key.name)) {
        if (parser.currentToken() == JsonToken.END_OBJECT) {
          return;
        }
        key = keys.key(parser.currentName());
        parent.follow(previous, key);
      }
      read(parser, parser.nextToken(), key, from, to, depth);
      previous = key;
    }
  }

  /** Only a string with escapes is decoded. The parser checks the others as it passes them. */
  private void readString(JsonParser parser, RecordKeys.Key key, int start, int limit)
      throws IOException, BadRecordException {
    boolean escaped = false;
    int end = start;
    for (; end < limit && source[end] != '"'; end++) {
      if (source[end] == '\\') {
        escaped = true;
        end++;
      }
    }
    int value = records.append(key, ValueKind.STRING, start, end);
    if (escaped) {
      CharBuffer text =
          CharBuffer.wrap(
              parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
      records.setUnescaped(value, keys.encode(text));
    }
  }
}
