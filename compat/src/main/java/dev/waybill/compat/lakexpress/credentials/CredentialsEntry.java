package dev.waybill.compat.lakexpress.credentials;

import dev.waybill.api.Texts;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One entry of the credentials file. Its values may be secrets, and its keys are none. */
public final class CredentialsEntry {
  private final String id;
  private final Map<String, String> top;
  private final Map<String, String> info;
  private final Set<String> unread = new TreeSet<>();

  CredentialsEntry(String id, Map<String, String> top, Map<String, String> info) {
    this.id = id;
    this.top = top;
    this.info = info;
    unread.addAll(top.keySet());
    unread.addAll(info.keySet());
    unread.removeAll(
        LakeXpressFlags.names("ds_type storage_type auth_mode catalog_type description"));
  }

  String id() {
    return id;
  }

  public String type() {
    String type = word("ds_type").isEmpty() ? word("storage_type") : word("ds_type");
    if (type.isEmpty()) {
      throw invalid("has no ds_type; add one, such as postgres or s3");
    }
    return type;
  }

  /** A value beside {@code info}, in lower case; empty if there is none. */
  String word(String key) {
    return top.getOrDefault(key, "").toLowerCase(Locale.ROOT);
  }

  /** The {@code auth_mode}, which must be one of these. The first is the default. */
  String mode(String... modes) {
    String mode = word("auth_mode").isEmpty() ? modes[0] : word("auth_mode");
    if (!List.of(modes).contains(mode)) {
      throw invalid(
          "has the auth_mode %s, which is not supported for %s; use %s"
              .formatted(Texts.quote(mode), type(), String.join(" or ", modes)));
    }
    return mode;
  }

  /** The value in {@code info} of the first of these spellings that has one. */
  @Nullable String find(String... keys) {
    List.of(keys).forEach(unread::remove);
    return Arrays.stream(keys)
        .map(key -> info.getOrDefault(key, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(null);
  }

  String get(String... keys) {
    String value = find(keys);
    if (value == null) {
      throw invalid("has no %s in its info; add it".formatted(String.join(" or ", keys)));
    }
    return value;
  }

  /** Copies a value, if there is one, into a URL's settings. */
  void copy(Map<String, String> settings, String setting, String... keys) {
    Optional.ofNullable(find(keys)).ifPresent(value -> settings.put(setting, value));
  }

  /** Refuses a key for TLS that nothing has read, as the connection would be less safe for it. */
  void refuseUnreadTls() {
    for (String key : unread) {
      if (key.matches("(?i).*(ssl|tls|encrypt).*")
          && !info.getOrDefault(key, word(key)).matches("(?i)|false|no|disabled?")) {
        throw invalid(
            "has %s, which would have no effect; leave it out, and ask for TLS with sslmode, or for SQL Server with encrypt"
                .formatted(Texts.quote(key)));
      }
    }
  }

  Optional<String> notice() {
    return unread.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the entry %s has %s, which Waybill does not use"
                .formatted(Texts.quote(id), String.join(", ", unread)));
  }

  public Exit.Failure unsupported(String role, String choices) {
    return invalid(
        "is of type %s, which Waybill does not have as %s; use %s"
            .formatted(Texts.quote(type()), role, choices));
  }

  Exit.Failure invalid(String problem) {
    return Exit.CONFIGURATION.because("the entry %s %s".formatted(Texts.quote(id), problem));
  }
}
