package dev.waybill.files.format.excel;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * What a cell's format says that its number means. A workbook has no other record of it.
 *
 * @param mask for a code, its zeros and what stands between them
 */
record NumberFormat(Meaning meaning, String mask) {
  enum Meaning {
    NUMBER,
    CODE,
    DATE,
    TIMESTAMP,
    TIME,
    DURATION
  }

  static final NumberFormat GENERAL = of(Meaning.NUMBER);

  /** Quoted and escaped text, padding, and bracketed colours, conditions and locales. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?!(?:h+|m+|s+)])[^]]*]|general|am/pm|a/p");

  private static final Pattern CODE = Pattern.compile("0[0 -]*0");

  private static NumberFormat of(Meaning meaning) {
    return new NumberFormat(meaning, "");
  }

  /** A format that workbooks name by number alone, those of East Asia and Thailand included. */
  static NumberFormat builtIn(int id) {
    return switch (id) {
      case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58 ->
          of(Meaning.DATE);
      case 71, 72, 73, 74, 81 -> of(Meaning.DATE);
      case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> of(Meaning.TIME);
      case 22, 77 -> of(Meaning.TIMESTAMP);
      case 46, 79 -> of(Meaning.DURATION);
      default -> GENERAL;
    };
  }

  static NumberFormat parse(String code) {
    String mask = firstSection(code).replace("\\", "").replace("\"", "");
    if (CODE.matcher(mask).matches()) {
      return new NumberFormat(Meaning.CODE, mask);
    }
    String letters = firstSection(DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll(""));
    // Digits mean a number, in which a letter is a unit that lacks its quotes. Seconds have ".000".
    if (hasAny(letters.replaceAll("s]?[.,]0+", "s"), "0#?")) {
      return GENERAL;
    }
    if (hasAny(letters, "[")) {
      return of(Meaning.DURATION);
    }
    if (hasAny(letters, "hs")) {
      return of(hasAny(letters, "yd") ? Meaning.TIMESTAMP : Meaning.TIME);
    }
    return hasAny(letters, "ymd") ? of(Meaning.DATE) : GENERAL;
  }

  private static String firstSection(String code) {
    int end = code.indexOf(';');
    return end < 0 ? code : code.substring(0, end);
  }

  private static boolean hasAny(String text, String characters) {
    return characters.chars().anyMatch(c -> text.indexOf(c) >= 0);
  }

  /** Fills the mask with digits from the right, as Excel does. */
  String code(String digits) {
    StringBuilder result = new StringBuilder(mask);
    int left = digits.length();
    for (int i = mask.length() - 1; i >= 0 && left > 0; i--) {
      if (mask.charAt(i) == '0') {
        result.setCharAt(i, digits.charAt(--left));
      }
    }
    return result.insert(0, digits, 0, left).toString();
  }
}
