package dev.waybill.files.write.excel;

import java.util.HexFormat;

/**
 * Text as a workbook spells it: a character that XML lacks is {@code _xHHHH_}, and so is the
 * underscore of a text that looks like that. fastexcel would drop the first, and not see the other.
 */
final class CellText {
  static final int LONGEST = 32_767;

  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final int ESCAPE_DIGITS = 4;
  private static final char LAST_IN_XML = 0xFFFD;

  private CellText() {}

  static String escape(String text) {
    StringBuilder escaped = null;
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (isMissingFromXml(next) || (next == '_' && looksEscaped(text, i))) {
        escaped = escaped == null ? new StringBuilder() : escaped;
        escaped.append(text, copied, i).append("_x").append(HEX.toHexDigits(next)).append('_');
        copied = i + 1;
      }
    }
    return escaped == null ? text : escaped.append(text, copied, text.length()).toString();
  }

  private static boolean isMissingFromXml(char next) {
    return next < ' ' ? next != '\t' && next != '\n' && next != '\r' : next > LAST_IN_XML;
  }

  /**
   * LibreOffice also takes short ones such as {@code _x9_}, and the next escape may supply the end.
   */
  private static boolean looksEscaped(String text, int underscore) {
    if (!text.startsWith("x", underscore + 1)) {
      return false;
    }
    int first = underscore + 2;
    int end = first;
    while (end < text.length()
        && end - first < ESCAPE_DIGITS
        && HexFormat.isHexDigit(text.charAt(end))) {
      end++;
    }
    return end > first
        && end < text.length()
        && (text.charAt(end) == '_' || isMissingFromXml(text.charAt(end)));
  }

  /** Whether Excel would drop some of its white space, unless it is told to keep that. */
  static boolean hasLooseSpace(String text) {
    return !text.isEmpty()
        && (text.charAt(0) <= ' '
            || text.charAt(text.length() - 1) <= ' '
            || text.indexOf('\n') >= 0);
  }
}
