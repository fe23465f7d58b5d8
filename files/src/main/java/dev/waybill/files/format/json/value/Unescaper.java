package dev.waybill.files.format.json.value;

import static dev.waybill.files.format.json.value.Tokens.NONE;

import dev.waybill.files.format.Bytes;
import java.util.Arrays;
import java.util.HexFormat;

/** Decodes strings that have escapes, one after another into one array. Not thread-safe. */
final class Unescaper {
  private static final int FIRST_CAPACITY = 256;
  private static final int UNICODE_ESCAPE = 6;

  /** What one step may write: a word and a character. Readers find the same slack at the end. */
  private static final int ROOM = 64;

  /** The character for each letter of a short escape; 0 for other bytes. */
  private static final byte[] SHORT_ESCAPES = new byte[256];

  static {
    String letters = "\"\\/bfnrt";
    for (int i = 0; i < letters.length(); i++) {
      SHORT_ESCAPES[letters.charAt(i)] = (byte) "\"\\/\b\f\n\r\t".charAt(i);
    }
  }

  private byte[] decoded = new byte[FIRST_CAPACITY];
  private int length;
  private int halfCharacter;

  /**
   * Appends a string's content in UTF-8.
   *
   * @param from the index after its opening quote
   * @return the index of its closing quote, or {@link Tokens#NONE} if it is not valid
   */
  int decode(byte[] text, int from, int to) {
    halfCharacter = 0;
    int at = from;
    int end = length;
    while (at < to) {
      if (end > decoded.length - ROOM) {
        grow(end + (to - at));
      }
      long word = Bytes.word(text, at);
      Tokens.WORDS.set(decoded, end, word);
      long found = Tokens.notPlain(word);
      if (found == 0) {
        at += Long.BYTES;
        end += Long.BYTES;
        continue;
      }
      int plain = Long.numberOfTrailingZeros(found) >>> 3;
      at += plain;
      end += plain;
      if (text[at] != '\\') {
        length = end;
        return text[at] == '"' && at < to ? at : NONE;
      }
      byte character = SHORT_ESCAPES[text[at + 1] & 0xFF];
      if (character != 0) {
        decoded[end++] = character;
        at += 2;
      } else {
        length = end;
        at = decodeUnicode(text, at);
        end = length;
        if (at == NONE) {
          break;
        }
      }
    }
    return NONE;
  }

  private void grow(int mostNeeded) {
    long capacity = Math.min(2L * decoded.length, mostNeeded + decoded.length / 4L + 2 * ROOM);
    decoded = Arrays.copyOf(decoded, (int) capacity);
  }

  /** Appends the character of one escape or of a pair, and returns the index after it. */
  private int decodeUnicode(byte[] text, int at) {
    int unit = unit(text, at);
    if (unit == NONE) {
      return NONE;
    }
    if (Character.isSurrogate((char) unit)) {
      int low = unit(text, at + UNICODE_ESCAPE);
      if (low != NONE && Character.isSurrogatePair((char) unit, (char) low)) {
        append(Character.toCodePoint((char) unit, (char) low));
        return at + 2 * UNICODE_ESCAPE;
      }
      halfCharacter = halfCharacter == 0 ? unit : halfCharacter;
    }
    append(unit);
    return at + UNICODE_ESCAPE;
  }

  private static int unit(byte[] text, int at) {
    if (text[at] != '\\' || text[at + 1] != 'u') {
      return NONE;
    }
    int unit = 0;
    for (int i = at + 2; i < at + UNICODE_ESCAPE; i++) {
      if (!HexFormat.isHexDigit(text[i])) {
        return NONE;
      }
      unit = unit << 4 | HexFormat.fromHexDigit(text[i]);
    }
    return unit;
  }

  private void append(int point) {
    int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    int lead = following == 0 ? 0 : 0xFF80 >> following;
    decoded[length++] = (byte) (lead | (point >> (6 * following)));
    for (int i = following - 1; i >= 0; i--) {
      decoded[length++] = (byte) (0x80 | ((point >> (6 * i)) & 0x3F));
    }
  }

  /** The first surrogate in the last string that lacks its other half; 0 if there is none. */
  int halfCharacter() {
    return halfCharacter;
  }

  byte[] bytes() {
    return decoded;
  }

  int length() {
    return length;
  }

  /** Forgets what was decoded from an index on. */
  void truncate(int newLength) {
    length = newLength;
  }
}
