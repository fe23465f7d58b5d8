package dev.waybill.gcs;

import dev.waybill.api.storage.StoreClient;
import dev.waybill.api.storage.StoreConnector;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.s3.S3Connector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code gs://BUCKET/KEY}: by Google's JSON API or, with an HMAC key, by the S3 protocol. */
public final class GcsConnector implements StoreConnector {
  private static final String KEY_ID = "access_key_id";
  private static final String SECRET = "secret_access_key";
  private static final List<String> NAMES =
      List.of("endpoint", "anonymous", "credentials_file", "access_token", KEY_ID, SECRET);

  @Override
  public Set<String> schemes() {
    return Set.of("gs", "gcs");
  }

  @Override
  public StoreClient open(StoreUrl url) {
    url.allowSettings(NAMES);
    Map<String, String> given = url.settings();
    boolean ownCredentials =
        Stream.of("credentials_file", "access_token", KEY_ID, SECRET).anyMatch(given::containsKey)
            || Boolean.TRUE.equals(url.flag("anonymous"));
    Map<String, String> environment = ownCredentials ? Map.of() : System.getenv();
    String endpoint = given.getOrDefault("endpoint", "storage.googleapis.com");
    String id = given.getOrDefault(KEY_ID, environment.getOrDefault("GS_ACCESS_KEY_ID", ""));
    String secret =
        given.getOrDefault(SECRET, environment.getOrDefault("GS_SECRET_ACCESS_KEY", ""));
    if (id.isBlank() != secret.isBlank()) {
      throw url.invalid("half of an HMAC key is missing; give its id and its secret");
    }
    return id.isBlank()
        ? GcsBucket.open(url, url.endpoint(endpoint))
        : S3Connector.openGoogle(url, endpoint, id.strip(), secret.strip());
  }
}
