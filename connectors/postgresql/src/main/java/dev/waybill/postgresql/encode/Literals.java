package dev.waybill.postgresql.encode;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The text of arrays, ranges and composites. A malformed one is the server's to refuse. */
final class Literals {
  private static final Pattern DIMENSIONS = Pattern.compile("^\\s*\\[[^={]*=");

  private Literals() {}

  /** Quotes a value for any of the three. */
  static String quote(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** An array's elements, of all dimensions, without the NULLs. */
  static List<String> elements(String array, char separator) {
    return split(DIMENSIONS.matcher(array).replaceFirst(""), "{}" + separator).stream()
        .map(String::strip)
        .filter(part -> !part.isEmpty() && !part.equalsIgnoreCase("NULL"))
        .map(Literals::unquote)
        .toList();
  }

  /** The bounds of a range or multirange. */
  static List<String> bounds(String range) {
    return split(range, "{}[](),").stream()
        .filter(part -> !part.isBlank() && !part.strip().equalsIgnoreCase("empty"))
        .map(Literals::unquote)
        .toList();
  }

  /** A composite's fields, in order. A NULL is empty. */
  static List<String> fields(String composite) {
    String text = composite.strip();
    return text.length() < 2
        ? List.of()
        : split(text.substring(1, text.length() - 1), ",").stream().map(Literals::unquote).toList();
  }

  private static List<String> split(String text, String separators) {
    List<String> parts = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '\\') {
        i++;
      } else if (next == '"') {
        quoted = !quoted;
      } else if (!quoted && separators.indexOf(next) >= 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static String unquote(String part) {
    StringBuilder value = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < part.length(); i++) {
      char next = part.charAt(i);
      boolean escapes = next == '\\' || (quoted && part.startsWith("\"\"", i));
      if (escapes && i + 1 < part.length()) {
        value.append(part.charAt(++i));
      } else if (next == '"') {
        quoted = !quoted;
      } else {
        value.append(next);
      }
    }
    return value.toString();
  }
}
