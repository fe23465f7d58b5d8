package dev.waybill.rest;

import dev.waybill.api.Location;
import dev.waybill.api.options.RestOptions;
import dev.waybill.files.web.Reply;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The user's headers, which go to the first URL's origin and nowhere else. */
final class RestCredentials {
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]*");

  /** The JDK's client leaves these out, and does not say so. */
  private static final Pattern RESERVED_HEADER =
      Pattern.compile(
          "(?i)host|origin|via|upgrade|trailer|keep-alive|content-length|(content-)?transfer-encoding|sec-.*|access-control-request-.*");

  private static final Pattern QUERY = Pattern.compile("\\?[^\\s\"'=]+=[^\\s\"']*");
  private static final String AUTHORIZATION = "Authorization";
  private static final int SHORTEST_SECRET = 3;
  private static final Map<String, String> FOR_ANYONE =
      Map.of("Accept", "application/json, */*;q=0.1", "Accept-Encoding", "gzip");

  private final Location location;
  private final URI origin;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<String> secrets = new ArrayList<>();

  RestCredentials(Location location, RestAddress first, RestOptions options) {
    this.location = location;
    origin = first.uri();
    secrets.addAll(RestAddress.secrets(origin));
    Reply.login(location.text().replaceFirst("(?s).*?//([^/?#]*).*", "$1")).forEach(this::add);
    options.headers().forEach(this::add);
    options
        .headerVariables()
        .forEach((name, variable) -> add(name, read("--header-env", variable)));
    if (options.tokenVariable() != null) {
      String token = read("--token-env", options.tokenVariable());
      add(AUTHORIZATION, "Bearer " + token.replaceFirst("(?i)^Bearer +", ""));
    }
    FOR_ANYONE.forEach(headers::putIfAbsent);
  }

  private static String read(String option, String variable) {
    String value = System.getenv(variable);
    if (value == null || value.isBlank()) {
      // What does not look like a variable's name is likely the secret itself.
      throw RestSource.usage(
          "the environment variable %sof %s is not set; export it, and give the option its name without a $"
              .formatted(
                  variable.matches("[A-Z]+(_[A-Z0-9]+)+|[A-Z]{1,12}") ? variable + " " : "",
                  option));
    }
    return value.strip();
  }

  private void add(String name, String value) {
    if (!HEADER_NAME.matcher(name).matches()) {
      throw RestSource.usage(
          "a header's name has a colon, a space or the like; write it as NAME=VALUE");
    }
    if (RESERVED_HEADER.matcher(name).matches()) {
      throw RestSource.usage("the header %s cannot be set; leave it out".formatted(name));
    }
    if (!HEADER_VALUE.matcher(value).matches()) {
      throw RestSource.usage(
          "the header %s has a line break or a character beyond ASCII; correct its value"
              .formatted(name));
    }
    if (headers.put(name, value) != null) {
      throw RestSource.usage("the header %s is given twice; keep one".formatted(name));
    }
    secrets.add(value);
    secrets.add(value.substring(value.indexOf(' ') + 1));
  }

  boolean goTo(URI uri) {
    return Reply.isSameOrigin(uri, origin);
  }

  Map<String, String> headers(URI uri) {
    return goTo(uri) ? headers : FOR_ANYONE;
  }

  /** Hides what a server's text repeats of the headers and of the URL that it answers. */
  String hide(String text, URI asked) {
    List<String> all = new ArrayList<>(secrets);
    all.addAll(RestAddress.secrets(asked));
    all.removeIf(secret -> secret.length() < SHORTEST_SECRET);
    all.sort(Comparator.comparingInt(String::length).reversed());
    String result = QUERY.matcher(text.replace("\\/", "/")).replaceAll("?***");
    for (String secret : all) {
      result = result.replace(secret, "***");
    }
    return location.redact(result);
  }
}
