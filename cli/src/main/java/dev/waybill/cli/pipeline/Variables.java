package dev.waybill.cli.pipeline;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts environment variables into a pipeline's values, and takes them out of what is shown. */
public final class Variables {
  private static final Pattern USE = Pattern.compile("(\\$?)\\$\\{(?:([A-Za-z_]\\w*)})?");

  private final Map<String, String> environment;

  /** For each way to spell a value, what is shown in its place. The longest come first. */
  private final Map<String, String> hidden =
      new TreeMap<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(spelling -> spelling));

  private final List<Location> locations = new ArrayList<>();

  public Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  String expand(Yaml value) {
    return replace(value, name -> lookUp(name, value));
  }

  /** The text of SQL, where a variable's value would be code. */
  static String sql(Yaml value) {
    return replace(
        value,
        name -> {
          throw value.mistake(
              "SQL takes no variable, such as ${%1$s}; write $${%1$s} for that very text"
                  .formatted(name));
        });
  }

  private static String replace(Yaml value, UnaryOperator<String> lookUp) {
    return USE.matcher(value.text())
        .replaceAll(
            use -> {
              if (!use.group(1).isEmpty()) {
                return Matcher.quoteReplacement(use.group().substring(1));
              }
              if (use.group(2) == null) {
                throw value.mistake("${ starts no variable; write ${NAME}, or $${ for the text");
              }
              return Matcher.quoteReplacement(lookUp.apply(use.group(2)));
            });
  }

  private String lookUp(String name, Yaml place) {
    String value = environment.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw place.mistake("the environment variable %s is unset or empty; set it".formatted(name));
    }
    String quoted = Texts.quote(value);
    for (String spelling :
        List.of(value, Location.of(value).toString(), quoted.substring(1, quoted.length() - 1))) {
      hidden.put(spelling, "${" + name + "}");
    }
    locations.add(Location.of(value));
    return value;
  }

  /** Notes a location, whose password is then hidden wherever it turns up. */
  void protect(Location location) {
    locations.add(location);
  }

  /** The text with each variable's name in place of its value, and without passwords. */
  public String hide(String text) {
    String result = text;
    if (!hidden.isEmpty()) {
      // Whole words only, as for passwords, and in one pass, so that no name is taken for a value.
      String values = hidden.keySet().stream().map(Variables::asWord).collect(joining("|"));
      result =
          Pattern.compile("\\$\\{\\w+}|" + values)
              .matcher(text)
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(hidden.getOrDefault(found.group(), found.group())));
    }
    for (Location location : locations) {
      result = location.redact(result);
    }
    return result;
  }

  private static String asWord(String value) {
    return (Character.isLetterOrDigit(value.charAt(0)) ? "(?<![A-Za-z0-9])" : "")
        + Pattern.quote(value)
        + (Character.isLetterOrDigit(value.charAt(value.length() - 1)) ? "(?![A-Za-z0-9])" : "");
  }
}
