package dev.waybill.api;

import java.util.HexFormat;
import java.util.Locale;

/** Puts users' text into messages, where it must stay short and must not steer a terminal. */
public final class Texts {
  private static final int LONGEST_SHOWN = 80;

  private Texts() {}

  /** A value or name in double quotes, shortened, with control characters spelled out. */
  public static String quote(String text) {
    return '"' + printable(shorten(text, LONGEST_SHOWN)) + '"';
  }

  /** A value for an option in a remedy, quoted so that a shell passes it on as it is. */
  public static String argument(String text) {
    String shown = printable(text);
    return text.chars().anyMatch(c -> "$`\\\"!".indexOf(c) >= 0)
        ? "'" + shown.replace("'", "'\\''") + "'"
        : '"' + shown + '"';
  }

  /** The first {@code length} characters, with an ellipsis if there were more. */
  public static String shorten(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length)
        + "...";
  }

  /** Spells out control characters, line breaks and direction overrides. */
  public static String printable(String text) {
    StringBuilder result = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        result.append("\\n");
      } else if (c == '\r') {
        result.append("\\r");
      } else if (c == '\t') {
        result.append("\\t");
      } else if (Character.isISOControl(c)
          || (c >= 0x2028 && c <= 0x202E)
          || (c >= 0x2066 && c <= 0x2069)) {
        result.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        result.append(c);
      }
    }
    return result.toString();
  }

  /** A count with its noun: {@code 1 row}, {@code 6,001,215 rows}. */
  public static String count(long number, String noun) {
    String plural = noun.endsWith("x") ? "es" : "s";
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : plural);
  }

  /** Bytes in the unit that suits them, rounded up: {@code 12KB}, {@code 1,536.5MB}. */
  public static String size(long bytes) {
    boolean small = bytes < 100 << 10;
    return String.format(
            Locale.ROOT,
            "%,.1f%s",
            Math.ceil(bytes * 10.0 / (small ? 1 << 10 : 1 << 20)) / 10,
            small ? "KB" : "MB")
        .replaceFirst("\\.0(?=.B)", "");
  }
}
