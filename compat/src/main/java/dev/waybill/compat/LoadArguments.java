package dev.waybill.compat;

import dev.waybill.Load;
import dev.waybill.api.Location;
import dev.waybill.cli.command.LoadCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * The arguments of a {@code waybill load}. The load and the printed command are made from the same
 * list, so that what is shown is what runs.
 */
public final class LoadArguments {
  private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z0-9_@%+=:,./-]+");

  private final List<String> sources = new ArrayList<>();
  private final List<String> options = new ArrayList<>();

  public LoadArguments source(String location) {
    sources.add(location);
    return this;
  }

  /** Adds an option that takes no value, such as {@code --keep-keys}. */
  public LoadArguments flag(String name) {
    options.add(name);
    return this;
  }

  public LoadArguments option(String name, String value) {
    // As a separate word, a value that starts with a dash could be taken for an option.
    options.addAll(value.startsWith("-") ? List.of(name + "=" + value) : List.of(name, value));
    return this;
  }

  /** What follows {@code waybill load}, secrets included. Never put it in a message. */
  public List<String> list() {
    List<String> all = new ArrayList<>(options);
    if (sources.stream().anyMatch(source -> source.startsWith("-"))) {
      all.add("--");
      all.addAll(sources);
    } else {
      all.addAll(0, sources);
    }
    return List.copyOf(all);
  }

  /** The load that {@code waybill load} makes of these arguments. */
  public Load toLoad() {
    return LoadCommand.parse(list());
  }

  /**
   * The command for a POSIX shell. A URL's password is left out, so that the environment can give
   * it; any other secret is shown as {@code ***}.
   */
  @Override
  public String toString() {
    StringJoiner command = new StringJoiner(" ", "waybill load ", "");
    list().forEach(argument -> command.add(quote(withoutSecrets(argument))));
    return command.toString();
  }

  /** Whether the printed command has {@code ***} in place of something, and so is not this load. */
  public boolean isPrintedInPart() {
    return list().stream()
        .anyMatch(
            argument ->
                !withoutSecrets(argument).equals(argument)
                    && withoutSecrets(argument).contains("***"));
  }

  private static String withoutSecrets(String argument) {
    Location location = Location.of(argument);
    return location.scheme().isEmpty()
        ? Location.redactUrls(argument)
        : location.toString().replace(":***@", "@");
  }

  private static String quote(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
