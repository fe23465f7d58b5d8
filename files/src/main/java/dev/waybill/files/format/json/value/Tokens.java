package dev.waybill.files.format.json.value;

import static dev.waybill.files.format.Bytes.HIGH_BITS;
import static dev.waybill.files.format.Bytes.word;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.files.format.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.Stream;

/**
 * Finds where the tokens of JSON end, eight bytes at a time. A text has {@link Bytes#SLACK} bytes
 * after {@code to}, which may hold anything.
 */
public final class Tokens {
  /** In place of an index: the text is not such a token. */
  static final int NONE = -1;

  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long ONES = Bytes.pattern(1);
  private static final long TRUE = 0x65757274L;
  private static final long FALSE = 0x65736C6166L;
  private static final long NULL = 0x6C6C756EL;
  private static final long FOUR_BYTES = 0xFFFFFFFFL;
  private static final long FIVE_BYTES = 0xFFFFFFFFFFL;

  /** Not JSON, but Python and others write them. */
  private static final byte[][] NOT_FINITE =
      Stream.of("NaN", "Infinity", "-Infinity", "+Infinity", "-INF", "+INF")
          .map(word -> word.getBytes(US_ASCII))
          .toArray(byte[][]::new);

  private Tokens() {}

  /** The index of the next byte that is no white space; {@code to} if there is none. */
  static int skipSpace(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isSpace(text[at])) {
      at++;
    }
    return at;
  }

  static boolean isSpace(int next) {
    return next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t');
  }

  /** The index of the next quote, backslash or control character; or one from {@code to} on. */
  static int endOfPlainText(byte[] text, int from, int to) {
    int at = from;
    while (true) {
      long word = word(text, at);
      long found = notPlain(word);
      if (found != 0 || at >= to) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
      at += Long.BYTES;
    }
  }

  /** Sets the high bit of the first quote, backslash or control character, and of none before. */
  static long notPlain(long word) {
    // Flipping one bit puts the quote next to the control characters, and the space above it.
    long below = (word ^ (ONES * 2)) - ONES * '!';
    long backslash = (word ^ (ONES * '\\')) - ONES;
    return (below | backslash) & ~word & HIGH_BITS;
  }

  /** The end of a number's sign, whole part and fraction. */
  static int endOfDecimal(byte[] text, int from, int to) {
    int first = text[from] == '-' ? from + 1 : from;
    int at = endOfDigits(text, first, to);
    if (at == first || (at > first + 1 && text[first] == '0')) {
      return NONE;
    }
    if (text[at] != '.' || at == to) {
      return at;
    }
    int end = endOfDigits(text, at + 1, to);
    return end == at + 1 ? NONE : end;
  }

  /** The end of the exponent whose letter is at {@code from}. */
  static int endOfExponent(byte[] text, int from, int to) {
    int first = text[from + 1] == '-' || text[from + 1] == '+' ? from + 2 : from + 1;
    int end = endOfDigits(text, first, to);
    return end <= first ? NONE : end;
  }

  /** The index of the next byte that is no digit; {@code to} if there is none. */
  public static int endOfDigits(byte[] text, int from, int to) {
    int at = from;
    while (true) {
      long others = notDigits(word(text, at));
      if (others != 0 || at >= to) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(others) >>> 3));
      }
      at += Long.BYTES;
    }
  }

  /** Sets the high bit of the first byte that is no digit, and of none before. */
  public static long notDigits(long word) {
    long values = word ^ (ONES * '0');
    return ((values + ONES * (0x80 - 10)) | values) & HIGH_BITS;
  }

  /** The end of {@code true}, {@code false} or {@code null}. */
  static int endOfLiteral(byte[] text, int from, int to) {
    long word = word(text, from);
    long four = word & FOUR_BYTES;
    int end =
        four == TRUE || four == NULL ? from + 4 : (word & FIVE_BYTES) == FALSE ? from + 5 : NONE;
    return end > to ? NONE : end;
  }

  /** The end of NaN or an infinity. */
  static int endOfNotFinite(byte[] text, int from, int to) {
    for (byte[] word : NOT_FINITE) {
      if (Bytes.startsWith(text, from, to, word)) {
        return from + word.length;
      }
    }
    return NONE;
  }
}
