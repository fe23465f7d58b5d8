package dev.waybill.api.storage;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code s3://bucket/key?name=value}. A question mark that no {@code name=} follows
 * belongs to the key. {@link #toString} is the canonical URL, fit for a message.
 *
 * @param bucket all that stands between the scheme and the key; for a web server, its authority;
 *     for SFTP, that without its password, which joins the settings
 * @param key as written and never decoded, without a leading slash; may be empty
 * @param query as written, secrets included; may be empty
 */
public record StoreUrl(String scheme, String bucket, String key, String query)
    implements Serializable {
  private static final Pattern WEB =
      Pattern.compile("//([^/?#]+)/?([^?#]*)(?:\\?([^#]*))?(?:#.*)?", Pattern.DOTALL);
  private static final Pattern STORE =
      Pattern.compile("//([\\w.@$-]+)(?:/(.*?))??(?:\\?([A-Za-z][\\w-]+=.*))?", Pattern.DOTALL);
  private static final Pattern SFTP =
      Pattern.compile(
          "//(?:(?<user>[^:/?;]+)(?::(?<password>[^/]*))?@)?"
              + "(?<host>(?:\\[[\\w:.%]+\\]|[\\w.-]+)(?<port>:\\d{1,5})?)"
              + "/(?<key>.*?)(?:\\?(?<query>[A-Za-z][\\w-]+=.*))?",
          Pattern.DOTALL);
  private static final List<String> COMMON_SETTINGS = List.of("retries", "page_size");

  public static StoreUrl parse(Location location) {
    if (location.scheme().equals("sftp")) {
      return parseSftp(location);
    }
    Matcher url = (location.isWeb() ? WEB : STORE).matcher(location.afterScheme());
    if (!url.matches()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read the %s URL; write it as %<s://%s/PATH"
              .formatted(location.scheme(), location.isWeb() ? "HOST" : "BUCKET"));
    }
    String bucket = url.group(1);
    String key = url.group(2) == null ? "" : url.group(2);
    if (bucket.matches("[^@]+\\.(blob|dfs)\\.core\\..+") && !location.isWeb()) {
      // Azure's long form names the account first, and then the container.
      String[] steps = key.split("/", 2);
      bucket += "/" + steps[0];
      key = steps.length == 1 ? "" : steps[1];
    }
    return new StoreUrl(location.scheme(), bucket, key, url.group(3) == null ? "" : url.group(3));
  }

  private static StoreUrl parseSftp(Location location) {
    Matcher url = SFTP.matcher(location.afterScheme());
    if (!url.matches()) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read the sftp URL; write it as sftp://USER@HOST:PORT/PATH, with %2F for a slash in a password");
    }
    String user = url.group("user");
    String password = url.group("password");
    if (url.group("key").contains("@")
        && (password != null || (user == null && url.group("port") != null))) {
      // What looks like its host and path may be the rest of a password, so none of it is shown.
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot tell where the sftp URL's path begins, as it holds an @; write it as sftp://USER@HOST:PORT/PATH, with ?password=PASSWORD after it if there is one");
    }
    StringJoiner query = new StringJoiner("&");
    if (password != null) {
      query.add("password=" + PortableUrl.encode(ServerUrl.decode(password)));
    }
    if (url.group("query") != null) {
      query.add(url.group("query"));
    }
    return new StoreUrl(
        "sftp",
        (user == null ? "" : user + "@") + url.group("host"),
        url.group("key"),
        query.toString());
  }

  public boolean isSftp() {
    return scheme.equals("sftp");
  }

  /** Whether this is an HTTP(S) URL: one object, which cannot be listed or written. */
  public boolean isWeb() {
    return scheme.equals("http") || scheme.equals("https");
  }

  /** Another key of the same bucket, with the same settings. */
  public StoreUrl withKey(String otherKey) {
    return new StoreUrl(scheme, bucket, otherKey, query);
  }

  /** What has this name in the same folder. */
  public StoreUrl sibling(String name) {
    return withKey(key.substring(0, key.lastIndexOf('/') + 1) + name);
  }

  /** What the keys in this folder start with. */
  public String folderPrefix() {
    return key.isEmpty() || key.endsWith("/") ? key : key + "/";
  }

  /** Without settings or secrets: what a view or a catalog stores. */
  public String canonical() {
    return scheme
        + "://"
        + (isWeb() ? bucket.substring(bucket.lastIndexOf('@') + 1) : bucket)
        + "/"
        + key;
  }

  /** With settings and secrets, to be opened again. */
  public Location location() {
    return Location.of(scheme + "://" + bucket + "/" + key + (query.isEmpty() ? "" : "?" + query));
  }

  /** The settings, percent-decoded, by their names in lower case. */
  public Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    if (!isWeb() && !query.isEmpty()) {
      for (String setting : query.split("&(?=[\\w-]+=)", -1)) {
        int equals = setting.indexOf('=');
        settings.put(
            setting.substring(0, equals).toLowerCase(Locale.ROOT),
            ServerUrl.decode(setting.substring(equals + 1)));
      }
    }
    return settings;
  }

  /** Refuses any setting that is neither among these nor common to all stores. */
  public void allowSettings(Collection<String> names) {
    for (String name : settings().keySet()) {
      if (!names.contains(name) && !COMMON_SETTINGS.contains(name)) {
        throw invalid(
            "there is no setting %s; use %s, or write the wildcard ? as [!/]"
                .formatted(Texts.quote(name), String.join(", ", names)));
      }
    }
  }

  /** A setting that is true or false; null if it is not given. */
  public @Nullable Boolean flag(String name) {
    String value = settings().get(name);
    if (value != null && !value.matches("true|false")) {
      throw invalid("%s is %s; give true or false".formatted(name, Texts.quote(value)));
    }
    return value == null ? null : Boolean.valueOf(value);
  }

  int number(String name, int least, int most, int otherwise) {
    String value = settings().getOrDefault(name, String.valueOf(otherwise));
    int number = value.matches("[0-9]{1,9}") ? Integer.parseInt(value) : -1;
    if (number < least || number > most) {
      throw invalid(
          name + " is " + Texts.quote(value) + "; give a number from " + least + " to " + most);
    }
    return number;
  }

  /** Reads an endpoint, which is HTTPS unless it says otherwise. */
  public URI endpoint(String text) {
    try {
      URI endpoint = new URI((text.contains("://") ? "" : "https://") + text.replaceAll("/+$", ""));
      if (endpoint.getScheme().matches("https?")
          && endpoint.getHost() != null
          && endpoint.getUserInfo() == null
          && endpoint.getQuery() == null) {
        return endpoint;
      }
    } catch (URISyntaxException e) {
      // Refused below, without the text, which may hold a secret.
    }
    throw invalid("the endpoint is no URL; write it as https://HOST or http://HOST:PORT");
  }

  /** The refusal of a setting, from this URL or from the environment. */
  public LoadException invalid(String causeAndRemedy) {
    return new LoadException(ErrorCode.INVALID_OPTION, this + ": " + causeAndRemedy);
  }

  @Override
  public String toString() {
    return Texts.printable(canonical());
  }
}
