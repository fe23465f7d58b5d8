package dev.waybill.iceberg.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.storage.StoreUrl;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.iceberg.io.StorageCredential;

/** How to reach a table's store: by what the user gave, or else by what the catalog hands out. */
public final class StoreSettings {
  private static final Map<String, String> S3 =
      Map.of(
          "s3.endpoint", "endpoint",
          "client.region", "region",
          "s3.region", "region",
          "s3.path-style-access", "path_style",
          "s3.access-key-id", "access_key_id",
          "s3.secret-access-key", "secret_access_key",
          "s3.session-token", "session_token");
  private static final Map<String, String> GOOGLE =
      Map.of("gcs.service.host", "endpoint", "gcs.oauth2.token", "access_token");
  private static final Set<String> PLACE =
      Set.of("endpoint", "region", "path_style", "retries", "page_size", "account");

  private final Map<String, String> given;
  private final Map<String, String> config;
  private volatile List<StorageCredential> credentials = List.of();

  /**
   * Joins both.
   *
   * @param given by the names that a store's URL has
   * @param config the catalog's, by the names of Iceberg's library
   */
  public StoreSettings(Map<String, String> given, Map<String, String> config) {
    this.given = given;
    this.config = config;
  }

  List<StorageCredential> credentials() {
    return credentials;
  }

  void credentials(List<StorageCredential> vended) {
    credentials = List.copyOf(vended);
  }

  /** The query of a file's URL. */
  String query(StoreUrl url) {
    Map<String, String> offered = new TreeMap<>(config);
    credentials.stream()
        .filter(
            credential ->
                url.canonical()
                    .replaceFirst("^s3a:", "s3:")
                    .startsWith(credential.prefix().replaceFirst("^s3a:", "s3:")))
        .sorted(Comparator.comparingInt(credential -> credential.prefix().length()))
        .forEach(credential -> offered.putAll(credential.config()));
    boolean ownCredentials = !PLACE.containsAll(given.keySet());
    Map<String, String> names =
        url.scheme().startsWith("s3") ? S3 : url.scheme().startsWith("g") ? GOOGLE : Map.of();
    Map<String, String> settings = new TreeMap<>();
    StringJoiner query = new StringJoiner("&");
    offered.forEach(
        (name, value) -> {
          String setting = names.get(name);
          if (setting != null && (!ownCredentials || PLACE.contains(setting))) {
            settings.put(setting, value);
          } else if (!ownCredentials
              && name.equals("adls.sas-token." + url.bucket().replaceFirst(".*@", ""))) {
            query.add(value.replaceFirst("^\\?", ""));
          }
        });
    settings.putAll(given);
    settings.forEach(
        (name, value) ->
            query.add(name + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20")));
    return query.toString();
  }
}
