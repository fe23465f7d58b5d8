package dev.waybill.api.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spells values for a stored digest, as {@code Label[name=value, list=[a, b]]}. It takes only
 * texts, numbers and booleans, so that no class's {@code toString} gets into one.
 */
public final class DigestText {
  private final StringJoiner fields;

  public DigestText(String label) {
    fields = new StringJoiner(", ", label + "[", "]");
  }

  public DigestText add(String name, @Nullable String value) {
    fields.add(name + "=" + text(value));
    return this;
  }

  public DigestText add(String name, @Nullable Number whole) {
    return add(name, whole == null ? null : Long.toString(whole.longValue()));
  }

  public DigestText add(String name, @Nullable Boolean value) {
    return add(name, value == null ? null : Boolean.toString(value));
  }

  public String text() {
    return fields.toString();
  }

  public static String text(@Nullable String value) {
    return requireNonNullElse(value, "null");
  }

  public static String list(List<String> texts) {
    return "[" + String.join(", ", texts) + "]";
  }

  public static <T> String list(List<T> values, Function<T, String> spelling) {
    return list(values.stream().map(spelling).toList());
  }

  /** Stands for a text that need only be compared, and may hold a secret. */
  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }
}
