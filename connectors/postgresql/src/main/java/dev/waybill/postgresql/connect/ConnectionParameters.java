package dev.waybill.postgresql.connect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * libpq's parameters, from the URL, or else the service file, or else the environment. One that
 * cannot be honoured is refused, wherever it was given.
 */
public final class ConnectionParameters {
  /** Waybill's own: the user accepts that policies hide rows of a source's tables. */
  public static final String ROW_SECURITY = "row_security";

  /**
   * A parameter of libpq.
   *
   * @param variable empty if it has none
   * @param property the driver's name for it; empty if it has none
   * @param values those that are honoured; empty for any
   */
  private record Parameter(String name, String variable, String property, List<String> values) {
    Parameter(String name, String variable, String property, String... values) {
      this(name, variable, property, List.of(values));
    }
  }

  /**
   * A parameter's value.
   *
   * @param origin where it was given, for messages
   */
  private record Given(String value, String origin) {}

  private static final String[] TLS_VERSIONS = {"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"};

  private static final List<Parameter> PARAMETERS =
      List.of(
          new Parameter("host", "PGHOST", "PGHOST"),
          new Parameter("hostaddr", "PGHOSTADDR", ""),
          new Parameter("port", "PGPORT", "PGPORT"),
          new Parameter("dbname", "PGDATABASE", "PGDBNAME"),
          new Parameter("user", "PGUSER", "user"),
          new Parameter("password", "PGPASSWORD", "password"),
          // The driver reads PGPASSFILE itself.
          new Parameter("passfile", "", ""),
          new Parameter("service", "PGSERVICE", ""),
          new Parameter("options", "PGOPTIONS", "options"),
          new Parameter("application_name", "PGAPPNAME", "ApplicationName"),
          new Parameter("fallback_application_name", "", ""),
          // It is about a terminal's text. Every session speaks UTF-8, and no value depends on it.
          new Parameter("client_encoding", "PGCLIENTENCODING", ""),
          new Parameter("connect_timeout", "PGCONNECT_TIMEOUT", "connectTimeout"),
          new Parameter("keepalives", "", ""),
          new Parameter("keepalives_idle", "", ""),
          new Parameter("keepalives_interval", "", ""),
          new Parameter("keepalives_count", "", ""),
          new Parameter("tcp_user_timeout", "", "", "0"),
          new Parameter(
              "sslmode",
              "PGSSLMODE",
              "sslmode",
              "disable",
              "allow",
              "prefer",
              "require",
              "verify-ca",
              "verify-full"),
          new Parameter("requiressl", "PGREQUIRESSL", "", "0", "1"),
          new Parameter(
              "sslnegotiation", "PGSSLNEGOTIATION", "sslNegotiation", "postgres", "direct"),
          new Parameter("sslrootcert", "PGSSLROOTCERT", "sslrootcert"),
          new Parameter("sslcrl", "PGSSLCRL", ""),
          new Parameter("sslcrldir", "PGSSLCRLDIR", ""),
          new Parameter("sslcert", "PGSSLCERT", "sslcert"),
          new Parameter("sslkey", "PGSSLKEY", "sslkey"),
          new Parameter("sslpassword", "", "sslpassword"),
          new Parameter("sslcertmode", "PGSSLCERTMODE", "", "disable", "allow"),
          new Parameter("sslsni", "PGSSLSNI", "", "0", "1"),
          new Parameter("sslcompression", "PGSSLCOMPRESSION", "", "0"),
          new Parameter("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "", TLS_VERSIONS),
          new Parameter(
              "ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", "", "TLSv1.2", "TLSv1.3"),
          new Parameter(
              "channel_binding",
              "PGCHANNELBINDING",
              "channelBinding",
              "disable",
              "prefer",
              "require"),
          new Parameter("require_auth", "PGREQUIREAUTH", "requireAuth"),
          new Parameter("requirepeer", "PGREQUIREPEER", ""),
          new Parameter(
              "gssencmode", "PGGSSENCMODE", "gssEncMode", "disable", "allow", "prefer", "require"),
          new Parameter("krbsrvname", "PGKRBSRVNAME", "kerberosServerName"),
          new Parameter("gsslib", "PGGSSLIB", "gsslib"),
          new Parameter("gssdelegation", "PGGSSDELEGATION", "", "0"),
          new Parameter("min_protocol_version", "PGMINPROTOCOLVERSION", "", "3.0"),
          new Parameter("max_protocol_version", "PGMAXPROTOCOLVERSION", "", "3.0", "3.2", "latest"),
          new Parameter("replication", "", "", "0", "false", "off", "no"),
          new Parameter("target_session_attrs", "PGTARGETSESSIONATTRS", "targetServerType"),
          new Parameter(
              "load_balance_hosts",
              "PGLOADBALANCEHOSTS",
              "loadBalanceHosts",
              "disable",
              "random",
              "false",
              "true"),
          new Parameter(ROW_SECURITY, "", "", "on", "off"));

  /** What to do in place of each parameter that no value makes usable. */
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "hostaddr", "give the address as the host",
          "passfile", "name the file in the variable PGPASSFILE",
          "requirepeer", "check the server with sslmode=verify-full",
          "sslpasswordcallback", "give sslpassword");

  private final Map<String, String> environment;
  private final Map<String, Given> given = new HashMap<>();
  private final Properties driverOnly = new Properties();

  ConnectionParameters(ServerUrl url, Map<String, String> environment) {
    this.environment = environment;
    for (Parameter parameter : PARAMETERS) {
      put(parameter.name(), environment.get(parameter.variable()), parameter.variable());
    }
    String service = url.parameters().getOrDefault("service", get("service", ""));
    if (!service.isEmpty()) {
      ServiceFile.read(service, environment, home())
          .forEach((name, value) -> add(name, value, "the service " + Texts.quote(service)));
    }
    String origin = "the URL";
    put("host", url.hosts(), origin);
    put("dbname", url.database(), origin);
    put("user", url.user(), origin);
    put("password", url.password(), origin);
    // The driver's older way to ask for TLS outranks PGSSLMODE, as all else in the URL does.
    String ssl = url.parameters().get("ssl");
    if (ssl != null && (ssl.isEmpty() || Boolean.parseBoolean(ssl))) {
      put("sslmode", "verify-full", origin);
    }
    url.parameters().forEach((name, value) -> add(name, value, origin));
    PARAMETERS.forEach(this::check);
  }

  private void put(String name, @Nullable String value, String origin) {
    if (value != null && !value.isEmpty()) {
      given.put(name, new Given(value, origin));
    }
  }

  private void add(String name, String value, String origin) {
    if (name.equals("requiressl") && value.equals("1")) {
      put("sslmode", "require", origin);
    }
    for (Parameter parameter : PARAMETERS) {
      if (parameter.name().equals(name) || parameter.property().equals(name)) {
        put(parameter.name(), value, origin);
        return;
      }
    }
    if (PGProperty.forName(name) == null || UNSUPPORTED.containsKey(name)) {
      throw unsupported(name, origin);
    }
    driverOnly.setProperty(name, value);
  }

  private void check(Parameter parameter) {
    Given found = given.get(parameter.name());
    if (found == null) {
      return;
    }
    if (UNSUPPORTED.containsKey(parameter.name())) {
      throw unsupported(parameter.name(), found.origin());
    }
    if (!parameter.values().isEmpty()) {
      String value =
          parameter.values().stream()
              .filter(found.value()::equalsIgnoreCase)
              .findFirst()
              .orElseThrow(
                  () ->
                      refusal(
                          parameter.name(),
                          "has a value that is not supported; remove it, or give "
                              + String.join(" or ", parameter.values())));
      put(parameter.name(), value, found.origin());
    }
  }

  private static LoadException unsupported(String name, String origin) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "PostgreSQL's parameter %s in %s is not supported; remove it %s"
            .formatted(
                Texts.quote(name),
                origin,
                UNSUPPORTED.containsKey(name)
                    ? "and " + UNSUPPORTED.get(name)
                    : "or check its spelling"));
  }

  /** Refuses a parameter by its name and origin. Its value may be a part of a password. */
  LoadException refusal(String name, String problem) {
    Given found = given.get(name);
    return new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "PostgreSQL's parameter %s%s %s"
            .formatted(name, found == null ? "" : " in " + found.origin(), problem));
  }

  @Nullable String get(String name) {
    Given found = given.get(name);
    return found == null ? null : found.value();
  }

  String get(String name, String otherwise) {
    String value = get(name);
    return value == null ? otherwise : value;
  }

  int number(String name, int otherwise, int most) {
    return number(name, get(name, Integer.toString(otherwise)), 0, most);
  }

  int number(String name, String text, int least, int most) {
    int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      throw refusal(name, "is not valid; give a number from " + least + " to " + most);
    }
    return number;
  }

  /** The values under the driver's names, and under libpq's where the driver has none. */
  Properties toProperties() {
    Properties properties = new Properties();
    properties.putAll(driverOnly);
    for (Parameter parameter : PARAMETERS) {
      String value = get(parameter.name());
      if (value != null) {
        properties.setProperty(
            parameter.property().isEmpty() ? parameter.name() : parameter.property(), value);
      }
    }
    return properties;
  }

  /** Those that libpq has a variable for, but for the ones that have done their work. */
  Map<String, String> toEnvironment() {
    Map<String, String> variables = new HashMap<>();
    for (Parameter parameter : PARAMETERS) {
      String value = get(parameter.name());
      if (value != null
          && !parameter
              .variable()
              .matches("|PG(SERVICE|CLIENTENCODING|TARGETSESSIONATTRS|LOADBALANCEHOSTS)")) {
        variables.put(parameter.variable(), value);
      }
    }
    return variables;
  }

  /** The user's home folder, as libpq finds it. */
  Path home() {
    String home = environment.getOrDefault("HOME", "");
    return Path.of(home.isEmpty() ? System.getProperty("user.home") : home);
  }

  @Nullable String variable(String name) {
    return environment.get(name);
  }
}
