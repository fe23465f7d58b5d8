package dev.waybill.s3;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreUrl;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;

/**
 * How to reach a bucket: from the URL, else from the environment, else from the profile.
 *
 * @param endpoint null for Amazon's own
 * @param remedy what to do if these credentials are refused
 */
record S3Settings(
    @Nullable URI endpoint,
    String region,
    boolean pathStyle,
    boolean google,
    AwsCredentialsProvider credentials,
    String remedy) {
  private static final List<String> NAMES =
      List.of(
          "endpoint",
          "region",
          "path_style",
          "profile",
          "anonymous",
          "access_key_id",
          "secret_access_key",
          "session_token");

  /** Backblaze, Wasabi and Amazon name the region in the host. */
  private static final Pattern REGION_IN_HOST = Pattern.compile("^s3\\.([a-z]+-[a-z]+-\\d+)\\.");

  /**
   * @param chain where credentials come from if the URL says nothing of them
   */
  static S3Settings of(
      StoreUrl url,
      Map<String, String> environment,
      ProfileFile profiles,
      Supplier<AwsCredentialsProvider> chain) {
    url.allowSettings(NAMES);
    Map<String, String> given = url.settings();
    String name = first(given.get("profile"), environment.get("AWS_PROFILE")).orElse("default");
    if (given.containsKey("profile") && profiles.profile(name).isEmpty()) {
      throw url.invalid("there is no profile " + Texts.quote(name) + "; check ~/.aws/config");
    }
    Map<String, String> profile = profiles.profile(name).map(Profile::properties).orElse(Map.of());
    String ofProfile =
        first(
                profiles
                    .getSection("services", profile.getOrDefault("services", ""))
                    .flatMap(services -> services.property("s3.endpoint_url"))
                    .orElse(null),
                profile.get("endpoint_url"))
            .orElse(null);
    // A profile that the URL names is about this bucket; the environment is about all of them.
    Map<String, String> named = given.containsKey("profile") ? profile : Map.of();
    URI endpoint =
        first(
                given.get("endpoint"),
                given.containsKey("profile") ? ofProfile : null,
                environment.get("AWS_ENDPOINT_URL_S3"),
                environment.get("AWS_ENDPOINT_URL"),
                ofProfile)
            .map(url::endpoint)
            .orElse(null);
    Matcher inHost = REGION_IN_HOST.matcher(endpoint == null ? "" : endpoint.getHost());
    String region =
        first(
                given.get("region"),
                inHost.find() ? inHost.group(1) : null,
                named.get("region"),
                environment.get("AWS_REGION"),
                environment.get("AWS_DEFAULT_REGION"),
                profile.get("region"))
            .orElse("us-east-1");
    if (!region.matches("[\\w-]+")) {
      throw url.invalid(Texts.quote(region) + " is no region; give one such as eu-west-1");
    }
    String style = profile.getOrDefault("s3.addressing_style", "auto");
    boolean pathStyle =
        Objects.requireNonNullElse(
            url.flag("path_style"),
            style.equals("path") || (endpoint != null && !style.equals("virtual")));
    Credentials credentials = credentials(url, profiles, chain);
    return new S3Settings(
        endpoint, region, pathStyle, false, credentials.provider(), credentials.remedy());
  }

  static S3Settings google(StoreUrl url, String endpoint, String keyId, String secret) {
    return new S3Settings(
        url.endpoint(endpoint),
        "auto",
        true,
        true,
        StaticCredentialsProvider.create(AwsBasicCredentials.create(keyId, secret)),
        "check the HMAC key and what its account may do in this bucket");
  }

  private record Credentials(AwsCredentialsProvider provider, String remedy) {}

  private static Credentials credentials(
      StoreUrl url, ProfileFile profiles, Supplier<AwsCredentialsProvider> chain) {
    Map<String, String> given = url.settings();
    if (Boolean.TRUE.equals(url.flag("anonymous"))) {
      return new Credentials(
          AnonymousCredentialsProvider.create(), "it is not public, so remove anonymous=true");
    }
    if (Stream.of("access_key_id", "secret_access_key", "session_token")
        .anyMatch(given::containsKey)) {
      String id = given.getOrDefault("access_key_id", "").strip();
      String secret = given.getOrDefault("secret_access_key", "").strip();
      String token = given.getOrDefault("session_token", "").strip();
      if (id.isEmpty() || secret.isEmpty()) {
        throw url.invalid("half of a key is missing; give access_key_id and secret_access_key");
      }
      return new Credentials(
          StaticCredentialsProvider.create(
              token.isEmpty()
                  ? AwsBasicCredentials.create(id, secret)
                  : AwsSessionCredentials.create(id, secret, token)),
          "check access_key_id and secret_access_key, and what that key may do in this bucket");
    }
    String profile = given.get("profile");
    AwsCredentialsProvider provider =
        profile == null
            ? chain.get()
            : ProfileCredentialsProvider.builder()
                .profileFile(profiles)
                .profileName(profile)
                .build();
    try {
      provider.resolveCredentials();
      return new Credentials(
          provider,
          "check the keys in %s, and what they may do in this bucket; for a public one add ?anonymous=true"
              .formatted(
                  profile == null
                      ? "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or in the profile"
                      : "profile " + Texts.quote(profile)));
    } catch (SdkException | IllegalStateException | IllegalArgumentException e) {
      // The failure is not kept: it may quote what a credential process printed.
      if (profile != null) {
        throw new LoadException(
            ErrorCode.ACCESS_DENIED,
            "cannot open %s: profile %s gives no credentials; check it, or run aws sso login"
                .formatted(url, Texts.quote(profile)));
      }
      return new Credentials(
          AnonymousCredentialsProvider.create(),
          "no credentials were found, so set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or run aws sso login");
    }
  }

  private static Optional<String> first(@Nullable String... values) {
    return Stream.of(values).filter(value -> value != null && !value.isBlank()).findFirst();
  }

  @Override
  public String toString() {
    return endpoint + " " + region;
  }
}
