package dev.waybill.postgresql.decode;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.batch.RowEncoding;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns lines of the server's CSV into {@link RowEncoding#CSV}. It reads no value, and only mends
 * the few {@linkplain CsvField differences} between the two. One thread at a time.
 */
public final class ServerCsv {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;

  /** No mended field is longer than the server's by more than this. */
  private static final int MOST_ADDED = 4;

  private static final int UNUSUAL = -1;

  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);
  private static final byte[] QUOTE = "\"".getBytes(US_ASCII);
  private static final byte[] NO_FRACTION = ".0".getBytes(US_ASCII);
  private static final byte[] NAN = "nan".getBytes(US_ASCII);
  private static final byte[] INF = "inf".getBytes(US_ASCII);
  private static final byte[] MINUS_INF = "-inf".getBytes(US_ASCII);

  /** The fields up to the last that may differ. */
  private final CsvField[] fields;

  private final CopyRows mended = new CopyRows();

  public ServerCsv(List<CsvField> all) {
    int count = all.size();
    while (count > 0 && all.get(count - 1) == CsvField.SAME) {
      count--;
    }
    fields = all.subList(0, count).toArray(CsvField[]::new);
  }

  /**
   * The mended lines, which hold until the next call; null if one has a value that only the
   * ordinary route can spell or refuse.
   */
  public @Nullable CopyRows mend(CopyRows lines) {
    mended.clear();
    for (int line = 0; line < lines.count(); line++) {
      int from = lines.start(line);
      int to = lines.start(line + 1);
      int start = mended.add(to - from + MOST_ADDED * fields.length);
      int end = mend(lines.bytes(), from, to, mended.bytes(), start);
      if (end == UNUSUAL) {
        return null;
      }
      mended.endLastRow(end);
    }
    return mended;
  }

  /** Copies one line, and returns where the copy ends. */
  private int mend(byte[] in, int from, int to, byte[] out, int outFrom) {
    int copied = from;
    int next = outFrom;
    int start = from;
    int marked = from;
    long marks = marks(in, marked);
    for (CsvField field : fields) {
      while (marks == 0 && marked + Long.SIZE < to) {
        marked += Long.SIZE;
        marks = marks(in, marked);
      }
      int end = Math.min(to - 1, marked + Long.numberOfTrailingZeros(marks));
      marks &= marks - 1;
      boolean lacksQuotes = in[end] == '#';
      if (lacksQuotes || in[end] == '"') {
        end = lacksQuotes ? find(in, end, to - 1, ',') : afterQuotes(in, start, to);
        marked = end + 1;
        marks = marks(in, marked);
      }
      if (lacksQuotes || (end > start && differs(field, in, start, end))) {
        System.arraycopy(in, copied, out, next, start - copied);
        next = respell(field, in, start, end, out, next + start - copied);
        if (next == UNUSUAL) {
          return UNUSUAL;
        }
        copied = end;
      }
      start = end + 1;
    }
    System.arraycopy(in, copied, out, next, to - copied);
    return next + to - copied;
  }

  private static boolean differs(CsvField field, byte[] in, int start, int end) {
    if (field == CsvField.SAME || field == CsvField.TEXT) {
      return false;
    } else if (field == CsvField.DATED) {
      // It ends in BC, or its year has more than four digits. The infinities are spelled alike.
      return in[end - 1] == 'C' || (in[start + 4] != '-' && in[end - 1] != 'y');
    } else if (field == CsvField.DECIMAL) {
      return in[start] == 'N';
    }
    return field == CsvField.BOOLEAN
        || find(in, start, end, '.') == end
        || hasExponent(in, start, end, '+');
  }

  /** An exponent has a sign, and two or three digits. */
  private static boolean hasExponent(byte[] in, int start, int end, char sign) {
    return end - start > 4 && (in[end - 3] == sign || in[end - 4] == sign);
  }

  /** Writes a field that differs, and returns where it ends. */
  private static int respell(CsvField field, byte[] in, int start, int end, byte[] out, int at) {
    if (field == CsvField.BOOLEAN) {
      return put(in[start] == 't' ? TRUE : FALSE, out, at);
    }
    if (field == CsvField.TEXT) {
      out[at] = '"';
      System.arraycopy(in, start, out, at + 1, end - start);
      return put(QUOTE, out, at + 1 + end - start);
    }
    // The server's large doubles have an exponent sooner than ours, and some have other digits.
    if (field != CsvField.DOUBLE || hasExponent(in, start, end, '+')) {
      return UNUSUAL;
    }
    if (in[end - 1] > '9') {
      return put(in[start] == 'N' ? NAN : in[start] == 'I' ? INF : MINUS_INF, out, at);
    }
    System.arraycopy(in, start, out, at, end - start);
    return hasExponent(in, start, end, '-')
        ? at + end - start
        : put(NO_FRACTION, out, at + end - start);
  }

  private static int put(byte[] text, byte[] out, int at) {
    System.arraycopy(text, 0, out, at, text.length);
    return at + text.length;
  }

  private static int afterQuotes(byte[] in, int start, int to) {
    int at = start;
    do {
      at = find(in, at + 1, to, '"') + 1;
    } while (at < to && in[at] == '"');
    return at;
  }

  /** A bit for each of 64 bytes that is a comma, a quote or a number sign. */
  private static long marks(byte[] in, int from) {
    long marks = 0;
    for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
      long word = (long) WORDS.get(in, from + i);
      // The quote and the number sign differ only in their lowest bit.
      long found = matches(word, ',') | matches(word | ONES, '#');
      marks |= ((found * 0x0002_0408_1020_4081L) >>> 56) << i;
    }
    return marks;
  }

  /** The first place of a character, or else {@code to}. */
  private static int find(byte[] in, int from, int to, char wanted) {
    int at = from;
    long found;
    do {
      found = matches((long) WORDS.get(in, at), wanted);
      at += Long.BYTES;
    } while (found == 0 && at < to);
    return Math.min(to, at - Long.BYTES + (Long.numberOfTrailingZeros(found) >>> 3));
  }

  /** The highest bit of each of a word's bytes that is this character. */
  private static long matches(long word, char wanted) {
    long low = 0x7F * ONES;
    long difference = word ^ (wanted * ONES);
    return ~(((difference & low) + low) | difference | low);
  }
}
