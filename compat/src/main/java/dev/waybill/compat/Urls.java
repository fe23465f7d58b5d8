package dev.waybill.compat;

import dev.waybill.api.ServerUrl;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.StringJoiner;

/** Spells the parts of a location. */
public final class Urls {
  private Urls() {}

  public static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  /** {@code ?name=value&...}, or nothing. */
  public static String query(Map<String, String> settings) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    settings.forEach(
        (name, value) ->
            query.add(name + "=" + encode(value).replace("%2F", "/").replace("%3A", ":")));
    return query.toString();
  }

  /** A database server's URL, with its secrets. */
  public static String ofServer(String scheme, ServerUrl url) {
    String login =
        (url.user() == null ? "" : encode(url.user()))
            + (url.password() == null ? "" : ":" + encode(url.password()));
    return "%s://%s%s%s%s"
        .formatted(
            scheme,
            login.isEmpty() ? "" : login + "@",
            url.hosts(),
            url.database().isEmpty() ? "" : "/" + encode(url.database()),
            query(url.parameters()));
  }
}
