package dev.waybill.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.Serializable;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where data comes from or goes to, as the user wrote it. {@link #toString} hides its secrets. */
public final class Location implements Serializable {
  private static final String HIDDEN = "***";
  // Two letters at least, so that a Windows drive is no scheme.
  private static final Pattern SCHEME = Pattern.compile("^([A-Za-z][A-Za-z0-9+]+):");
  private static final Pattern SECRET_SETTING =
      Pattern.compile(
          "(?i)[?&;:(][\\w.-]*(?:password|passphrase|pwd|secret|token|signature|sig|credential|mechanismproperties|account_?key|access_key(?:_id)?)\\d?\\s*=(\\{(?:[^}]|\\}\\})*\\}|.*?(?=[&;][\\w .-]+=|;?$))",
          Pattern.DOTALL);
  private static final Pattern USER_AND_PASSWORD =
      Pattern.compile("(?:://[^:/?;]*:|^jdbc:oracle:\\w+:[^/@]+/)(.*)@", Pattern.DOTALL);
  // Connection strings of libpq and ODBC, which are no locations, and so end up in messages.
  private static final Pattern KEYWORD_SERVER =
      Pattern.compile(
          "(?i)(?:^|[\\s;])(?:host|hostaddr|dbname|user|server|dsn|uid|data source)\\s*=");
  private static final Pattern KEYWORD_PASSWORD =
      Pattern.compile(
          "(?is)(?:^|[\\s;])(?:password|pwd)\\s*=\\s*('(?:\\\\.|[^'])*'|\\{(?:[^}]|\\}\\})*\\}|.+?(?=[\\s;]\\w+\\s*=|;?$))");

  private static final Pattern URL_IN_TEXT = Pattern.compile("\\w+://[^\\s'\"]+");

  private static final Set<String> PATH_SCHEMES =
      Set.of("duckdb", "sqlite", "ducklake", "delta", "iceberg", "jdbc");

  private final String text;

  private Location(String text) {
    this.text = text;
  }

  public static Location of(String text) {
    return new Location(text);
  }

  /** The text as given, secrets included. Never put it in a message. */
  public String text() {
    return text;
  }

  /** What stands before the first colon, in lower case; empty for a plain path. */
  public String scheme() {
    Matcher scheme = SCHEME.matcher(text);
    return scheme.find() ? scheme.group(1).toLowerCase(Locale.ROOT) : "";
  }

  /** What follows the scheme and its colon. */
  public String afterScheme() {
    return scheme().isEmpty() ? text : text.substring(scheme().length() + 1);
  }

  /** This location with its path, if that is local and relative, starting at a folder. */
  public Location from(Path folder) {
    if (folder.toString().isEmpty()) {
      return this;
    }
    if (PATH_SCHEMES.contains(scheme())) {
      String rest =
          scheme().equals("sqlite") ? afterScheme().replaceFirst("^//", "") : afterScheme();
      // Of all JDBC URLs, only those with one of these schemes are known to hold a path.
      return scheme().equals("jdbc") && !PATH_SCHEMES.contains(of(rest).scheme())
          ? this
          : of(scheme() + ":" + of(rest).from(folder).text);
    }
    boolean stays =
        !scheme().isEmpty()
            || text.isEmpty()
            || isStandardStream()
            || text.startsWith("~/")
            || text.startsWith(":memory:")
            || new File(text).isAbsolute();
    return stays ? this : of(folder + File.separator + text.replaceFirst("^\\./(?=.)", ""));
  }

  /** Whether this is {@code -}: standard input as a source, and standard output as a target. */
  public boolean isStandardStream() {
    return text.equals("-");
  }

  /** Whether this is an HTTP or HTTPS URL. */
  public boolean isWeb() {
    return scheme().equals("http") || scheme().equals("https");
  }

  /** Whether the text ends with one of these extensions, in any letter case. */
  public boolean hasExtension(String... extensions) {
    String lower = text.toLowerCase(Locale.ROOT);
    return Arrays.stream(extensions).anyMatch(extension -> lower.endsWith("." + extension));
  }

  /** Hides the secrets of each URL in a text, such as a part of a query. */
  public static String redactUrls(String message) {
    return URL_IN_TEXT
        .matcher(message)
        .replaceAll(url -> Matcher.quoteReplacement(of(url.group()).toString()));
  }

  /** Removes this location's secrets, raw or escaped, from a text that a driver may have made. */
  public String redact(String message) {
    String result = message.replace(text, toString());
    for (int[] range : secretRanges()) {
      String raw = text.substring(range[0], range[1]);
      String decoded = ServerUrl.decode(raw);
      String encoded = URLEncoder.encode(decoded, UTF_8);
      for (String spelling :
          List.of(raw, decoded, encoded, encoded.replace("+", "%20"), decoded.replace("'", "''"))) {
        // Whole words only: a password "postgres" must not eat the scheme.
        result =
            result.replaceAll(
                "(?<![A-Za-z0-9])" + Pattern.quote(spelling) + "(?![A-Za-z0-9])", HIDDEN);
      }
    }
    return result;
  }

  private List<int[]> secretRanges() {
    List<int[]> ranges = new ArrayList<>();
    if (scheme().isEmpty()) {
      Matcher password = KEYWORD_PASSWORD.matcher(text);
      while (KEYWORD_SERVER.matcher(text).find() && password.find()) {
        ranges.add(new int[] {password.start(1), password.end(1)});
      }
      return ranges;
    }
    Matcher url = ServerUrl.SPELLING.matcher(text);
    Matcher loose = USER_AND_PASSWORD.matcher(text);
    int settingsStart = 0;
    if (url.matches()) {
      if (url.group("password") != null) {
        ranges.add(new int[] {url.start("password"), url.end("password")});
        settingsStart = url.end("password");
      }
    } else if (loose.find()) {
      // The password may end anywhere up to the last "@", and so may a setting that holds one.
      Matcher setting = SECRET_SETTING.matcher(text);
      settingsStart = loose.end(1);
      while (setting.find() && setting.start() < loose.end(1)) {
        settingsStart = Math.max(settingsStart, setting.end());
      }
      ranges.add(new int[] {loose.start(1), settingsStart});
    }
    Matcher setting = SECRET_SETTING.matcher(text).region(settingsStart, text.length());
    while (setting.find()) {
      ranges.add(new int[] {setting.start(1), setting.end(1)});
    }
    ranges.removeIf(range -> range[0] == range[1]);
    return ranges;
  }

  @Override
  public String toString() {
    StringBuilder shown = new StringBuilder();
    int position = 0;
    List<int[]> ranges = secretRanges();
    int query = isWeb() || scheme().equals("rest") ? text.indexOf('?') + 1 : 0;
    if (query > 0 && query < text.length()) {
      // Any part of a web URL's query string may be its signature.
      int start =
          ranges.stream()
              .filter(range -> range[1] >= query)
              .mapToInt(range -> range[0])
              .reduce(query, Math::min);
      ranges.removeIf(range -> range[1] >= query);
      ranges.add(new int[] {start, text.length()});
    }
    for (int[] range : ranges) {
      shown.append(text, position, range[0]).append(HIDDEN);
      position = range[1];
    }
    return shown.append(text, position, text.length()).toString();
  }
}
