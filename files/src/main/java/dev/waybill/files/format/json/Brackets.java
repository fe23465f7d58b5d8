package dev.waybill.files.format.json;

import static dev.waybill.files.format.Bytes.HIGH_BITS;

import dev.waybill.files.format.Bytes;

/**
 * Finds where a value ends by its brackets and quotes alone. If they are amiss, the parser will say
 * where. Not thread-safe.
 */
final class Brackets {
  /** In place of an end: the value goes on past the text. */
  static final int NOT_YET = -1;

  private static final long ONES = Bytes.pattern(1);

  private int lineBreaks;
  private boolean inString;

  /** The index after the value that starts at {@code from}. */
  int endOfValue(byte[] bytes, int from, int to) {
    lineBreaks = 0;
    inString = false;
    int depth = 0;
    for (int at = from; at < to; at++) {
      if (depth > 0 && (at = skipPlain(bytes, at, to)) >= to) {
        break;
      }
      byte next = bytes[at];
      if (next == '"') {
        inString = !inString;
        if (!inString) {
          return at + 1;
        }
      } else if (inString) {
        if (next == '\n') {
          return at + 1;
        }
        at += next == '\\' ? 1 : 0;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (depth == 0) {
        if (at > from && (next == ',' || next == ']' || (next >= 0 && next <= ' '))) {
          return at;
        }
      } else if (next == '}' || next == ']') {
        if (--depth == 0) {
          return at + 1;
        }
      } else if (endsLine(bytes, at, to)) {
        lineBreaks++;
      }
    }
    return NOT_YET;
  }

  /** Those inside the last value. */
  int lineBreaks() {
    return lineBreaks;
  }

  /** Whether a byte is a line break, or the second half of one. */
  static boolean endsLine(byte[] bytes, int at, int to) {
    return bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == to || bytes[at + 1] != '\n'));
  }

  /** Goes to the next bracket, backslash, bar or line break, and counts the quotes on the way. */
  private int skipPlain(byte[] bytes, int from, int to) {
    long quotes = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Bytes.word(bytes, at);
      long low = word & ~HIGH_BITS;
      long ascii = ~word & HIGH_BITS;
      // One bit turns [ \ ] into { | }, which are neighbours.
      long folded = low | ONES * 0x20;
      long brackets = (folded + ONES * (0x80 - '{')) & ~(folded + ONES * (0x80 - '~'));
      long stops = (brackets | ~(low + ONES * (0x7F - '\r'))) & ascii;
      long found = ~((low ^ ONES * '"') + ONES * 0x7F) & ascii;
      if (stops != 0) {
        quotes ^= found & (stops ^ (stops - 1));
        // The product's top bit is the sum of all the high bits, and so tells an odd number.
        inString ^= quotes * ONES < 0;
        return at + (Long.numberOfTrailingZeros(stops) >>> 3);
      }
      quotes ^= found;
    }
    return to;
  }
}
