package dev.waybill.cli.pipeline;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * An option of {@code waybill load}, {@code sync} or {@code migrate} as a key in a pipeline. All is
 * derived from the option.
 */
record Key(OptionSpec option) {
  /** The options of the run as a whole. */
  private static final Set<String> OF_THE_RUN =
      Set.of("dry-run", "json", "quiet", "debug", "help", "follow", "interval", "drop-log");

  /** What a key's values are. */
  enum Kind {
    FLAG,
    COUNT,
    CHOICE,
    SQL,
    /** A file or a URL, for which a connection's name may stand. */
    LOCATION,
    PATH,
    /** Such as {@code COLUMN=TYPE}, which may be written as a mapping. */
    PAIR,
    TEXT
  }

  static Map<String, Key> of(CommandSpec command) {
    Map<String, Key> keys = new LinkedHashMap<>();
    for (OptionSpec option : command.options()) {
      Key key = new Key(option);
      if (!OF_THE_RUN.contains(key.name())) {
        keys.put(key.name(), key);
      }
    }
    return keys;
  }

  String name() {
    return option.longestName().substring(2);
  }

  private Class<?> valueType() {
    return option.auxiliaryTypes()[0];
  }

  Kind kind() {
    String label = option.paramLabel();
    if (valueType() == boolean.class || valueType() == Boolean.class) {
      return Kind.FLAG;
    }
    if (valueType().isEnum()) {
      return Kind.CHOICE;
    }
    if (valueType() == Path.class) {
      return Kind.PATH;
    }
    return switch (label) {
      case "N" -> Kind.COUNT;
      case "SQL", "CONDITION", "EXPRESSION", "COLUMNS" -> Kind.SQL;
      case "TARGET", "LOCATION" -> Kind.LOCATION;
      case "FOLDER", "FILE" -> Kind.PATH;
      default -> label.contains("=") ? Kind.PAIR : Kind.TEXT;
    };
  }

  List<String> choices() {
    return Arrays.stream(valueType().getEnumConstants())
        .map(choice -> ((Enum<?>) choice).name().toLowerCase(Locale.ROOT).replace('_', '-'))
        .toList();
  }

  /** The arguments that turn a flag on or off. */
  List<String> switched(boolean on) {
    if (on) {
      return List.of("--" + name());
    }
    return option.negatable() ? List.of("--no-" + name()) : List.of();
  }
}
