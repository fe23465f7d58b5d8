package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.RawLayout;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a file separates and quotes its values.
 *
 * @param quote an ASCII character or {@link #NONE}, like {@code escape}
 * @param comment what starts a line that is skipped; empty if nothing does
 * @param padded whether a space follows every delimiter
 */
record Dialect(String delimiter, int quote, int escape, String comment, boolean padded)
    implements Serializable {
  /** Equal to no byte. */
  static final int NONE = 256;

  static Dialect of(String delimiter, FileOptions options) {
    int quote = character("--quote", options.quote(), '"');
    int escape = character("--escape", options.escape(), NONE);
    if (delimiter.isEmpty() || delimiter.chars().anyMatch(c -> c == quote || isLineEnd(c))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--delimiter "
              + Texts.quote(delimiter)
              + " is empty, or holds a line break or the quote; pass another");
    }
    String comment = options.comment() == null ? "" : options.comment();
    return new Dialect(delimiter, quote, escape == quote ? NONE : escape, comment, false);
  }

  private static int character(String option, @Nullable String text, int otherwise) {
    if (text == null) {
      return otherwise;
    }
    if (text.isEmpty()) {
      return NONE;
    }
    if (text.length() > 1 || text.charAt(0) > '~' || text.charAt(0) <= ' ') {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          option
              + " cannot be "
              + Texts.quote(text)
              + "; pass one ASCII character, or '' for none");
    }
    return text.charAt(0);
  }

  private static boolean isLineEnd(int c) {
    return c == '\n' || c == '\r';
  }

  Dialect withPadding(boolean padding) {
    return new Dialect(delimiter, quote, escape, comment, padding);
  }

  byte[] delimiterBytes() {
    return delimiter.getBytes(UTF_8);
  }

  String delimiterName() {
    return switch (delimiter) {
      case "," -> "commas";
      case ";" -> "semicolons";
      case "\t" -> "tabs";
      case "|" -> "pipes";
      default -> Texts.quote(delimiter);
    };
  }

  RawLayout layoutOf(List<String> names) {
    return new RawLayout(
        names,
        delimiter,
        quote == NONE ? "" : Character.toString(quote),
        escape == NONE ? "" : Character.toString(escape),
        Map.of());
  }
}
