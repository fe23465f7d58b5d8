package dev.waybill.files.source.listing;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Wildcards in one step of a path. */
final class Glob {
  private static final Pattern WILDCARD =
      Pattern.compile("\\*+|\\?|\\[([!^]?)(\\]?[^\\]]*)(?<!\\[)\\]|\\[\\[\\]");

  private Glob() {}

  static boolean hasWildcard(String text) {
    return WILDCARD.matcher(text).find();
  }

  /** Where the first wildcard is, in a text that has one. */
  static int firstWildcard(String text) {
    return WILDCARD.matcher(text).results().findFirst().orElseThrow().start();
  }

  /** Matches names. An extension matches in any letter case. */
  static Pattern compile(String step) {
    StringBuilder regex = new StringBuilder();
    Matcher wildcard = WILDCARD.matcher(step);
    int position = 0;
    while (wildcard.find()) {
      regex.append(Pattern.quote(step.substring(position, wildcard.start())));
      regex.append(translate(wildcard));
      position = wildcard.end();
    }
    String rest = step.substring(position);
    int dot = rest.contains(".") ? rest.indexOf('.') : rest.length();
    regex.append(Pattern.quote(rest.substring(0, dot))).append("(?i)");
    try {
      return Pattern.compile(regex + Pattern.quote(rest.substring(dot)), Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          Texts.quote(step) + " is no file and no valid pattern; check what is in its brackets",
          e);
    }
  }

  private static String translate(Matcher wildcard) {
    return switch (wildcard.group()) {
      case "?" -> ".";
      case "[[]" -> "\\[";
      default ->
          wildcard.group(2) == null
              ? ".*"
              : (wildcard.group(1).isEmpty() ? "[" : "[^")
                  + wildcard.group(2).replaceAll("[\\[\\]\\\\&^]", "\\\\$0")
                  + "]";
    };
  }
}
