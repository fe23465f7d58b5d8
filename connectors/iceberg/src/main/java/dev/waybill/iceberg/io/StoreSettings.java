package dev.waybill.iceberg.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.storage.Renewal;
import dev.waybill.api.storage.StoreUrl;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.io.StorageCredential;
import org.jspecify.annotations.Nullable;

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

  /** Enough for an upload that has begun. */
  private static final Duration RENEWED_EARLY = Duration.ofMinutes(5);

  private static final Duration LEAST_BETWEEN_RENEWALS = Duration.ofSeconds(1);

  private final Map<String, String> given;
  private Map<String, String> config;
  private List<StorageCredential> credentials = List.of();
  private @Nullable Supplier<StoreSettings> renewed;
  private Instant received = Instant.now();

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

  synchronized List<StorageCredential> credentials() {
    return credentials;
  }

  synchronized void credentials(List<StorageCredential> vended) {
    credentials = List.copyOf(vended);
  }

  synchronized void renewFrom(Supplier<StoreSettings> source) {
    renewed = source;
  }

  /** How to reach the bucket of a file, now and later. */
  Renewal of(StoreUrl file) {
    return new Renewal() {
      @Override
      public StoreUrl current() {
        return bucket(file, null);
      }

      @Override
      public StoreUrl afterRefusal(StoreUrl refused) {
        return bucket(file, refused);
      }
    };
  }

  private synchronized StoreUrl bucket(StoreUrl file, @Nullable StoreUrl refused) {
    boolean wasRefused = refused != null && refused.query().equals(query(file));
    if (renewed != null && PLACE.containsAll(given.keySet()) && (wasRefused || runsOut())) {
      received = Instant.now();
      try {
        StoreSettings fresh = renewed.get();
        config = fresh.config;
        credentials = fresh.credentials();
      } catch (RuntimeException e) {
        // The old ones may still do. If not, the store's refusal is the failure.
      }
    }
    return new StoreUrl(file.scheme(), file.bucket(), "", query(file));
  }

  /** Each store has its own name for the time, such as s3.session-token-expires-at-ms. */
  private boolean runsOut() {
    Instant now = Instant.now();
    Duration age = Duration.between(received, now);
    return age.compareTo(LEAST_BETWEEN_RENEWALS) > 0
        && Stream.concat(Stream.of(config), credentials.stream().map(StorageCredential::config))
            .flatMap(each -> each.entrySet().stream())
            .filter(
                entry ->
                    entry.getKey().contains("token-expires-at")
                        && entry.getValue().matches("\\d{1,18}"))
            .map(
                entry ->
                    Duration.between(now, Instant.ofEpochMilli(Long.parseLong(entry.getValue()))))
            .anyMatch(left -> left.compareTo(RENEWED_EARLY) < 0 && left.compareTo(age) < 0);
  }

  /** The query of a file's URL. */
  private String query(StoreUrl url) {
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
