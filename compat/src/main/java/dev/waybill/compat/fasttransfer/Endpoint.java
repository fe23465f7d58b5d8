package dev.waybill.compat.fasttransfer;

import static dev.waybill.compat.fasttransfer.FastTransferFlags.usage;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.compat.Urls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One end of a transfer.
 *
 * @param location as {@code waybill load} takes it; null for DuckDB in memory
 */
record Endpoint(DatabaseKind kind, @Nullable Location location) {
  private static final Pattern SERVER =
      Pattern.compile(
          "(?i)(?:tcp:|//)?(?<host>\\[[\\w:.]+]|\\(local\\)|[\\w.-]+)(?:\\\\(?<instance>[\\w$#-]+))?"
              + "(?:\\s*[:,]\\s*(?<port>\\d{1,5}))?(?:/(?<service>[\\w.$#-]+))?");
  private static final Pattern ADBC_URI = Pattern.compile("(?i)uri=(postgres(?:ql)?://[^;]*);?");

  static Endpoint of(
      Side side, FastTransferFlags flags, HostEnvironment machine, List<String> warnings) {
    DatabaseKind kind = DatabaseKind.of(side, flags);
    Matcher uri = ADBC_URI.matcher(requireNonNullElse(flags.get(side.connectString()), ""));
    if (kind == DatabaseKind.POSTGRESQL && uri.matches()) {
      return new Endpoint(kind, Location.of(uri.group(1)));
    }
    Login login = Login.of(kind, side, flags, warnings);
    if (login.trusted() && (kind == DatabaseKind.MYSQL || kind == DatabaseKind.ORACLE)) {
      throw usage(
          "%s is not supported for %s; give %s and %s"
              .formatted(side.trusted(), flags.get(side.type()), side.user(), side.password()));
    }
    String location =
        switch (kind) {
          case DUCKDB -> file(login, side, warnings);
          case POSTGRESQL -> url("postgresql", login, side, Map.of());
          case MYSQL -> url("mysql", login, side, Map.of());
          case SQL_SERVER -> url("sqlserver", login, side, integratedLogin(login, machine));
          case ORACLE ->
              namesNoService(login) ? tnsUrl(login) : url("oracle", login, side, Map.of());
        };
    return new Endpoint(kind, location == null ? null : Location.of(location));
  }

  private static @Nullable String file(Login login, Side side, List<String> warnings) {
    if (login.user() != null || login.password() != null || login.trusted()) {
      warnings.add("DuckDB has no login, so that of %s is not needed".formatted(side.server()));
    }
    if (!login.server().equalsIgnoreCase(":memory:")) {
      return "duckdb:" + login.server();
    }
    if (side.equals(Side.TARGET)) {
      throw usage(side.server() + " :memory: would lose the rows; name a DuckDB file");
    }
    return null;
  }

  /** Only on Windows can the driver use the login of the session itself. */
  private static Map<String, String> integratedLogin(Login login, HostEnvironment machine) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (login.trusted()) {
      settings.put("integratedSecurity", "true");
      if (!machine.isWindows()) {
        settings.put("authenticationScheme", "JavaKerberos");
      }
    }
    return settings;
  }

  /** Whether the server is an alias in tnsnames.ora, or a whole descriptor. */
  private static boolean namesNoService(Login login) {
    return login.server().startsWith("(")
        || (login.server().matches("[\\w.-]+") && login.database() == null && login.port() == null);
  }

  private static String tnsUrl(Login login) {
    if (login.user() == null || login.password() == null) {
      throw usage("an Oracle alias or descriptor needs a user and a password; give both");
    }
    return "jdbc:oracle:thin:%s/\"%s\"@%s"
        .formatted(login.user(), login.password(), login.server());
  }

  private static String url(String scheme, Login login, Side side, Map<String, String> more) {
    Matcher server = SERVER.matcher(login.server());
    if (!server.matches()
        || (server.group("instance") != null && !scheme.equals("sqlserver"))
        || (server.group("service") != null && !scheme.equals("oracle"))
        || (login.port() != null && !login.port().matches("\\d{1,5}"))) {
      throw usage(
          "the server %s of %s cannot be read; write HOST, HOST:PORT or HOST,PORT, for SQL Server also HOST\\INSTANCE, and for Oracle HOST:PORT/SERVICE"
              .formatted(Texts.quote(Location.of(login.server()).toString()), side.type()));
    }
    String host = server.group("host").replaceFirst("(?i)^(\\.|\\(local\\))$", "localhost");
    String port = server.group("port") != null ? server.group("port") : login.port();
    String database = server.group("service") != null ? server.group("service") : login.database();
    Map<String, String> settings = new LinkedHashMap<>();
    // With a port, the instance need not be looked up.
    if (server.group("instance") != null && port == null) {
      settings.put("instanceName", server.group("instance"));
    }
    settings.putAll(more);
    settings.putAll(login.settings());
    boolean named = !login.trusted() || scheme.equals("postgresql");
    return Urls.ofServer(
        scheme,
        new ServerUrl(
            named ? login.user() : null,
            named ? login.password() : null,
            port == null ? host : host + ":" + port,
            requireNonNullElse(database, ""),
            settings));
  }

  /** Removes this end's password from a message. */
  String redact(String message) {
    return location == null ? message : location.redact(message);
  }
}
