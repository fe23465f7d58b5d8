package dev.waybill.compat.lakexpress.credentials;

import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.compat.Urls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database server's entry, as the parts of a URL. */
public record Server(ServerDialect dialect, ServerUrl url) {
  private static final Pattern LIBPQ_SETTING =
      Pattern.compile(
          "\\G\\s*(\\w+)\\s*=\\s*(?:'((?:\\\\.|[^'\\\\])*+)'|((?:\\\\.|[^\\s'\\\\])++))");
  private static final Pattern ODBC_SETTING =
      Pattern.compile("\\G[\\s;]*([\\w ]+?)\\s*=\\s*(?:\\{((?:[^}]|}})*+)}|([^;]*))");

  /** Null if the entry is no server that Waybill has. */
  public static @Nullable Server of(CredentialsEntry entry) {
    ServerDialect dialect = ServerDialect.named(entry.type());
    if (dialect == null) {
      return null;
    }
    String mode =
        switch (dialect) {
          case POSTGRESQL -> entry.mode("classic", "connection_string");
          case SQLSERVER -> entry.mode("classic", "integrated", "connection_string");
          case MYSQL, ORACLE -> entry.mode("classic");
        };
    ServerUrl url =
        !mode.equals("connection_string")
            ? fromKeys(entry, dialect, mode.equals("integrated"))
            : dialect == ServerDialect.POSTGRESQL ? fromLibpq(entry) : fromOdbc(entry);
    entry.refuseUnreadTls();
    return new Server(dialect, url);
  }

  private static ServerUrl fromKeys(
      CredentialsEntry entry, ServerDialect dialect, boolean integrated) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (dialect == ServerDialect.POSTGRESQL) {
      for (String key : List.of("sslmode", "sslrootcert", "sslcert", "sslkey")) {
        entry.copy(settings, key, key);
      }
    } else if (dialect == ServerDialect.MYSQL) {
      entry.copy(settings, "sslMode", "sslmode", "ssl_mode");
    } else if (dialect == ServerDialect.SQLSERVER) {
      entry.copy(settings, "encrypt", "encrypt");
      entry.copy(settings, "trustServerCertificate", "trust_server_certificate");
      entry.copy(settings, "applicationIntent", "application_intent");
      settings.replaceAll((name, value) -> trueOrFalse(value));
    }
    if (integrated) {
      settings.put("integratedSecurity", "true");
    }
    return new ServerUrl(
        integrated ? null : entry.get("username"),
        integrated ? null : entry.find("password"),
        address(entry, entry.get("server", "host"), entry.find("port")),
        Objects.requireNonNullElse(entry.find("database"), ""),
        settings);
  }

  private static ServerUrl fromLibpq(CredentialsEntry entry) {
    String text = entry.get("connection_string");
    if (text.matches("(?s)postgres(ql)?://.*")) {
      return ServerUrl.parse(Location.of(text));
    }
    Map<String, String> settings =
        settings(entry, LIBPQ_SETTING, value -> value.replaceAll("\\\\(.)", "$1"));
    return new ServerUrl(
        settings.remove("user"),
        settings.remove("password"),
        address(
            entry,
            Objects.requireNonNullElse(settings.remove("host"), "localhost"),
            settings.remove("port")),
        Objects.requireNonNullElse(settings.remove("dbname"), ""),
        settings);
  }

  private static ServerUrl fromOdbc(CredentialsEntry entry) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings(entry, ODBC_SETTING, value -> value.replace("}}", "}"))
        .forEach(
            (key, value) -> {
              switch (key) {
                case "driver" -> {}
                case "server", "database", "uid", "pwd" -> settings.put(key, value);
                case "encrypt" -> settings.put(key, trueOrFalse(value));
                case "trustservercertificate" ->
                    settings.put("trustServerCertificate", trueOrFalse(value));
                case "trusted_connection" -> settings.put("integratedSecurity", trueOrFalse(value));
                case "applicationintent" -> settings.put("applicationIntent", value);
                // After a password it may be the rest of that, cut at a semicolon.
                default ->
                    throw entry.invalid(
                        "has %s in its connection_string, which is not supported; leave it out, or put the password in braces"
                            .formatted(
                                settings.containsKey("pwd")
                                    ? "a key after PWD"
                                    : Texts.quote(key)));
              }
            });
    String[] server =
        Objects.requireNonNullElse(settings.remove("server"), "")
            .replaceFirst("(?i)^tcp:", "")
            .split("\\s*,\\s*", 2);
    return new ServerUrl(
        settings.remove("uid"),
        settings.remove("pwd"),
        address(entry, server[0], server.length == 2 ? server[1] : null),
        Objects.requireNonNullElse(settings.remove("database"), ""),
        settings);
  }

  /** The pattern's groups are a key, a quoted value and a bare one. */
  private static Map<String, String> settings(
      CredentialsEntry entry, Pattern setting, UnaryOperator<String> unescape) {
    String text = entry.get("connection_string");
    Map<String, String> settings = new LinkedHashMap<>();
    int end = 0;
    for (Matcher next = setting.matcher(text); next.find(); end = next.end()) {
      settings.put(
          next.group(1).toLowerCase(Locale.ROOT),
          next.group(2) == null && setting.equals(ODBC_SETTING)
              ? next.group(3).strip()
              : unescape.apply(Objects.requireNonNullElse(next.group(2), next.group(3))));
    }
    if (!text.substring(end).matches("[\\s;]*")) {
      throw entry.invalid(
          "has a connection_string that cannot be read; write it as KEY=VALUE pairs");
    }
    return settings;
  }

  private static String trueOrFalse(String value) {
    return value
        .replaceAll("(?i)^(yes|mandatory)$", "true")
        .replaceAll("(?i)^(no|optional)$", "false");
  }

  private static String address(CredentialsEntry entry, String host, @Nullable String port) {
    String address =
        (host.matches("[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}") ? "[" + host + "]" : host)
            + (port == null ? "" : ":" + port);
    if (!address.matches("(\\[[\\w:.]+]|[\\w.\\\\-]+)(:[0-9]{1,5})?")) {
      throw entry.invalid("names no valid server and port; give a host's name and a number");
    }
    return address;
  }

  public Server withDatabase(String database) {
    return new Server(
        dialect,
        new ServerUrl(url.user(), url.password(), url.hosts(), database, url.parameters()));
  }

  Server with(String setting, String value) {
    Map<String, String> settings = new LinkedHashMap<>(url.parameters());
    settings.put(setting, value);
    return new Server(
        dialect, new ServerUrl(url.user(), url.password(), url.hosts(), url.database(), settings));
  }

  /** With its secrets. */
  public String location() {
    return Urls.ofServer(dialect.name().toLowerCase(Locale.ROOT), url);
  }
}
