package dev.waybill.cli.output;

import java.time.Duration;
import java.util.Locale;

/** Spells measures for a person, and lines texts up. */
final class Units {
  private Units() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String rate(double rowsPerSecond) {
    return number(Math.round(rowsPerSecond)) + " rows/s";
  }

  /** {@code 0.42 s} below a minute, and as on a clock from there. */
  static String time(Duration time) {
    return time.toMinutes() == 0
        ? String.format(Locale.ROOT, "%.2f s", time.toMillis() / 1000.0)
        : clock(time);
  }

  static String clock(Duration time) {
    return time.toHours() == 0
        ? String.format(Locale.ROOT, "%d:%02d", time.toMinutes(), time.toSecondsPart())
        : String.format(
            Locale.ROOT,
            "%d:%02d:%02d",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart());
  }

  /** The spaces that bring a text to a width on the screen. */
  static String padding(String text, int width) {
    return " ".repeat(Math.max(0, width - width(text)));
  }

  /** The cells that a text takes on a screen, near enough: two for East Asian signs and emoji. */
  static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      if (Character.getType(point) != Character.NON_SPACING_MARK) {
        width += isWide(point) ? 2 : 1;
      }
    }
    return width;
  }

  private static boolean isWide(int point) {
    return (point >= 0x2E80 && point <= 0xD7A3)
        || (point >= 0xFF01 && point <= 0xFF60)
        || (point >= 0x1F300 && point <= 0x3FFFD);
  }
}
