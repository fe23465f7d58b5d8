package dev.waybill.files.format.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.api.batch.JsonSyntax;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.json.plan.InferredProfile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys and arrays of a file that is one JSON object, as far as its first megabytes show them.
 */
final class Outline {
  /** An object that is longer than this is not followed to its end. */
  private static final long MOST_BYTES = 16 << 20;

  private static final int DEEPEST = 3;
  private static final int MOST_KEYS = InferredProfile.MOST_MEMBERS + 1;
  private static final JsonFactory JSON = JsonSyntax.factory().build();

  /**
   * An array, or a null that may stand for one, reached through objects alone.
   *
   * @param first the kind of its first item; {@code END_ARRAY} if it has none, and {@code
   *     NOT_AVAILABLE} for a null
   * @param keys those of that item
   */
  record Array(List<String> path, JsonToken first, Set<String> keys) {
    String name() {
      return path.get(path.size() - 1);
    }

    boolean isEmpty() {
      return first == JsonToken.END_ARRAY || first == JsonToken.NOT_AVAILABLE;
    }

    boolean holdsObjects() {
      return first == JsonToken.START_OBJECT;
    }
  }

  /** Of the outermost object. */
  final List<String> keys = new ArrayList<>();

  /** Those of the objects inside it too. */
  final Set<String> allKeys = new HashSet<>();

  final List<Array> arrays = new ArrayList<>();

  /** The first key inside each of its members; null for one that is no object, or has none. */
  final Set<@Nullable String> innerKeys = new HashSet<>();

  /** Whether it was followed to its end. */
  boolean isWhole;

  private final JsonParser parser;

  private Outline(JsonParser parser) {
    this.parser = parser;
  }

  /** Null if the file is anything else, such as an array or several objects. */
  static @Nullable Outline of(InputFile file, FileOptions options) {
    try (TextStream text = TextStream.open(file, options.encoding(), consumed -> {})) {
      InputStream in = new BufferedInputStream(text.stream());
      for (int skip = requireNonNullElse(options.skip(), 0), next = 0; skip > 0 && next >= 0; ) {
        skip -= (next = in.read()) == '\n' ? 1 : 0;
      }
      try (JsonParser parser =
          JSON.createParser(
              BoundedInputStream.builder().setInputStream(in).setMaxCount(MOST_BYTES).get())) {
        return parser.nextToken() == JsonToken.START_OBJECT ? new Outline(parser).read() : null;
      }
    } catch (IOException e) {
      // The reading will meet this fault again, and name its place.
      return null;
    }
  }

  private @Nullable Outline read() throws IOException {
    try {
      readObject(List.of());
    } catch (JsonProcessingException e) {
      // One broken line of JSON Lines must not make a document of them.
      boolean ranOut = parser.currentLocation().getByteOffset() >= MOST_BYTES - 1;
      return ranOut || (parser.currentLocation().getLineNr() > 2 && !arrays.isEmpty())
          ? this
          : null;
    }
    isWhole = true;
    return parser.nextToken() == null ? this : null;
  }

  /** Returns its first key. */
  private @Nullable String readObject(List<String> path) throws IOException {
    String first = null;
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      first = first == null ? key : first;
      JsonToken token = parser.nextToken();
      if (keys.size() == MOST_KEYS || (arrays.size() >= MOST_KEYS && !path.isEmpty())) {
        parser.skipChildren();
        continue;
      }
      if (path.isEmpty()) {
        keys.add(key);
      }
      List<String> inner = Stream.concat(path.stream(), Stream.of(key)).toList();
      if (allKeys.size() < MOST_KEYS) {
        allKeys.add(key);
      }
      String innerKey = null;
      if (token == JsonToken.START_ARRAY) {
        readArray(inner);
      } else if (token == JsonToken.VALUE_NULL) {
        arrays.add(new Array(inner, JsonToken.NOT_AVAILABLE, Set.of()));
      } else if (token == JsonToken.START_OBJECT && inner.size() < DEEPEST) {
        innerKey = readObject(inner);
      } else {
        parser.skipChildren();
      }
      if (path.isEmpty()) {
        innerKeys.add(innerKey);
      }
    }
    return first;
  }

  private void readArray(List<String> path) throws IOException {
    JsonToken token = parser.nextToken();
    Array array = new Array(path, token, new HashSet<>());
    arrays.add(array);
    if (array.holdsObjects()) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        array.keys().add(UniqueNames.fold(key));
        parser.nextToken();
        parser.skipChildren();
      }
      token = parser.nextToken();
    }
    for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
      parser.skipChildren();
    }
  }
}
