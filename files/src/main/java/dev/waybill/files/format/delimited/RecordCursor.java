package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.files.format.Bytes;

/**
 * A cursor over the records of some text: the one place that knows their grammar.
 *
 * <p>A record ends at an LF, CRLF or CR outside quotes. A quote is special only at the start of a
 * field, and then runs to the next one that is neither doubled nor escaped. Only spaces may follow
 * that before the field ends.
 */
final class RecordCursor {
  /** What is wrong with a record's quotes. */
  enum Fault {
    NONE,
    TEXT_AFTER_QUOTE,
    UNCLOSED_QUOTE
  }

  private static final byte BARE = 0;
  private static final byte QUOTED = 1;
  private static final byte ESCAPED = 2;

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

  // The value that was last selected.
  byte[] value;
  int valueFrom;
  int valueTo;

  private final int limit;
  private final byte[] delimiter;
  private final byte delimiterStart;
  private final byte[] comment;
  private final long delimiterPattern;
  private final long quotePattern;
  private final int quote;
  private final int escape;
  private final boolean padded;
  private final int[] bounds;
  private final byte[] forms;
  private int position;
  private long nextLine;
  private int block = -Bytes.BLOCK;
  private long marks;
  private boolean sawEscape;
  private byte[] unescaped = {};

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
    delimiterPattern = Bytes.pattern(delimiterStart);
    quotePattern = Bytes.pattern(quote == Dialect.NONE ? '\n' : quote);
    bounds = new int[2 * mostFields];
    forms = new byte[mostFields];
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
    if (!begin()) {
      return false;
    }
    int at = start;
    int count = 0;
    while (!isComment) {
      int from = at;
      int to;
      byte form = BARE;
      if (at < limit && bytes[at] == quote) {
        from++;
        to = closingQuote(from);
        form = sawEscape ? ESCAPED : QUOTED;
        at = afterQuoted(to);
      } else {
        at = fieldEnd(at);
        to = at;
      }
      if (count < forms.length) {
        bounds[2 * count] = from;
        bounds[2 * count + 1] = to;
        forms[count] = form;
      }
      count++;
      if (at == limit || bytes[at] != delimiterStart) {
        break;
      }
      at += delimiter.length;
      if (padded) {
        at = skipPad(at);
      }
    }
    fieldCount = count;
    finish(isComment ? Bytes.lineEnd(bytes, at, limit) : at);
    return true;
  }

  /** Moves to the next record as {@link #next} does, but sooner, as it finds no fields. */
  boolean skip() {
    if (delimiter.length > 1) {
      return next();
    }
    if (!begin()) {
      return false;
    }
    int at =
        isComment
            ? Bytes.lineEnd(bytes, start, limit)
            : Bytes.find(bytes, start, limit, quotePattern);
    while (at < limit && bytes[at] == quote) {
      int last = startsField(at) ? closingQuote(at + 1) : at;
      at = Bytes.find(bytes, last + 1, limit, quotePattern);
    }
    finish(at);
    return true;
  }

  private boolean startsField(int at) {
    return at == start
        || bytes[at - 1] == delimiterStart
        || (padded && at - 2 >= start && bytes[at - 1] == ' ' && bytes[at - 2] == delimiterStart);
  }

  private boolean begin() {
    if (position >= limit) {
      return false;
    }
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
    int at = nextMark(from);
    while (at < limit && !endsField(at)) {
      at = nextMark(at + 1);
    }
    return Math.min(at, limit);
  }

  /** Never asked about an earlier block than the last. */
  private int nextMark(int from) {
    int at = from;
    long ahead = at - block < Bytes.BLOCK ? marks >>> (at - block) : 0;
    while (ahead == 0) {
      at = Math.max(at, block + Bytes.BLOCK);
      if (at >= limit) {
        return limit;
      }
      block = at;
      ahead = marks = Bytes.marks(bytes, at, delimiterPattern);
    }
    return at + Long.numberOfTrailingZeros(ahead);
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
    int at = nextInQuotes(from);
    while (at < limit) {
      if (isEscape(at, limit)) {
        sawEscape = true;
        at += 2;
      } else if (bytes[at] == quote) {
        return at;
      } else if (bytes[at] == escape) {
        at++;
      } else {
        at = Bytes.afterLineEnd(bytes, at, limit);
        nextLine++;
      }
      at = nextInQuotes(at);
    }
    fault = Fault.UNCLOSED_QUOTE;
    return limit;
  }

  private int nextInQuotes(int from) {
    if (escape == Dialect.NONE) {
      return Bytes.find(bytes, from, limit, quotePattern);
    }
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

  private int afterQuoted(int closing) {
    int after = Math.min(limit, closing + 1);
    int at = fieldEnd(after);
    for (int i = after; i < at; i++) {
      if (bytes[i] != ' ') {
        fault = Fault.TEXT_AFTER_QUOTE;
      }
    }
    return at;
  }

  boolean spansLines() {
    return nextLine - line > 1;
  }

  boolean isQuoted(int field) {
    return forms[field] != BARE;
  }

  /** Points {@link #value} at a field's value, until the next call. */
  void select(int field) {
    valueFrom = bounds[2 * field];
    valueTo = bounds[2 * field + 1];
    if (forms[field] == ESCAPED) {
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
    for (int at = valueFrom; at < valueTo; at++) {
      at += isEscape(at, valueTo) ? 1 : 0;
      unescaped[length++] = bytes[at];
    }
    value = unescaped;
    valueFrom = 0;
    valueTo = length;
  }

  String text(int field) {
    select(field);
    return new String(value, valueFrom, valueTo - valueFrom, UTF_8);
  }

  /** Whether a field holds nothing but spaces. */
  boolean isBlank(int field) {
    for (int at = bounds[2 * field]; at < bounds[2 * field + 1]; at++) {
      if (!isSpace(bytes[at])) {
        return false;
      }
    }
    return true;
  }

  /** Whether the record holds nothing but delimiters and spaces. */
  boolean isBare() {
    for (int at = start; at < end; at++) {
      if (Bytes.startsWith(bytes, at, end, delimiter)) {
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
