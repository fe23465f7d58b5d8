package dev.waybill.files.format.fixed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.net.BulkInputStream;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.TextStream;
import dev.waybill.files.format.notation.ByteText;
import java.util.Arrays;

/**
 * Cuts each line of a text into fields, and gives them without their padding, between delimiters.
 */
final class FieldCutter extends BulkInputStream {
  private static final int LONGEST_LINE = 1 << 20;
  private static final int FIRST_BUFFER = 64 << 10;
  private static final long DELIMITERS = Bytes.pattern(FixedWidthFile.DELIMITER);
  private static final long QUOTES = Bytes.pattern('"');

  private final String file;
  private final TextStream text;
  private final int[] widths;
  private final byte[] comment;
  private final int skip;

  // The text that is read and not yet cut, and the line on which it starts.
  private byte[] in = new byte[FIRST_BUFFER + Bytes.SLACK];
  private int start;
  private int end;
  private long line = 1;
  private boolean drained;

  // The text that is cut and not yet handed out.
  private byte[] out = {};
  private int given;
  private int written;

  FieldCutter(String file, TextStream text, FileOptions options) {
    this.file = file;
    this.text = text;
    widths = options.widths().stream().mapToInt(Integer::intValue).toArray();
    comment = requireNonNullElse(options.comment(), "").getBytes(UTF_8);
    skip = requireNonNullElse(options.skip(), 0);
  }

  @Override
  public int read(byte[] buffer, int from, int length) {
    while (given == written) {
      if (drained && start == end) {
        return -1;
      }
      refill();
      cutLines();
    }
    int count = Math.min(length, written - given);
    System.arraycopy(out, given, buffer, from, count);
    given += count;
    return count;
  }

  private void refill() {
    int rest = end - start;
    if (rest >= LONGEST_LINE) {
      throw new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s is longer than %s; if the records have no line ends, add them, as fold -w does"
              .formatted(Place.line(file, line), Texts.size(LONGEST_LINE)));
    }
    byte[] next = 2 * rest > in.length ? new byte[2 * rest + Bytes.SLACK] : in;
    System.arraycopy(in, start, next, 0, rest);
    in = next;
    start = 0;
    end = text.fill(in, rest, in.length - Bytes.SLACK);
    drained = end < in.length - Bytes.SLACK;
  }

  private void cutLines() {
    given = written = 0;
    while (start < end) {
      int lineEnd = Bytes.lineEnd(in, start, end);
      // A CR at the end may be half of a line break.
      if (!drained && lineEnd >= end - 1) {
        return;
      }
      int most = written + 2 * (lineEnd - start) + 3 * widths.length + 1;
      if (most > out.length) {
        out = Arrays.copyOf(out, Math.max(most, 2 * out.length));
      }
      if (line <= skip || isComment(start, lineEnd)) {
        append(start, lineEnd);
      } else if (!isRule(lineEnd)) {
        cut(lineEnd);
      }
      out[written++] = '\n';
      start = Bytes.afterLineEnd(in, lineEnd, end);
      line++;
    }
  }

  private boolean isComment(int from, int to) {
    return comment.length > 0 && Bytes.startsWith(in, from, to, comment);
  }

  /** Whether the line is blank, or only dashes, as reports draw below their header. */
  private boolean isRule(int lineEnd) {
    int dashes = 0;
    for (int at = start; at < lineEnd; at++) {
      if (in[at] == '-' || in[at] == '=') {
        dashes++;
      } else if (in[at] != ' ') {
        return false;
      }
    }
    return dashes == 0 || dashes > 2 * widths.length;
  }

  private void cut(int lineEnd) {
    boolean ascii = true;
    for (int at = start; at < lineEnd; at++) {
      ascii &= in[at] >= 0;
    }
    if (!ascii) {
      TextStream.check(file, text.charset(), in, start, lineEnd, line);
    }
    int from = start;
    for (int field = 0; field < widths.length; field++) {
      int to =
          ascii ? Math.min(lineEnd, from + widths[field]) : after(from, widths[field], lineEnd);
      if (field > 0) {
        out[written++] = FixedWidthFile.DELIMITER;
      }
      appendField(from, to);
      from = to;
    }
    if (ByteText.trimStart(in, from, lineEnd) < lineEnd) {
      String rest = ByteText.excerpt(in, from, lineEnd).stripTrailing();
      throw new LoadException(
          ErrorCode.MALFORMED_INPUT,
          "%s goes on past its fields, with %s; correct --widths, or pass --skip if it is a title"
              .formatted(Place.line(file, line), Texts.quote(rest)));
    }
  }

  /** The index behind so many characters. */
  private int after(int from, int characters, int lineEnd) {
    int at = from;
    for (int left = characters; left > 0 && at < lineEnd; left--) {
      do {
        at++;
      } while (at < lineEnd && (in[at] & 0xC0) == 0x80);
    }
    return at;
  }

  private void appendField(int fieldStart, int fieldEnd) {
    int from = fieldStart;
    int to = fieldEnd;
    while (to > from && in[to - 1] == ' ') {
      to--;
    }
    while (from < to && in[from] == ' ') {
      from++;
    }
    if (Bytes.findEither(in, from, to, DELIMITERS, QUOTES) >= to && !isComment(from, to)) {
      append(from, to);
      return;
    }
    out[written++] = '"';
    for (int at = from; at < to; at++) {
      out[written++] = in[at];
      if (in[at] == '"') {
        out[written++] = '"';
      }
    }
    out[written++] = '"';
  }

  private void append(int from, int to) {
    System.arraycopy(in, from, out, written, to - from);
    written += to - from;
  }

  @Override
  public void close() {
    text.close();
  }
}
