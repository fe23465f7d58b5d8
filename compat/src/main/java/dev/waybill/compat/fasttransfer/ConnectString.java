package dev.waybill.compat.fasttransfer;

import static dev.waybill.compat.fasttransfer.FastTransferFlags.usage;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** ADO.NET's {@code key=value;} list. Keys are taken one by one, and any left over is refused. */
final class ConnectString {
  private static final Pattern ENTRY =
      Pattern.compile(
          "\\G[\\s;]*+(?<key>[^=;]++)=\\s*+"
              + "(?:(?<quoted>\"(?:[^\"]++|\"\")*+\"|'(?:[^']++|'')*+')\\s*+|(?![\"'])(?<plain>[^;]*+))"
              + "(?:;[\\s;]*+|$)");

  /**
   * @param name the key, as a message may show it
   */
  private record Entry(String name, String value) {}

  private final Flag flag;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  ConnectString(Flag flag, String text) {
    this.flag = flag;
    Matcher entry = ENTRY.matcher(text);
    int end = 0;
    boolean afterBarePassword = false;
    while (entry.find()) {
      String key = entry.group("key").replaceAll("[\\s_]", "").toLowerCase(Locale.ROOT);
      String quoted = entry.group("quoted");
      // It may be the rest of a password with a semicolon in it.
      String name =
          afterBarePassword
              ? "the key after the password"
              : "the key " + Texts.quote(entry.group("key").strip());
      entries.put(
          key,
          new Entry(
              name,
              quoted == null
                  ? requireNonNullElse(entry.group("plain"), "").strip()
                  : bare(quoted)));
      afterBarePassword = quoted == null && key.matches("password|pwd|psw");
      end = entry.end();
    }
    if (end < text.length()) {
      throw usage(
          "%s cannot be read from character %s on; write key=value;key=value, with quotes around a value that holds a semicolon"
              .formatted(flag, end + 1));
    }
  }

  private static String bare(String quoted) {
    String quote = quoted.substring(0, 1);
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }

  /** The value of the last of these keys, which are in lower case and without spaces. */
  @Nullable String take(String... synonyms) {
    String value = null;
    for (String key : List.copyOf(entries.keySet())) {
      Entry entry = List.of(synonyms).contains(key) ? entries.remove(key) : null;
      value = entry == null ? value : entry.value();
    }
    return value == null || value.isEmpty() ? null : value;
  }

  /** Takes a key that has one of a few values, and gives what that value stands for. */
  @Nullable String takeChoice(Map<String, String> meanings, String... synonyms) {
    String value = take(synonyms);
    if (value == null) {
      return null;
    }
    String meaning = meanings.get(value.replaceAll("[\\s_-]", "").toLowerCase(Locale.ROOT));
    if (meaning == null) {
      throw usage(
          "%s: %s=%s is not supported; give one of %s"
              .formatted(
                  flag,
                  synonyms[0],
                  Texts.quote(value),
                  String.join(", ", meanings.keySet().stream().sorted().toList())));
    }
    return meaning;
  }

  /** Takes the keys that only tune a .NET driver, with a warning. */
  void drop(List<String> warnings, String... keys) {
    List<String> found = List.of(keys).stream().filter(key -> entries.remove(key) != null).toList();
    if (!found.isEmpty()) {
      warnings.add(
          "%s: Waybill sets up its own connections, and has no use for %s"
              .formatted(flag, String.join(", ", found)));
    }
  }

  void requireAllTaken() {
    if (!entries.isEmpty()) {
      throw usage(
          "%s: %s is not supported; remove it, or give waybill load a URL with the driver's own setting"
              .formatted(flag, entries.values().iterator().next().name()));
    }
  }
}
