package dev.waybill.api.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes into a store's URL what this process took from its environment and its files. */
final class PortableUrl {
  private static final Set<String> CREDENTIALS =
      Set.of(
          "anonymous",
          "access_key_id",
          "access_token",
          "account_key",
          "connection_string",
          "client_secret",
          "sig");

  private PortableUrl() {}

  static StoreUrl of(StoreUrl url, StoreAccess access, Map<String, String> environment) {
    Map<String, String> given = url.settings();
    Map<String, String> added = new TreeMap<>();
    Map<String, String> secrets = access.secrets();
    if (access.type().equals("s3")) {
      String scheme = "false".equals(access.settings().get("use_ssl")) ? "http://" : "https://";
      copy(access.settings(), "endpoint", added, "endpoint");
      added.computeIfPresent("endpoint", (name, address) -> scheme + address);
      copy(access.settings(), "region", added, "region");
      added.put("path_style", String.valueOf("path".equals(access.settings().get("url_style"))));
    }
    // A role's keys soon expire, and each machine can get its own.
    boolean ofRole =
        secrets.containsKey("session_token")
            && !given.containsKey("profile")
            && !environment.containsKey("AWS_SESSION_TOKEN");
    if (!ofRole && Collections.disjoint(given.keySet(), CREDENTIALS)) {
      copy(secrets, "key_id", added, "access_key_id");
      copy(secrets, "secret", added, "secret_access_key");
      for (String name : List.of("session_token", "connection_string", "client_secret")) {
        copy(secrets, name, added, name);
      }
      if (secrets.containsKey("client_secret")) {
        copy(access.settings(), "tenant_id", added, "tenant_id");
        copy(access.settings(), "client_id", added, "client_id");
      }
      if (!secrets.containsKey("connection_string")) {
        copy(access.settings(), "account_name", added, "account");
      }
    }
    added.keySet().removeAll(given.keySet());
    Stream<String> kept =
        Stream.of(url.query().split("&(?=[\\w-]+=)", -1))
            .filter(setting -> !setting.isEmpty() && !setting.matches("(?is)profile=.*"));
    Stream<String> more =
        added.entrySet().stream().map(each -> each.getKey() + "=" + encode(each.getValue()));
    return new StoreUrl(
        url.scheme(), url.bucket(), url.key(), Stream.concat(kept, more).collect(joining("&")));
  }

  private static void copy(
      Map<String, String> from, String name, Map<String, String> to, String setting) {
    Optional.ofNullable(from.get(name)).ifPresent(value -> to.put(setting, value));
  }

  static String encode(String value) {
    return URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }
}
