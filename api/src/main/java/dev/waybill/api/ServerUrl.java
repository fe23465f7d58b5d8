package dev.waybill.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code scheme://user:password@host:port/database?name=value}, percent-decoded. A
 * password may also be written as it is, whatever characters it holds.
 *
 * @param hosts {@code host[:port]}, several with commas between them, or empty
 */
public record ServerUrl(
    @Nullable String user,
    @Nullable String password,
    String hosts,
    String database,
    Map<String, String> parameters) {
  private static final String HOST = "(?:\\[[\\w:.%]+\\]|[\\w.%\\\\-]*)(?::\\d{1,5})?";
  static final Pattern SPELLING =
      Pattern.compile(
          "[A-Za-z][\\w+:]*://(?:(?<user>[^:/?;]*)(?::(?<password>.*?))?@)??"
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*)")
              + "(?:/(?<database>[^?@]*))?(?:\\?(?<parameters>[\\w.-]+=.*)?)?",
          Pattern.DOTALL);
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

  public static ServerUrl parse(Location location) {
    Matcher url = SPELLING.matcher(location.text());
    if (!url.matches()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read the %s URL; write it as %<s://USER:PASSWORD@HOST:PORT/DATABASE"
              .formatted(location.scheme()));
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    if (url.group("parameters") != null) {
      for (String parameter : url.group("parameters").split("&(?=[\\w.-]+=)", -1)) {
        int equals = parameter.indexOf('=');
        parameters.put(parameter.substring(0, equals), decode(parameter.substring(equals + 1)));
      }
    }
    return new ServerUrl(
        url.group("user") == null ? null : decode(url.group("user")),
        url.group("password") == null ? null : decode(url.group("password")),
        decode(url.group("hosts")),
        url.group("database") == null ? "" : decode(url.group("database")),
        Collections.unmodifiableMap(parameters));
  }

  /** Decodes valid escapes only: a plus or a lone percent sign stands for itself. */
  public static String decode(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
  }

  @Override
  public String toString() {
    return hosts + "/" + database;
  }
}
