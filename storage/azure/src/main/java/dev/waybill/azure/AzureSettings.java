package dev.waybill.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.ClientSecretCredentialBuilder;
import dev.waybill.api.storage.StoreAccess;
import dev.waybill.api.storage.StoreUrl;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a container: from the URL, else from the environment.
 *
 * @param endpoint of the account; of no use beside a connection string
 * @param access holds the connection string, if a key or a signature is used
 * @param remedy what to do if these credentials are refused
 */
record AzureSettings(
    String container,
    String endpoint,
    @Nullable TokenCredential identity,
    StoreAccess access,
    String remedy) {
  private static final String CONNECTION_STRING = "connection_string";
  private static final List<String> PRINCIPAL = List.of("tenant_id", "client_id", "client_secret");
  private static final List<String> NAMES =
      Stream.concat(
              Stream.of("account", "endpoint", "anonymous", "account_key", CONNECTION_STRING),
              PRINCIPAL.stream())
          .toList();
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:(?<first>[^@]+)@)?(?<account>\\w+)(?:\\.(?:blob|dfs)\\.(?<cloud>[^/]+))?(?:/(?<last>.+))?");

  /**
   * @param chain the identity of this machine or user, if it has one
   */
  static AzureSettings of(
      StoreUrl url, Map<String, String> environment, Supplier<Optional<TokenCredential>> chain) {
    Map<String, String> given = url.settings();
    if (!given.containsKey("sig")) {
      url.allowSettings(NAMES);
    }
    Matcher address = ADDRESS.matcher(url.bucket());
    boolean full = url.bucket().matches(".*[@/].*") && address.matches();
    String container = full ? first(address.group("first"), address.group("last")) : url.bucket();
    String named = first(full ? address.group("account") : null, given.get("account"));
    String usual =
        first(
            environment.get("AZURE_STORAGE_ACCOUNT"),
            environment.get("AZURE_STORAGE_ACCOUNT_NAME"));
    String account = first(named, usual);
    boolean anonymous = Boolean.TRUE.equals(url.flag("anonymous"));
    boolean ownCredentials =
        anonymous || Stream.of("account_key", "sig", "client_secret").anyMatch(given::containsKey);

    // What the environment holds for one account is never sent to another.
    String shared = environment.getOrDefault("AZURE_STORAGE_CONNECTION_STRING", "");
    boolean sharedFits =
        !ownCredentials
            && !given.containsKey("endpoint")
            && (named.isEmpty()
                || shared.matches("(?s).*(AccountName=|//)" + Pattern.quote(named) + "([;.].*)?"));
    String connection = first(given.get(CONNECTION_STRING), sharedFits ? shared : null);
    if (!connection.isEmpty()) {
      return keyed(container, connection, "the connection string");
    }
    if (!account.matches("[a-z0-9]+")) {
      throw url.invalid(
          "no storage account is named in lower-case letters and digits; add ?account=NAME, or set AZURE_STORAGE_ACCOUNT or AZURE_STORAGE_CONNECTION_STRING");
    }
    String cloud = first(full ? address.group("cloud") : null, "core.windows.net");
    String endpoint =
        url.endpoint(first(given.get("endpoint"), account + ".blob." + cloud)).toString();
    Map<String, String> fallback =
        !ownCredentials && (usual.isEmpty() || usual.equals(account)) ? environment : Map.of();

    String key =
        first(
            given.get("account_key"),
            fallback.get("AZURE_STORAGE_KEY"),
            fallback.get("AZURE_STORAGE_ACCOUNT_KEY"));
    if (!key.isEmpty()) {
      requireBase64(url, key);
      return keyed(
          container,
          "DefaultEndpointsProtocol=%s;AccountName=%s;AccountKey=%s;BlobEndpoint=%s"
              .formatted(endpoint.substring(0, endpoint.indexOf(':')), account, key, endpoint),
          "the account's name and key");
    }
    String signature = first(signature(url), fallback.get("AZURE_STORAGE_SAS_TOKEN"));
    if (!signature.isEmpty()) {
      return keyed(
          container,
          "BlobEndpoint="
              + endpoint
              + ";SharedAccessSignature="
              + signature.replaceFirst("^\\?", ""),
          "that the shared access signature is whole, has not expired and allows this");
    }
    if (anonymous) {
      return open(container, endpoint, account, "it is not public, so remove anonymous=true");
    }
    if (!endpoint.startsWith("https:")) {
      throw url.invalid(
          "an identity's token is sent only over HTTPS; give account_key, a signature or anonymous=true");
    }
    return identified(url, environment, container, endpoint, account, chain);
  }

  private static AzureSettings identified(
      StoreUrl url,
      Map<String, String> environment,
      String container,
      String endpoint,
      String account,
      Supplier<Optional<TokenCredential>> chain) {
    Map<String, String> given = url.settings();
    String tenant = first(given.get("tenant_id"), environment.get("AZURE_TENANT_ID"));
    String client = first(given.get("client_id"), environment.get("AZURE_CLIENT_ID"));
    String secret = first(given.get("client_secret"), environment.get("AZURE_CLIENT_SECRET"));
    String role = "has a Storage Blob Data role on this container";
    if (!secret.isEmpty() || PRINCIPAL.stream().anyMatch(given::containsKey)) {
      if (!tenant.matches("[A-Za-z0-9.-]+") || client.isEmpty() || secret.isEmpty()) {
        throw url.invalid(
            "part of the service principal is missing or malformed; give tenant_id, client_id and client_secret");
      }
      return new AzureSettings(
          container,
          endpoint,
          new ClientSecretCredentialBuilder()
              .tenantId(tenant)
              .clientId(client)
              .clientSecret(secret)
              .build(),
          new StoreAccess(
              "azure",
              Map.of(
                  "provider",
                  "service_principal",
                  "account_name",
                  account,
                  "tenant_id",
                  tenant,
                  "client_id",
                  client),
              Map.of("client_secret", secret)),
          "check the service principal's ids and secret, and that it " + role);
    }
    AzureSettings without =
        open(
            container,
            endpoint,
            account,
            "no credentials were found, so set AZURE_STORAGE_CONNECTION_STRING or AZURE_STORAGE_KEY, or run az login");
    return chain
        .get()
        .map(
            identity ->
                new AzureSettings(
                    container,
                    endpoint,
                    identity,
                    without.access(),
                    "check that the signed-in identity "
                        + role
                        + "; for a public one add ?anonymous=true"))
        .orElse(without);
  }

  private static AzureSettings open(
      String container, String endpoint, String account, String remedy) {
    return new AzureSettings(
        container,
        endpoint,
        null,
        new StoreAccess("azure", Map.of("account_name", account), Map.of()),
        remedy);
  }

  private static AzureSettings keyed(String container, String connection, String toCheck) {
    return new AzureSettings(
        container,
        "",
        null,
        new StoreAccess("azure", Map.of(), Map.of(CONNECTION_STRING, connection)),
        "check " + toCheck);
  }

  /** A shared access signature stands in the URL as the portal gives it. */
  private static String signature(StoreUrl url) {
    return !url.settings().containsKey("sig")
        ? ""
        : Stream.of(url.query().split("&", -1))
            .filter(part -> part.matches("(s[a-z]{1,5}|rsc[cdelt])=.*"))
            .collect(Collectors.joining("&"));
  }

  private static void requireBase64(StoreUrl url, String key) {
    try {
      Base64.getDecoder().decode(key);
    } catch (IllegalArgumentException e) {
      throw url.invalid("the account key is not Base64; copy it again, whole");
    }
  }

  @Nullable String connectionString() {
    return access.secrets().get(CONNECTION_STRING);
  }

  /** The first that is set, or else an empty text. */
  private static String first(@Nullable String... values) {
    for (String value : values) {
      if (value != null && !value.isBlank()) {
        return value.strip();
      }
    }
    return "";
  }
}
