package dev.waybill.files.format.json;

import static dev.waybill.files.format.json.Brackets.NOT_YET;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.files.format.Bytes;

/**
 * Finds where records start and end, without parsing them. It is given one buffer after another,
 * each starting with what it left of the last.
 */
final class RecordFinder {
  /** What may come next between the records of an array. */
  private enum Expected {
    OPENING,
    FIRST_ITEM,
    ITEM,
    SEPARATOR
  }

  private final String file;
  private final JsonLayout layout;
  private final Brackets brackets = new Brackets();
  private byte[] bytes = new byte[0];
  private int position;
  private int limit;
  private boolean last;
  private long line;
  private Expected expected = Expected.OPENING;

  /** Arrays of objects may be pages of one table. Other arrays in a row may be its records. */
  private boolean onlyObjects = true;

  RecordFinder(String file, JsonLayout layout, long firstLine) {
    this.file = file;
    this.layout = layout;
    this.line = firstLine;
  }

  /**
   * Goes on in another buffer.
   *
   * @param isLast whether the file ends at {@code to}
   */
  void resume(byte[] buffer, int to, boolean isLast) {
    bytes = buffer;
    position = 0;
    last = isLast;
    // A carriage return may be half of a line break.
    limit = !isLast && to > 0 && buffer[to - 1] == '\r' ? to - 1 : to;
  }

  /** Where the text starts that is in no chunk yet. */
  int position() {
    return position;
  }

  /** The line of {@link #position}. */
  long line() {
    return line;
  }

  /** Adds records and blank lines until the chunk has either size, or the buffer no whole one. */
  void fill(JsonChunk chunk, int mostRecords, int mostBytes) {
    boolean more = true;
    while (more && chunk.size() < mostRecords && chunk.textBytes() < mostBytes) {
      more = layout == JsonLayout.LINES ? findLine(chunk) : findValue(chunk);
    }
  }

  private boolean findLine(JsonChunk chunk) {
    int end = Bytes.lineEnd(bytes, position, limit);
    if (position == limit || (end == limit && !last)) {
      return false;
    }
    int start = afterByteOrderMark(position);
    int first = start;
    while (first < end && (bytes[first] == ' ' || bytes[first] == '\t')) {
      first++;
    }
    if (first == end) {
      chunk.addBlankLine();
    } else {
      chunk.add(start, end, line);
      if (end == limit) {
        chunk.endAbruptly();
      }
    }
    position = end == limit ? end : endsLine(end) ? end + 1 : end + 2;
    line++;
    return true;
  }

  /** Files that were joined end to end have a mark where each began. */
  private int afterByteOrderMark(int at) {
    boolean marked =
        at + 2 < limit
            && bytes[at] == (byte) 0xEF
            && bytes[at + 1] == (byte) 0xBB
            && bytes[at + 2] == (byte) 0xBF;
    return marked ? at + 3 : at;
  }

  private boolean endsLine(int at) {
    return Brackets.endsLine(bytes, at, limit);
  }

  private boolean findValue(JsonChunk chunk) {
    if (!skipToValue(chunk)) {
      return false;
    }
    int end = brackets.endOfValue(bytes, position, limit);
    if (end == NOT_YET && !last) {
      return false;
    }
    onlyObjects &= bytes[position] == '{';
    chunk.add(position, end == NOT_YET ? limit : end, line);
    if (end == NOT_YET) {
      chunk.endAbruptly();
    }
    position = end == NOT_YET ? limit : end;
    line += brackets.lineBreaks();
    expected = Expected.SEPARATOR;
    return true;
  }

  /** Passes spaces and an array's punctuation. Faults wait for those of earlier records. */
  private boolean skipToValue(JsonChunk chunk) {
    for (; (position = afterByteOrderMark(position)) < limit; position++) {
      byte next = bytes[position];
      if (next == ' ' || next == '\t' || next == '\n' || next == '\r') {
        line += endsLine(position) ? 1 : 0;
      } else if (layout == JsonLayout.SEQUENCE) {
        return true;
      } else if (expected == Expected.OPENING && next == '[' && onlyObjects) {
        expected = Expected.FIRST_ITEM;
      } else if (expected == Expected.SEPARATOR && next == ',') {
        expected = Expected.ITEM;
      } else if (next == ']'
          && (expected == Expected.SEPARATOR || expected == Expected.FIRST_ITEM)) {
        expected = Expected.OPENING;
      } else if (next != ','
          && next != ']'
          && (expected == Expected.ITEM || expected == Expected.FIRST_ITEM)) {
        return true;
      } else if (chunk.isEmpty() && (last || next >= 0 || position + 2 < limit)) {
        throw misplaced();
      } else {
        return false;
      }
    }
    if (last && layout == JsonLayout.ARRAY && expected != Expected.OPENING && chunk.isEmpty()) {
      throw JsonChunk.cutShort(Place.line(file, line));
    }
    return false;
  }

  private LoadException misplaced() {
    String fault =
        switch (expected) {
          case OPENING -> "text follows the end of the array";
          case FIRST_ITEM, ITEM -> "a comma has no record on one side";
          case SEPARATOR -> "a comma is missing between two records";
        };
    return new LoadException(
        ErrorCode.MALFORMED_INPUT,
        Place.line(file, line) + ": not valid JSON: " + fault + "; correct it");
  }
}
