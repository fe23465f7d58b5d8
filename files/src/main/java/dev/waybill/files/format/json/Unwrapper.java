package dev.waybill.files.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.api.net.BulkInputStream;
import dev.waybill.files.format.json.value.BadRecordException;
import dev.waybill.files.format.json.value.JsonPath;
import dev.waybill.files.format.json.value.JsonSpan;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reduces JSON documents to the records at a path, as arrays end to end. Records keep their text
 * and their lines, and what is around them takes no memory. Of that, only the brackets are checked.
 */
final class Unwrapper extends BulkInputStream {
  /** A step that stands for every member or item. At the end, it makes a record of each member. */
  static final String EACH = "*";

  /** The column for a member's key. An object's own members stand beside it. */
  static final String KEY = "_key";

  private static final int BUFFER_BYTES = 64 << 10;
  private static final int MOST_KEYS_SHOWN = 5;
  private static final int LONGEST_KEY = 64 << 10;

  /** In place of the number of steps that lead to a value. */
  private static final int OFF_PATH = -1;

  private enum Expected {
    VALUE,
    FIRST_ITEM,
    FIRST_KEY,
    KEY,
    COLON,
    /** The inside of an object that goes beside its key. */
    MEMBERS,
    SEPARATOR
  }

  /** An open object or array on the way to the records. */
  private static final class Container {
    final boolean isObject;
    final int steps;
    int items;

    /** Whether the path has gone on inside it. */
    boolean leadsOn;

    /** Its first keys with nested values, for a message. */
    final List<String> nestedKeys = new ArrayList<>();

    Container(boolean isObject, int steps) {
      this.isObject = isObject;
      this.steps = steps;
    }
  }

  private final String file;
  private final InputStream text;
  private final String pathText;
  private final JsonPath path;
  private final @Nullable Set<String> foreseen;
  private final Deque<Container> open = new ArrayDeque<>();
  private final byte[] in = new byte[BUFFER_BYTES];
  private final Utf8Builder out = new Utf8Builder(BUFFER_BYTES);
  private final Utf8Builder key = new Utf8Builder(64);
  private int position;
  private int limit;
  private int given;
  private long line = 1;
  private long titleLines;

  private Expected expected = Expected.VALUE;

  /** How many steps of the path lead to the next value. */
  private int steps;

  // The value that is being passed over, or copied if something is to follow it.
  private boolean passing;
  private @Nullable String ending;
  private int depth;
  private boolean inString;
  private boolean escaped;

  /**
   * @param foreseen as {@link Wrapping} has them
   */
  Unwrapper(
      String file, InputStream text, String path, @Nullable Set<String> foreseen, long titleLines) {
    this.foreseen = foreseen;
    this.file = file;
    this.text = text;
    this.pathText = path;
    this.path = JsonPath.parse(path);
    this.titleLines = titleLines;
  }

  @Override
  public int read(byte[] buffer, int from, int length) throws IOException {
    if (given == out.length()) {
      given = 0;
      out.cut(0);
      while (out.length() < BUFFER_BYTES / 2 && hasMore()) {
        advance();
      }
    }
    if (given == out.length()) {
      // The reader of the records tells better what is wrong with them.
      if ((passing || !open.isEmpty()) && (!passing || ending == null)) {
        throw JsonChunk.cutShort(Place.line(file, line));
      }
      return -1;
    }
    int count = Math.min(length, out.length() - given);
    System.arraycopy(out.bytes(), given, buffer, from, count);
    given += count;
    return count;
  }

  private boolean hasMore() throws IOException {
    if (position == limit) {
      position = 0;
      limit = text.readNBytes(in, 0, in.length);
    }
    return position < limit;
  }

  private void advance() throws IOException {
    byte next = in[position];
    if (passing) {
      pass();
    } else if (titleLines > 0 || next == ' ' || next == '\t' || next == '\n' || next == '\r') {
      position++;
      titleLines -= titleLines > 0 && next == '\n' ? 1 : 0;
      keepLineBreak(next);
    } else {
      switch (expected) {
        case VALUE -> startValue(next);
        case FIRST_ITEM -> {
          if (!closes(next)) {
            expectItem();
          }
        }
        case FIRST_KEY, KEY -> {
          if (expected == Expected.KEY || !closes(next)) {
            readKey();
          }
        }
        case COLON -> take(':', Expected.VALUE);
        case MEMBERS -> {
          out.append(next == '}' ? "" : ",");
          depth = 1;
          startPassing("]");
        }
        case SEPARATOR -> separate(next);
      }
    }
  }

  private void keepLineBreak(byte next) {
    if (next == '\n' || next == '\r') {
      out.put(next);
      line += next == '\n' ? 1 : 0;
    }
  }

  private void take(char wanted, Expected then) {
    if (in[position++] != wanted) {
      throw malformed("'" + wanted + "' is missing");
    }
    expected = then;
  }

  private void separate(byte next) {
    if (!closes(next)) {
      take(',', Expected.KEY);
      if (!open.element().isObject) {
        expectItem();
      }
    }
  }

  private boolean closes(byte next) {
    if (next != (open.element().isObject ? '}' : ']')) {
      return false;
    }
    if (!open.element().leadsOn && !isEach(open.element().steps)) {
      throw lacksRecords();
    }
    position++;
    open.pop();
    endValue();
    return true;
  }

  private void expectItem() {
    Container array = open.element();
    steps = stepsAfter(array, String.valueOf(array.items++));
    expected = Expected.VALUE;
  }

  private void readKey() throws IOException {
    take('"', Expected.COLON);
    key.cut(0);
    key.put('"');
    for (boolean ended = false, afterBackslash = false; !ended && hasMore(); ) {
      byte next = in[position++];
      ended = next == '"' && !afterBackslash;
      afterBackslash = next == '\\' && !afterBackslash;
      if (key.put(next).length() > LONGEST_KEY || next == '\n') {
        throw malformed("a key does not end");
      }
      if (ended) {
        steps = stepsAfter(open.element(), keyText());
      }
    }
  }

  private String keyText() {
    String quoted = new String(key.bytes(), 0, key.length(), UTF_8);
    if (quoted.indexOf('\\') < 0) {
      return quoted.substring(1, quoted.length() - 1);
    }
    try {
      return JsonSpan.parse(key.bytes(), 0, key.length()).text();
    } catch (BadRecordException e) {
      throw malformed("a key has a wrong escape");
    }
  }

  private int stepsAfter(Container container, String name) {
    if (isEach(container.steps)) {
      return container.steps + 1;
    }
    for (int end = container.steps + 1; end <= path.furthest(container.steps); end++) {
      if (path.key(container.steps, end).equals(name)) {
        return end;
      }
    }
    return OFF_PATH;
  }

  private boolean isEach(int step) {
    return path.steps().get(step).equals(EACH);
  }

  private void startValue(byte next) {
    boolean nested = next == '{' || next == '[';
    if (next == ',' || next == '}' || next == ']' || (open.isEmpty() && !nested)) {
      throw malformed(open.isEmpty() ? "text stands outside the document" : "a value is missing");
    }
    if (open.isEmpty()) {
      // A file that is a bare array needs no key to lead to it.
      boolean bare = next == '[' && !path.steps().get(0).matches("\\d+|\\*");
      steps = bare ? path.steps().size() : 0;
    }
    if (steps == OFF_PATH) {
      passOver(nested);
      return;
    }
    if (!open.isEmpty()) {
      open.element().leadsOn = true;
    }
    if (steps == path.steps().size()) {
      startRecords(next);
    } else if (nested) {
      position++;
      open.push(new Container(next == '{', steps));
      expected = next == '{' ? Expected.FIRST_KEY : Expected.FIRST_ITEM;
    } else if (next == 'n') {
      startPassing(null);
    } else {
      throw lacksRecords();
    }
  }

  /** A guess must not leave out what it did not see, if that may be records too. */
  private void passOver(boolean nested) {
    Container container = open.element();
    if (nested && container.isObject) {
      String name = keyText();
      if (foreseen != null && !foreseen.contains(name) && !Wrapping.isOfEnvelope(name)) {
        throw new LoadException(
            ErrorCode.MALFORMED_INPUT,
            "%s: %s stands beside the records, and would be left out; pass --records %s if that is right, or --records '.' to load each document as one row"
                .formatted(Place.line(file, line), Texts.quote(name), Texts.argument(pathText)));
      }
      if (container.nestedKeys.size() < MOST_KEYS_SHOWN) {
        container.nestedKeys.add(Texts.quote(name));
      }
    }
    startPassing(null);
  }

  private void startRecords(byte next) {
    if (!open.isEmpty() && open.element().isObject && isEach(steps - 1)) {
      out.append("[{\"" + KEY + "\":").append(key.bytes(), 0, key.length());
      if (next == '{') {
        position++;
        expected = Expected.MEMBERS;
      } else {
        out.append(next == 'n' ? "}]" : ",\"value\":");
        startPassing(next == 'n' ? null : "}]");
      }
    } else if (next == '{') {
      out.put('[');
      startPassing("]");
    } else if (next == '[' || next == 'n') {
      startPassing(next == '[' ? "" : null);
    } else {
      throw lacksRecords();
    }
  }

  private void startPassing(@Nullable String then) {
    passing = true;
    ending = then;
  }

  /** Goes on to the end of the value, or of the buffer. */
  private void pass() {
    int at = position;
    boolean ended = false;
    while (at < limit && !ended) {
      byte next = in[at++];
      if (next == '\n' || next == '\r') {
        if (depth == 0 && !inString) {
          ended = true;
          at--;
        } else if (ending == null) {
          keepLineBreak(next);
        } else {
          line += next == '\n' ? 1 : 0;
        }
      } else if (inString) {
        inString = escaped || next != '"';
        escaped = !escaped && next == '\\';
        ended = !inString && depth == 0;
      } else if (next == '"') {
        inString = true;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (depth > 0) {
        ended = (next == '}' || next == ']') && --depth == 0;
      } else if (next == ',' || next == '}' || next == ']') {
        ended = true;
        at--;
      }
    }
    if (ending != null) {
      out.append(in, position, at).append(ended ? ending : "");
    }
    position = at;
    if (ended) {
      passing = false;
      endValue();
    }
  }

  private void endValue() {
    expected = open.isEmpty() ? Expected.VALUE : Expected.SEPARATOR;
  }

  private LoadException lacksRecords() {
    List<String> others = open.element().nestedKeys;
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        "%s: the document has no records at %s%s; pass --records '.' to load it as one row, or name another path"
            .formatted(
                Place.line(file, line),
                Texts.quote(pathText),
                others.isEmpty() ? "" : ", but has " + String.join(", ", others)));
  }

  private LoadException malformed(String fault) {
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        Place.line(file, line) + ": not valid JSON: " + fault + "; correct it");
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
