package dev.waybill.files.format.json.value;

import static dev.waybill.files.format.json.value.InPlaceParser.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON value as a part of its text, for finding records inside a reply without changing their
 * spelling. What it holds is parsed when first asked for. Not thread-safe.
 */
public final class JsonSpan {
  /** An object was asked for its members, and has two of one name. */
  public static final class RepeatedKeyException extends RuntimeException {
    private RepeatedKeyException(Throwable cause) {
      super(cause);
    }
  }

  private final byte[] source;
  private final JsonToken token;
  private final int from;
  private int to;
  private Map<String, JsonSpan> members = Map.of();
  private List<JsonSpan> items = List.of();
  private boolean opened;

  private JsonSpan(byte[] source, JsonToken token, int from) {
    this.source = source;
    this.token = token;
    this.from = from;
  }

  /** The one value in a part of valid UTF-8. */
  public static JsonSpan parse(byte[] source, int from, int to) throws BadRecordException {
    try (JsonParser parser = JSON.createParser(source, from, to - from)) {
      if (parser.nextToken() == null) {
        throw new JsonParseException(parser, "It is empty");
      }
      JsonSpan whole = read(parser, source, from, true);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More follows its first value");
      }
      return whole;
    } catch (JsonProcessingException e) {
      throw BadRecordException.ofSyntax(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Passes the value at which the parser stands. Its offsets count from {@code base}. */
  private static JsonSpan read(JsonParser parser, byte[] source, int base, boolean open)
      throws IOException {
    JsonToken token = parser.currentToken();
    JsonSpan span = new JsonSpan(source, token, base + tokenOffset(parser));
    if (token.isStructStart()) {
      if (open) {
        span.readInside(parser, base);
      } else {
        parser.skipChildren();
      }
      span.to = base + tokenOffset(parser) + 1;
    } else if (token == JsonToken.VALUE_STRING) {
      parser.finishToken();
      span.to = base + (int) parser.currentLocation().getByteOffset();
    } else {
      span.to = span.from + parser.getTextLength();
    }
    return span;
  }

  private static int tokenOffset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getByteOffset();
  }

  private void readInside(JsonParser parser, int base) throws IOException {
    opened = true;
    if (isArray()) {
      items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser, source, base, false));
      }
      return;
    }
    members = new LinkedHashMap<>();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      if (members.put(key, read(parser, source, base, false)) != null) {
        throw new JsonParseException(parser, "A key stands twice in one object");
      }
    }
  }

  private void open() {
    if (!opened && token.isStructStart()) {
      try (JsonParser parser = JSON.createParser(source, from, to - from)) {
        parser.nextToken();
        readInside(parser, from);
      } catch (IOException e) {
        // The syntax was checked.
        opened = false;
        throw new RepeatedKeyException(e);
      }
    }
  }

  public boolean isArray() {
    return token == JsonToken.START_ARRAY;
  }

  public boolean isObject() {
    return token == JsonToken.START_OBJECT;
  }

  public boolean isNull() {
    return token == JsonToken.VALUE_NULL;
  }

  public boolean isString() {
    return token == JsonToken.VALUE_STRING;
  }

  /**
   * An object's members; none for any other value.
   *
   * @throws RepeatedKeyException if two have one name
   */
  public Map<String, JsonSpan> members() {
    if (isObject()) {
      open();
    }
    return members;
  }

  /** An array's items; none for any other value. */
  public List<JsonSpan> items() {
    if (isArray()) {
      open();
    }
    return items;
  }

  /** A string's content, or any other value as it is spelled. */
  public String text() {
    if (!isString()) {
      return new String(source, from, to - from, UTF_8);
    }
    try (JsonParser parser = JSON.createParser(source, from, to - from)) {
      return parser.nextTextValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The value as it is spelled, over the source's array. */
  public ByteBuffer bytes() {
    return ByteBuffer.wrap(source, from, to - from);
  }
}
