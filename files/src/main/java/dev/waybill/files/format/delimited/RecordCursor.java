package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.Marks;
import dev.waybill.files.format.typing.Slices;

/**
 * A cursor over the records of some text: the one place that knows their grammar.
 *
 * <p>A record ends at an LF, CRLF or CR outside quotes. A quote is special only at the start of a
 * field, and then runs to the next one that is neither doubled nor escaped. Only spaces and tabs
 * may follow that before the field ends.
 */
final class RecordCursor {
  /** What is wrong with a record's quotes. */
  enum Fault {
    NONE,
    TEXT_AFTER_QUOTE,
    UNCLOSED_QUOTE
  }

  final byte[] bytes;

  // The current record: its text without the line end, and its first physical line.
  int start;
  int end;
  long line;
  int fieldCount;
  Fault fault = Fault.NONE;
  boolean isComment;

  /** Whether some delimiter in it is followed by the dialect's pad. */
  boolean hasPad;

  /** Whether some delimiter in it is followed, in place of that pad, by an unquoted value. */
  boolean lacksPad;

  boolean hasQuotedField;

  /** How many of its quotes are text, as they neither start a field nor stand in a quoted one. */
  int strayQuotes;

  // The value that was last selected.
  byte[] value;
  int valueFrom;
  int valueTo;

  private final int limit;
  private final byte[] delimiter;
  private final byte delimiterStart;
  private final byte[] comment;
  private final Marks marks;
  private final long quotePattern;
  private final long escapePattern;
  private final int quote;
  private final int escape;
  private final boolean padded;
  private final int mostFields;
  private int position;
  private long nextLine;
  private boolean sawEscape;
  private int quotedDelimiters;
  private byte[] unescaped = {};

  // The record's fields are the slices from the first on.
  private long[] slices;
  private int firstSlice;

  /** Fields past {@code mostFields} are counted, but cannot be selected. */
  RecordCursor(Dialect dialect, byte[] bytes, int from, int to, long firstLine, int mostFields) {
    this.bytes = bytes;
    value = bytes;
    position = from;
    limit = to;
    nextLine = firstLine;
    delimiter = dialect.delimiterBytes();
    comment = dialect.comment().getBytes(UTF_8);
    quote = dialect.quote();
    escape = dialect.escape();
    padded = dialect.padded();
    delimiterStart = delimiter[0];
    marks = new Marks(bytes, to, quote == Dialect.NONE ? '\n' : quote, delimiterStart);
    quotePattern = Bytes.pattern(quote == Dialect.NONE ? '\n' : quote);
    escapePattern = escape == Dialect.NONE ? quotePattern : Bytes.pattern(escape);
    this.mostFields = mostFields;
    slices = new long[mostFields];
  }

  /** Has {@link #next} leave the fields in an array of the caller's, from an index on. */
  void putFieldsInto(long[] array, int first) {
    if (slices != array) {
      slices = array;
    }
    firstSlice = first;
  }

  /** Where the next record starts. */
  int position() {
    return position;
  }

  long nextLine() {
    return nextLine;
  }

  /** Whether more text could not continue the current record, or its CR. */
  boolean isComplete() {
    return end < limit && (position < limit || bytes[limit - 1] == '\n');
  }

  /** Moves to the next record and finds its fields. */
  boolean next() {
    if (!begin(true)) {
      return false;
    }
    fieldCount = 0;
    quotedDelimiters = 0;
    strayQuotes = 0;
    hasQuotedField = false;
    finish(isComment ? Bytes.lineEnd(bytes, start, limit) : readFields());
    return true;
  }

  /** Returns where the last one ends. */
  private int readFields() {
    int at = start;
    while (true) {
      at = readField(delimiter.length == 1 && !padded ? readBareFields(at) : at);
      if (at == limit || bytes[at] != delimiterStart) {
        return at;
      }
      at += delimiter.length;
      if (padded) {
        at = skipPad(at);
      }
    }
  }

  /** Takes fields as long as each next mark is a delimiter. Returns where the next one starts. */
  private int readBareFields(int first) {
    if (first >= marks.end) {
      return first;
    }
    byte[] text = bytes;
    long[] fields = slices;
    int slice = firstSlice + fieldCount;
    int lastSlice = firstSlice + mostFields;
    int from = first;
    int block = marks.blockOf(first);
    long ahead = marks.from(first);
    while (true) {
      if (ahead != 0) {
        int at = block + Long.numberOfTrailingZeros(ahead);
        if (text[at] != delimiterStart || slice >= lastSlice) {
          break;
        }
        fields[slice++] = Slices.of(from, at);
        from = at + 1;
        ahead &= ahead - 1;
      } else {
        block += Bytes.BLOCK;
        if (block >= marks.end) {
          break;
        }
        ahead = marks.from(block);
      }
    }
    fieldCount = slice - firstSlice;
    return from;
  }

  /** Takes any field, and returns where it ends. */
  private int readField(int from) {
    boolean quoted = from < limit && bytes[from] == quote;
    int closing = quoted ? closingQuote(from + 1) : from - 1;
    int at = fieldEnd(closing + 1);
    if (fieldCount < mostFields) {
      slices[firstSlice + fieldCount] = quoted ? quoted(from + 1, closing) : Slices.of(from, at);
    }
    fieldCount++;
    hasQuotedField |= quoted;
    if (quoted && at > closing + 1) {
      requireSpaces(closing + 1, at);
    }
    return at;
  }

  private long quoted(int from, int to) {
    return Slices.of(from, to) | Slices.QUOTED | (sawEscape || from == to ? Slices.ENCODED : 0);
  }

  private void requireSpaces(int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] != ' ' && bytes[at] != '\t') {
        fault = Fault.TEXT_AFTER_QUOTE;
      }
    }
  }

  /** Moves to the next record as {@link #next} does, but sooner, as it finds no fields. */
  boolean skip() {
    if (delimiter.length > 1) {
      return next();
    }
    if (!begin(false)) {
      return false;
    }
    finish(isComment ? Bytes.lineEnd(bytes, start, limit) : skipFields());
    return true;
  }

  /**
   * Passes over some of the next records, as long as they have no quote and end with an LF. Each is
   * then one line, whatever else it holds. The current record stays what it was.
   *
   * @param before where to stop, once a record starts there or later
   * @return how many they were
   */
  int skipBareLines(int most, int before) {
    if (position >= marks.end) {
      return 0;
    }
    int count = 0;
    int next = position;
    int block = marks.blockOf(next);
    long ahead = marks.from(next);
    while (count < most && next < before) {
      if (ahead != 0) {
        int at = block + Long.numberOfTrailingZeros(ahead);
        if (bytes[at] == '\n') {
          next = at + 1;
          count++;
        } else if (bytes[at] == quote || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
          break;
        }
        ahead &= ahead - 1;
      } else {
        block += Bytes.BLOCK;
        if (block >= marks.end) {
          break;
        }
        ahead = marks.from(block);
      }
    }
    position = next;
    nextLine += count;
    return count;
  }

  /** Passes over records that another cursor has read, which take so many lines. */
  void jumpTo(int nextRecord, long lines) {
    position = nextRecord;
    nextLine += lines;
  }

  /** Ends the current record with its first line, so that the next one starts on its second. */
  void cutAtFirstLine() {
    marks.forget();
    nextLine = line;
    finish(Bytes.lineEnd(bytes, start, end));
  }

  private int skipFields() {
    for (int at = start; ; at++) {
      at = marks.next(at);
      if (at == limit || bytes[at] == '\n' || bytes[at] == '\r') {
        return at;
      }
      if (bytes[at] == quote && startsField(at)) {
        at = closingQuote(at + 1);
      }
    }
  }

  private boolean startsField(int at) {
    return at == start
        || bytes[at - 1] == delimiterStart
        || (padded && at - 2 >= start && bytes[at - 1] == ' ' && bytes[at - 2] == delimiterStart);
  }

  private boolean begin(boolean findsFields) {
    if (position >= limit) {
      return false;
    }
    marks.markDelimiters(findsFields);
    start = position;
    line = nextLine;
    fault = Fault.NONE;
    hasPad = false;
    lacksPad = false;
    isComment = comment.length > 0 && Bytes.startsWith(bytes, start, limit, comment);
    return true;
  }

  private void finish(int at) {
    end = at;
    position = Bytes.afterLineEnd(bytes, at, limit);
    nextLine++;
  }

  private int fieldEnd(int from) {
    for (int at = from; ; at++) {
      at = marks.next(at);
      if (at == limit || endsField(at)) {
        return at;
      }
      strayQuotes += bytes[at] == quote ? 1 : 0;
    }
  }

  private boolean endsField(int at) {
    byte b = bytes[at];
    return b == delimiterStart
        ? delimiter.length == 1 || Bytes.startsWith(bytes, at, limit, delimiter)
        : b == '\n' || b == '\r';
  }

  private int skipPad(int at) {
    if (at < limit && bytes[at] == ' ') {
      hasPad = true;
      return at + 1;
    }
    lacksPad |= at < limit && bytes[at] != quote && !endsField(at);
    return at;
  }

  private int closingQuote(int from) {
    sawEscape = false;
    int at = from;
    while (true) {
      at = escape == Dialect.NONE ? marks.next(at) : nextInQuotes(at);
      if (at == limit) {
        fault = Fault.UNCLOSED_QUOTE;
        return limit;
      }
      if (isEscape(at, limit)) {
        sawEscape = true;
        at += 2;
      } else if (bytes[at] == quote) {
        return at;
      } else if (bytes[at] == '\n' || bytes[at] == '\r') {
        at = Bytes.afterLineEnd(bytes, at, limit);
        nextLine++;
      } else {
        quotedDelimiters += bytes[at++] == delimiterStart ? 1 : 0;
      }
    }
  }

  /** The next line end, quote or escape. An escape has no mark. */
  private int nextInQuotes(int from) {
    int at = from;
    while (at < limit
        && bytes[at] != quote
        && bytes[at] != escape
        && bytes[at] != '\n'
        && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  /** Whether the byte at {@code at} only says that the next is meant as it stands. */
  private boolean isEscape(int at, int to) {
    return (bytes[at] == quote || bytes[at] == escape)
        && at + 1 < to
        && (bytes[at + 1] == quote || bytes[at + 1] == bytes[at]);
  }

  /** How many delimiters the record has at most, with those inside quotes. */
  int delimiters() {
    return escape != Dialect.NONE ? end - start : fieldCount - 1 + quotedDelimiters;
  }

  boolean spansLines() {
    return nextLine - line > 1;
  }

  /**
   * Whether a quote inside one field and a quote at the end of a later one may enclose a single
   * value, as in {@code table"Table, round"}. One that follows a digit is taken for inches.
   */
  boolean mayLackDelimiterBeforeQuote() {
    boolean open = false;
    for (int field = 0; strayQuotes > 1 && field < Math.min(fieldCount, mostFields); field++) {
      int from = Slices.from(slice(field));
      int to = Slices.to(slice(field));
      if (isQuoted(field) || from == to) {
        continue;
      }
      int quotes = 0;
      int last = from;
      for (int at = from; at < to; at++) {
        quotes += bytes[at] == quote ? 1 : 0;
        last = bytes[at] == quote ? at : last;
      }
      if (quotes % 2 == 1 && open && last == to - 1) {
        return true;
      }
      open |= quotes % 2 == 1 && last < to - 1 && !isInches(last);
    }
    return false;
  }

  private boolean isInches(int at) {
    return at > start && Character.isDigit(bytes[at - 1]) && !Character.isLetter(bytes[at + 1]);
  }

  /** Whether the record is one empty field in quotes, as some programs write a blank line. */
  boolean isEmptyQuotes() {
    return end - start == 2 && bytes[start] == quote && bytes[start + 1] == quote;
  }

  boolean isQuoted(int field) {
    return Slices.isQuoted(slice(field));
  }

  /** A field as {@link Slices} packs it. */
  long slice(int field) {
    return slices[firstSlice + field];
  }

  /** Points {@link #value} at a field of this record or an earlier one, until the next call. */
  void select(long slice) {
    valueFrom = Slices.from(slice);
    valueTo = Slices.to(slice);
    if (Slices.isEncoded(slice)) {
      unescape();
    } else if (value != bytes) {
      value = bytes;
    }
  }

  private void unescape() {
    if (unescaped.length < valueTo - valueFrom) {
      unescaped = new byte[valueTo - valueFrom + 256];
    }
    int length = 0;
    int at = valueFrom;
    while (at < valueTo) {
      int special = Bytes.findEither(bytes, at, valueTo, quotePattern, escapePattern);
      System.arraycopy(bytes, at, unescaped, length, special - at);
      length += special - at;
      at = special;
      if (at < valueTo) {
        at += isEscape(at, valueTo) ? 1 : 0;
        unescaped[length++] = bytes[at++];
      }
    }
    value = unescaped;
    valueFrom = 0;
    valueTo = length;
  }

  String text(int field) {
    select(slice(field));
    return new String(value, valueFrom, valueTo - valueFrom, UTF_8);
  }

  /** Whether a field holds nothing but spaces. */
  boolean isBlank(int field) {
    long slice = slice(field);
    for (int at = Slices.from(slice); at < Slices.to(slice); at++) {
      if (!isSpace(bytes[at])) {
        return false;
      }
    }
    return true;
  }

  /** Whether the record holds nothing but delimiters and spaces. */
  boolean isBare() {
    for (int at = start; at < end; at++) {
      if (bytes[at] == delimiterStart && Bytes.startsWith(bytes, at, end, delimiter)) {
        at += delimiter.length - 1;
      } else if (!isSpace(bytes[at])) {
        return false;
      }
    }
    return true;
  }

  /** Counts the end-of-file mark of DOS among the spaces. */
  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t' || b == 0x1A;
  }

  String rawText() {
    return new String(bytes, start, end - start, UTF_8);
  }
}
