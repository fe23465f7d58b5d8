package dev.waybill.engine.resume;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spells values for a stored digest, as {@code Label[name=value, list=[a, b]]}. It takes only
 * texts, numbers and booleans, so that no class's {@code toString} gets into one.
 */
public final class Fields {
  private final StringJoiner fields;

  public Fields(String label) {
    fields = new StringJoiner(", ", label + "[", "]");
  }

  public Fields add(String name, @Nullable String value) {
    fields.add(name + "=" + text(value));
    return this;
  }

  public Fields add(String name, @Nullable Number whole) {
    return add(name, whole == null ? null : Long.toString(whole.longValue()));
  }

  public Fields add(String name, @Nullable Boolean value) {
    return add(name, value == null ? null : Boolean.toString(value));
  }

  public String text() {
    return fields.toString();
  }

  static String text(@Nullable String value) {
    return requireNonNullElse(value, "null");
  }

  public static String list(List<String> texts) {
    return "[" + String.join(", ", texts) + "]";
  }

  public static <T> String list(List<T> values, Function<T, String> spelling) {
    return list(values.stream().map(spelling).toList());
  }
}
