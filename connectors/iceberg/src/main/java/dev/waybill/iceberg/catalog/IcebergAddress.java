package dev.waybill.iceberg.catalog;

import static dev.waybill.api.Texts.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreUrl;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What follows {@code iceberg:}: a REST catalog with its settings, or one table's files. */
public final class IcebergAddress {
  private static final String STORE = "store.";
  private static final List<String> NAMES =
      List.of(
          "warehouse", "namespace", "token", "client_id", "client_secret", "scope", "oauth_url");

  private final Location location;
  private final Location inner;
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> storeSettings = new HashMap<>();

  public IcebergAddress(Location location, Map<String, String> environment) {
    this.location = location;
    inner = Location.of(location.afterScheme());
    if (inner.text().isEmpty()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "iceberg: names nothing; write iceberg:https://HOST/PATH for a catalog, or iceberg:FOLDER for a table");
    }
    if (isCatalog()) {
      readSettings(environment);
    }
  }

  private void readSettings(Map<String, String> environment) {
    StoreUrl url = StoreUrl.parse(inner);
    if (url.bucket().contains("@")) {
      throw invalid(
          "a catalog takes no login before its host; give token, or client_id and client_secret, after a question mark");
    }
    for (String setting :
        url.query().isEmpty() ? new String[0] : url.query().split("&(?=[\\w.-]+=)", -1)) {
      String[] parts = setting.split("=", 2);
      if (parts.length == 2 && parts[0].startsWith(STORE)) {
        storeSettings.put(parts[0].substring(STORE.length()), ServerUrl.decode(parts[1]));
      } else if (parts.length == 2 && NAMES.contains(parts[0])) {
        settings.put(parts[0], ServerUrl.decode(parts[1]));
      } else {
        // What has no name may be a token.
        throw invalid(
            "there is no setting %s; use %s, or store.NAME"
                .formatted(
                    parts.length == 2 ? quote(parts[0]) : "without a name",
                    String.join(", ", NAMES)));
      }
    }
    List<String> credentials =
        settings.containsKey("token")
            ? List.of()
            : settings.containsKey("client_id") || settings.containsKey("client_secret")
                ? List.of("client_id", "client_secret")
                : List.of("token", "client_id", "client_secret");
    for (String name : credentials) {
      String value = environment.getOrDefault("ICEBERG_" + name.toUpperCase(Locale.ROOT), "");
      if (!value.isBlank()) {
        settings.putIfAbsent(name, value.strip());
      }
    }
    if (settings.containsKey("client_id")
        && !settings.containsKey("client_secret")
        && !settings.containsKey("token")) {
      throw invalid("client_id has no secret; set ICEBERG_CLIENT_SECRET");
    }
  }

  private LoadException invalid(String causeAndRemedy) {
    return new LoadException(ErrorCode.INVALID_OPTION, this + ": " + causeAndRemedy);
  }

  public boolean isCatalog() {
    return inner.isWeb();
  }

  public void requireCatalog() {
    if (!isCatalog()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          this
              + " is no catalog, and only a catalog can commit to a table safely; name one, as in iceberg:https://HOST/PATH?warehouse=NAME");
    }
  }

  /** A table's folder or metadata file, with a store's settings. */
  public Location files() {
    return inner;
  }

  /** The namespace of a table that is named without one. */
  public String namespace() {
    return settings.getOrDefault("namespace", "default");
  }

  /** For the stores that hold a catalog's tables, by the names that a store's URL has. */
  Map<String, String> storeSettings() {
    return storeSettings;
  }

  /** The settings, secrets included, by the names of Iceberg's client. */
  public Map<String, String> catalogProperties() {
    String uri = StoreUrl.parse(inner).canonical().replaceFirst("(/v1)?/*$", "");
    Map<String, String> properties = new HashMap<>();
    properties.put("uri", uri);
    Stream.of("warehouse", "scope")
        .filter(settings::containsKey)
        .forEach(name -> properties.put(name, settings.get(name)));
    if (settings.containsKey("token")) {
      properties.put("token", settings.get("token"));
      properties.put("token-refresh-enabled", "false");
    } else if (settings.containsKey("client_secret")) {
      String id = settings.get("client_id");
      properties.put("credential", (id == null ? "" : id + ":") + settings.get("client_secret"));
      // Few servers exchange an old token for a new one, and all take the secret again.
      properties.put("token-exchange-enabled", "false");
    } else {
      return properties;
    }
    properties.put("rest.auth.type", "oauth2");
    properties.put(
        "oauth2-server-uri", settings.getOrDefault("oauth_url", uri + "/v1/oauth/tokens"));
    return properties;
  }

  /** Removes the secrets, those of the environment too, from a server's text. */
  public String redact(String text) {
    String result = text;
    for (String name : List.of("token", "client_secret")) {
      String secret = settings.getOrDefault(name, "");
      if (!secret.isEmpty()) {
        result = result.replace(secret, "***").replace(URLEncoder.encode(secret, UTF_8), "***");
      }
    }
    return Location.redactUrls(location.redact(result))
        .replaceAll("(?i)\\bBearer [\\w.~+/=-]{8,}", "Bearer ***");
  }

  /** Tells this catalog from any other. Holds no secret. */
  public String identity() {
    return shown() + "?" + settings.getOrDefault("warehouse", "");
  }

  /** Without any settings. */
  public Location shown() {
    return Location.of(
        "iceberg:"
            + (inner.afterScheme().startsWith("//")
                    && !inner.scheme().isEmpty()
                    && !inner.scheme().equals("file")
                ? StoreUrl.parse(inner).canonical()
                : inner.text()));
  }

  @Override
  public String toString() {
    return Texts.printable(shown().toString());
  }
}
