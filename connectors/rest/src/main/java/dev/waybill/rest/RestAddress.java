package dev.waybill.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.storage.StoreException;
import dev.waybill.files.web.Reply;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A URL without its login, whose parameters keep the spelling that they were given. */
final class RestAddress {
  private static final Pattern SPELLING =
      Pattern.compile("(?is)(https?://)(?:[^/?#]*@)?([^/?#@]+)([^?#]*)(?:\\?([^#]*))?(?:#.*)?");
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)key|token|secret|sig|auth|pass|pwd|credential|appid");

  /** Only names that choose no records, as {@code author} and {@code project_key} do. */
  private static final Pattern CREDENTIAL_NAME =
      Pattern.compile(
          "(?i)(x|api|app|access|auth|oauth|client|consumer|private|subscription|hapi|[_-])*"
              + "(key|token|secret|password)|auth|sig|signature|appid");

  /** A value as long as this may be a secret, whatever its name. */
  private static final int LONG_VALUE = 8;

  private final String server;
  private final String path;
  private final List<String> parameters;

  private RestAddress(String server, String path, List<String> parameters) {
    this.server = server;
    this.path = path;
    this.parameters = parameters;
  }

  static RestAddress of(Location location) {
    Matcher url = SPELLING.matcher(location.afterScheme());
    if (!url.matches()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read the rest URL; write it as rest:https://HOST/PATH");
    }
    return new RestAddress(
        url.group(1) + url.group(2),
        url.group(3).isEmpty() ? "/" : url.group(3),
        split(url.group(4)));
  }

  private static List<String> split(@Nullable String query) {
    return query == null || query.isEmpty() ? List.of() : List.of(query.split("&", -1));
  }

  private static String name(String parameter) {
    int equals = parameter.indexOf('=');
    return ServerUrl.decode(equals < 0 ? parameter : parameter.substring(0, equals));
  }

  private static String value(String parameter) {
    return parameter.substring(parameter.indexOf('=') + 1);
  }

  private static boolean isSecret(String parameter) {
    return SECRET_NAME.matcher(name(parameter)).find();
  }

  /** The values of a URL's parameters that a message must not show. */
  static List<String> secrets(URI uri) {
    return split(uri.getRawQuery()).stream()
        .filter(parameter -> isSecret(parameter) || value(parameter).length() >= LONG_VALUE)
        .flatMap(parameter -> Stream.of(value(parameter), ServerUrl.decode(value(parameter))))
        .toList();
  }

  List<String> parameterNames() {
    return parameters.stream().map(RestAddress::name).toList();
  }

  @Nullable String parameter(String name) {
    return parameters.stream()
        .filter(parameter -> name(parameter).equals(name))
        .map(RestAddress::value)
        .findFirst()
        .orElse(null);
  }

  /** This address with a parameter added, or its value exchanged. */
  RestAddress with(String name, String value) {
    List<String> changed = new ArrayList<>(parameters);
    changed.removeIf(parameter -> name(parameter).equals(name));
    changed.add(encode(name) + "=" + encode(value));
    return new RestAddress(server, path, changed);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** The last part of the path, without {@code .json}; null if the path has none. */
  @Nullable String lastSegment() {
    String last = path.replaceFirst("(\\.json)?/*$", "").replaceFirst(".*/", "");
    return last.isEmpty() ? null : ServerUrl.decode(last);
  }

  /** What stays the same when a key is exchanged for a new one. */
  String withoutSecrets() {
    return server
        + path
        + parameters.stream()
            .filter(parameter -> !CREDENTIAL_NAME.matcher(name(parameter)).matches())
            .sorted()
            .toList();
  }

  URI uri() {
    try {
      return Reply.uri(
          server + path + (parameters.isEmpty() ? "" : "?" + String.join("&", parameters)));
    } catch (StoreException e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION, "the rest URL is malformed; check it");
    }
  }
}
