package dev.waybill.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Hands out names that differ even in a database that ignores letter case or limits length. */
public final class UniqueNames {
  private UniqueNames() {}

  /** Like {@link #of(List, int)}, with no limit on length. */
  public static List<String> of(List<String> names) {
    return of(names, Integer.MAX_VALUE);
  }

  /**
   * Returns one name for each given one. The first to bear a name keeps it, and a later twin gets
   * the first free suffix of {@code _2}, {@code _3} and so on. An empty name becomes {@code
   * column_N}, and a NUL, which no database takes in one, an underscore. A name of more than {@code
   * maxBytes} in UTF-8 is cut and ends in a hash of the whole, so it does not depend on its
   * neighbours.
   */
  public static List<String> of(List<String> names, int maxBytes) {
    Set<String> taken = new HashSet<>();
    List<String> result = new ArrayList<>(names.size());
    // Good names first: a made-up name must not displace a real one further on.
    for (String name : names) {
      String fitted = fit(name, maxBytes);
      result.add(!name.isEmpty() && name.indexOf(0) < 0 && taken.add(fold(fitted)) ? fitted : "");
    }
    Map<String, Integer> lastSuffix = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (result.get(i).isEmpty()) {
        String base =
            names.get(i).isEmpty() ? "column_" + (i + 1) : names.get(i).replace('\0', '_');
        String candidate = fit(base, maxBytes);
        while (!taken.add(fold(candidate))) {
          candidate =
              fit(base + "_" + (1 + lastSuffix.merge(fold(base), 1, Integer::sum)), maxBytes);
        }
        result.set(i, candidate);
      }
    }
    return List.copyOf(result);
  }

  /**
   * The same for names that a rule changes. One that it leaves alone goes before one that comes to
   * equal it.
   */
  public static List<String> of(List<String> names, UnaryOperator<String> rule, int maxBytes) {
    List<Integer> order =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(comparing(i -> !rule.apply(names.get(i)).equalsIgnoreCase(names.get(i))))
            .toList();
    List<String> given = of(order.stream().map(names::get).map(rule).toList(), maxBytes);
    List<String> result = new ArrayList<>(names);
    IntStream.range(0, order.size()).forEach(i -> result.set(order.get(i), given.get(i)));
    return List.copyOf(result);
  }

  /** The form in which names that differ only in letter case are equal. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static String fit(String name, int maxBytes) {
    if (name.getBytes(UTF_8).length <= maxBytes) {
      return name;
    }
    String hash = "_" + HexFormat.of().toHexDigits(name.hashCode());
    String start = name.substring(0, Math.min(name.length(), maxBytes));
    while (start.getBytes(UTF_8).length + hash.length() > maxBytes
        || Character.isHighSurrogate(start.charAt(start.length() - 1))) {
      start = start.substring(0, start.length() - 1);
    }
    return start + hash;
  }
}
