package dev.waybill.files.format.notation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Currency;
import java.util.regex.Pattern;

/**
 * Parts a value such as {@code -$5}, {@code (1,50 €)} or {@code 37%} into its number and its unit.
 * Reused from value to value.
 */
public final class Quantity {
  /** What a unit measures. */
  public enum Kind {
    CURRENCY,
    PERCENT,
    /** Such as {@code kg} or {@code °C}. */
    OTHER,
    /** Text that is no unit, as in {@code A4} or {@code 3rd}. */
    NONE
  }

  private static final int LONGEST = 48;
  private static final int LONGEST_UNIT = 4;

  /** Compiled only once a value has a unit. */
  private static final class Currencies {
    /**
     * Only a country's letters may go with a sign. Others give a magnitude, as in M€; so does ¢.
     */
    static final Pattern SIGN =
        Pattern.compile(
            "[\\p{Sc}&&[^¢￠]]|(A|AR|AU|C|CA|HK|MX|NT|NZ|R|S|SG|US)\\$|\\$(CA|US)|(CN|JP)¥|E£");

    static final Pattern ABBREVIATION =
        Pattern.compile("(kr|Kr|Fr|Rs|Rp|Ft|zł|Kč|lei|TL|руб|грн|лв|円|元|원)\\.?");
  }

  private final byte[] number = new byte[LONGEST];
  private final byte[] spelled = new byte[LONGEST];
  private int numberLength;
  private int spelledLength;

  // The last unit, which is mostly the next one too.
  private byte[] unitBytes = {};
  private String unit = "";
  private Kind kind = Kind.NONE;

  /** Reads a trimmed slice. Whether {@link #number} is a sound one is for the caller to see. */
  public Kind read(byte[] bytes, int from, int to) {
    if (to - from > LONGEST) {
      return Kind.NONE;
    }
    int start = from;
    while (start < to && !ByteText.isDigit(bytes[start])) {
      start++;
    }
    int end = to;
    while (end > start && !ByteText.isDigit(bytes[end - 1])) {
      end--;
    }
    if (start == to) {
      return Kind.NONE;
    }
    // The point belongs to the number in $.50, and to the unit in Rs.50.
    if (start > from && bytes[start - 1] == '.' && !followsLetter(bytes, from, start - 1)) {
      start--;
    }
    numberLength = spelledLength = 0;
    part(bytes, from, start);
    int before = spelledLength;
    System.arraycopy(bytes, start, number, numberLength, end - start);
    numberLength += end - start;
    part(bytes, end, to);
    if (spelledLength == 0 || (before > 0 && spelledLength > before)) {
      return Kind.NONE;
    }
    if (!Arrays.equals(unitBytes, 0, unitBytes.length, spelled, 0, spelledLength)) {
      unitBytes = Arrays.copyOf(spelled, spelledLength);
      unit = new String(unitBytes, UTF_8);
      kind = kindOf(unit);
    }
    boolean setApart = before == 0 && (bytes[end] == ' ' || unit.startsWith("°"));
    return kind == Kind.OTHER && !setApart ? Kind.NONE : kind;
  }

  private static boolean followsLetter(byte[] bytes, int from, int at) {
    return at > from
        && Character.isLetter(
            ByteText.excerpt(bytes, from, at).codePoints().reduce(0, (earlier, last) -> last));
  }

  /** Gives signs and brackets to the number, and all else but spaces to the unit. */
  private void part(byte[] bytes, int from, int to) {
    for (int at = ByteText.trimStart(bytes, from, to); at < to; ) {
      if (ByteText.isAt(bytes, at, to, ByteText.MINUS_SIGN)) {
        number[numberLength++] = '-';
        at += 3;
      } else if ("-+()".indexOf(bytes[at]) >= 0) {
        number[numberLength++] = bytes[at++];
      } else {
        spelled[spelledLength++] = bytes[at++];
      }
      at = ByteText.trimStart(bytes, at, to);
    }
  }

  private static Kind kindOf(String unit) {
    if (unit.equals("%")) {
      return Kind.PERCENT;
    }
    if (unit.length() > LONGEST_UNIT) {
      return Kind.NONE;
    }
    if (Currencies.SIGN.matcher(unit).matches()
        || Currencies.ABBREVIATION.matcher(unit).matches()
        || isCode(unit)) {
      return Kind.CURRENCY;
    }
    return Character.isLetter(unit.charAt(0)) || unit.charAt(0) == '°' ? Kind.OTHER : Kind.NONE;
  }

  private static boolean isCode(String unit) {
    if (unit.length() != 3 || !unit.chars().allMatch(c -> c >= 'A' && c <= 'Z')) {
      return false;
    }
    try {
      return Currency.getInstance(unit).getDefaultFractionDigits() >= 0;
    } catch (IllegalArgumentException noCurrency) {
      return false;
    }
  }

  /** The last value without its unit, up to {@link #numberLength}. */
  public byte[] number() {
    return number;
  }

  public int numberLength() {
    return numberLength;
  }

  public String unit() {
    return unit;
  }
}
