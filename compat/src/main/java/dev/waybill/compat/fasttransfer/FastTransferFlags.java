package dev.waybill.compat.fasttransfer;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The flags of one command line. An empty value counts as none, as scripts pass unset ones. */
final class FastTransferFlags {
  private final Map<Flag, String> values = new EnumMap<>(Flag.class);

  FastTransferFlags(List<String> arguments) {
    Flag last = null;
    for (int i = 0; i < arguments.size(); i++) {
      String[] parts = arguments.get(i).split("[=:]", 2);
      Flag flag = Flag.named(parts[0]);
      if (flag == null) {
        throw unknown(parts[0], last);
      }
      String next = i + 1 < arguments.size() ? arguments.get(i + 1) : null;
      String value = parts.length > 1 ? parts[1] : null;
      if (value == null && next != null && (flag.isSwitch() ? isTruth(next) : !isFlag(next))) {
        value = next;
        i++;
      }
      if (flag.isSwitch() ? value != null && !isTruth(value) : value == null) {
        throw usage(
            flag + (flag.isSwitch() ? " takes no value; remove it" : " lacks its value; add it"));
      }
      if (values.containsKey(flag)) {
        throw usage(flag + " is given twice; remove one");
      }
      boolean off = flag.isSwitch() && "false".equalsIgnoreCase(value);
      values.put(flag, off ? "" : value == null ? "true" : value);
      last = flag;
    }
  }

  private static boolean isTruth(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  private static boolean isFlag(String text) {
    return text.startsWith("--") && Flag.named(text) != null;
  }

  /** A word that does not look like a flag may be part of a password, so messages omit it. */
  private static LoadException unknown(String name, @Nullable Flag last) {
    return usage(
        name.matches("--[A-Za-z_-]+|-[A-Za-z]")
            ? "unknown flag %s; see waybill fasttransfer --help".formatted(name)
            : "%s is no flag; put quotes around a value that holds spaces"
                .formatted(last == null ? "the first argument" : "the word after that of " + last));
  }

  boolean has(Flag flag) {
    return get(flag) != null;
  }

  @Nullable String get(Flag flag) {
    String value = values.get(flag);
    return value == null || value.isEmpty() ? null : value;
  }

  String require(Flag flag) {
    String value = get(flag);
    if (value == null) {
      throw usage(flag + " is missing; add it");
    }
    return value;
  }

  /** The choice whose name, without its underscores, is the value in any letter case. */
  <T extends Enum<T>> T choice(Flag flag, T byDefault) {
    String value = get(flag);
    if (value == null) {
      return byDefault;
    }
    T[] choices = byDefault.getDeclaringClass().getEnumConstants();
    return Arrays.stream(choices)
        .filter(choice -> spell(choice).equalsIgnoreCase(value))
        .findFirst()
        .orElseThrow(
            () ->
                usage(
                    "%s cannot be %s; name one of %s"
                        .formatted(
                            flag,
                            Texts.quote(value),
                            Arrays.stream(choices)
                                .map(FastTransferFlags::spell)
                                .collect(joining(", ")))));
  }

  static String spell(Enum<?> choice) {
    return choice.name().replace("_", "").toLowerCase(Locale.ROOT);
  }

  int number(Flag flag, int byDefault, int least, int most) {
    String value = get(flag);
    if (value == null) {
      return byDefault;
    }
    long number = value.matches("[-+]?[0-9]{1,10}") ? Long.parseLong(value) : Long.MIN_VALUE;
    if (number < least || number > most) {
      throw usage(
          "%s cannot be %s; give a whole number from %s to %s"
              .formatted(flag, Texts.quote(value), least, most));
    }
    return (int) number;
  }

  static LoadException usage(String message) {
    return new LoadException(ErrorCode.INVALID_OPTION, message);
  }
}
