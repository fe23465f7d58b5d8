package dev.waybill.motherduck.service;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and the token that opens it.
 *
 * @param host of the Postgres endpoint, perhaps with a port; null for the native client
 * @param database empty for the account's default one
 * @param rootCertificate a file of certificates to trust in place of Java's
 */
public record ServiceAddress(
    @Nullable String host, String database, String token, @Nullable String rootCertificate) {
  public static final String ENDPOINT_SCHEME = "md+pg";
  static final String TOKEN = "motherduck_token";
  private static final String ROOT_CERTIFICATE = "sslrootcert";

  public static ServiceAddress parse(Location location, Map<String, String> environment) {
    if (location.scheme().endsWith("+pg")) {
      ServerUrl url = ServerUrl.parse(location);
      if (url.hosts().isEmpty()) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "the md+pg URL has no host; write it as md+pg://pg.REGION-aws.motherduck.com/DATABASE");
      }
      Map<String, String> settings = new HashMap<>(url.parameters());
      settings.remove("sslmode", "verify-full");
      allowOnly(settings, List.of(TOKEN, ROOT_CERTIFICATE));
      return new ServiceAddress(
          url.hosts(),
          url.database(),
          token(url.password() != null ? url.password() : settings.get(TOKEN), environment),
          settings.get(ROOT_CERTIFICATE));
    }
    String[] parts = location.afterScheme().split("[?&]", -1);
    Map<String, String> settings = new HashMap<>();
    for (int i = 1; i < parts.length; i++) {
      String[] setting = parts[i].split("=", 2);
      // A word without a value may be a token, and so is not repeated.
      settings.put(
          setting.length == 2 ? setting[0] : "", ServerUrl.decode(setting[setting.length - 1]));
    }
    allowOnly(settings, List.of(TOKEN));
    return new ServiceAddress(null, parts[0], token(settings.get(TOKEN), environment), null);
  }

  private static void allowOnly(Map<String, String> settings, List<String> names) {
    for (String name : settings.keySet()) {
      if (!names.contains(name)) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            name.equals("sslmode")
                ? "the token is sent only over verified TLS; leave out sslmode, and name a private root certificate with sslrootcert=FILE"
                : "a MotherDuck URL has no setting %s; it takes only %s"
                    .formatted(Texts.quote(name), String.join(" and ", names)));
      }
    }
  }

  /** Without a token, the native client would open a browser and wait. */
  private static String token(@Nullable String given, Map<String, String> environment) {
    return Stream.of(given, environment.get(TOKEN), environment.get("MOTHERDUCK_TOKEN"))
        .filter(token -> token != null && !token.isBlank())
        .map(String::strip)
        .findFirst()
        .orElseThrow(
            () ->
                new LoadException(
                    ErrorCode.ACCESS_DENIED,
                    "MotherDuck needs an access token; create one in its settings, and put it in the environment variable motherduck_token"));
  }

  @Override
  public String toString() {
    return host == null ? "md:" + database : ENDPOINT_SCHEME + "://" + host + "/" + database;
  }
}
