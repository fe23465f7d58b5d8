package dev.waybill.postgresql.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import java.io.Serializable;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** How to reach a server: its URL, completed from the environment as libpq does it. */
public final class ConnectionSettings implements Serializable {
  private static final String DEFAULT_PORT = "5432";
  private static final int DEFAULT_TIMEOUT_SECONDS = 10;
  private static final Pattern HOST_AND_PORT = Pattern.compile("(.*?)(?::(\\d+))?");

  private record Address(String host, String port) implements Serializable {}

  private final Location location;
  private final Properties properties;
  private final List<Address> addresses;
  private final List<ServerKind> kinds;
  private final Map<String, String> variables;

  /** Where the first connection went. The others share its snapshot or its stages. */
  private volatile @Nullable Address chosen;

  private ConnectionSettings(Location location, ConnectionParameters parameters) {
    this.location = location;
    addresses = addresses(parameters);
    kinds = ServerKind.wanted(parameters);
    properties = parameters.toProperties();
    variables = parameters.toEnvironment();
    properties.put("PGHOST", addresses.stream().map(Address::host).collect(joining(",")));
    properties.put("PGPORT", addresses.stream().map(Address::port).collect(joining(",")));
    if (List.of("random", "true").contains(parameters.get("load_balance_hosts", ""))) {
      Collections.shuffle(addresses);
    }
    List.of("targetServerType", "loadBalanceHosts", "service", "replication")
        .forEach(properties::remove);
    properties.putIfAbsent("user", System.getProperty("user.name"));
    properties.putIfAbsent("PGDBNAME", properties.getProperty("user"));
    properties.putIfAbsent(
        "ApplicationName", parameters.get("fallback_application_name", "waybill"));
    // The connect timeout alone would wait for ever on a server that accepts and stays silent.
    int timeout = parameters.number("connect_timeout", DEFAULT_TIMEOUT_SECONDS, 86_400);
    properties.put("connectTimeout", Integer.toString(timeout));
    properties.putIfAbsent("loginTimeout", Integer.toString(2 * timeout));
    // Otherwise the driver leaves a SET and named statements in a pooler's server connection.
    properties.put("assumeMinServerVersion", "13");
    properties.put("prepareThreshold", "0");
    KeepAliveSockets.configure(parameters, properties);
    TlsSettings.configure(parameters, properties);
  }

  public static ConnectionSettings of(Location location, Map<String, String> environment) {
    return new ConnectionSettings(
        location, new ConnectionParameters(ServerUrl.parse(asLibpqUrl(location)), environment));
  }

  /** The driver never sees the user's URL: it would log one that it cannot read, secrets too. */
  private static Location asLibpqUrl(Location location) {
    if (!location.scheme().equals("jdbc")) {
      return location;
    }
    String[] parts = Location.of(location.afterScheme()).afterScheme().split("\\?", 2);
    String path = parts[0].startsWith("//") ? parts[0] : "///" + parts[0].replaceFirst("^/", "");
    String query = parts.length > 1 ? "?" + parts[1].replace("+", "%20") : "";
    return Location.of("postgresql:" + path + query);
  }

  private static List<Address> addresses(ConnectionParameters parameters) {
    String[] hosts = parameters.get("host", "").split(",", -1);
    String[] ports = parameters.get("port", DEFAULT_PORT).split(",", -1);
    List<Address> addresses = new ArrayList<>();
    for (String address : hosts) {
      if (address.startsWith("/") || address.startsWith("@")) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "cannot connect to PostgreSQL through the socket folder %s; name a host, such as localhost"
                .formatted(Texts.quote(address)));
      }
      boolean bareIpv6 =
          !address.startsWith("[") && address.indexOf(':') < address.lastIndexOf(':');
      Matcher parts = HOST_AND_PORT.matcher(bareIpv6 ? "[" + address + "]" : address);
      String port = parts.matches() ? parts.group(2) : null;
      if (port == null && ports.length > 1 && ports.length != hosts.length) {
        throw parameters.refusal(
            "port", "does not match the hosts; give one port, or one for each");
      }
      if (port == null) {
        port = ports[Math.min(addresses.size(), ports.length - 1)];
      }
      addresses.add(
          new Address(
              !parts.matches() || parts.group(1).isEmpty() ? "localhost" : parts.group(1),
              Integer.toString(
                  parameters.number("port", port.isEmpty() ? DEFAULT_PORT : port, 1, 65_535))));
    }
    return addresses;
  }

  /**
   * Connects to the first host that answers and is of the wanted kind. The driver gets one at a
   * time: it would share one timeout among them, and look none of them up in {@code .pgpass}.
   */
  Connection connect() throws SQLException {
    SQLException failure = null;
    Address known = chosen;
    for (ServerKind kind : known == null ? kinds : List.of(ServerKind.ANY)) {
      for (Address address : known == null ? addresses : List.of(known)) {
        try {
          Connection connection = connect(address, kind);
          chosen = address;
          return connection;
        } catch (SQLException e) {
          if (!ServerErrors.is(e, "08", "57P03")) {
            throw e;
          }
          failure = e;
        }
      }
    }
    LoadException refusal = TlsSettings.refusal(this, requireNonNull(failure));
    if (refusal != null) {
      throw refusal;
    }
    throw failure;
  }

  private Connection connect(Address address, ServerKind kind) throws SQLException {
    Properties own = new Properties();
    own.putAll(properties);
    own.put("PGHOST", address.host());
    own.put("PGPORT", address.port());
    Connection connection = requireNonNull(new Driver().connect("jdbc:postgresql://", own));
    try {
      kind.require(connection);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** The hosts and the database, as the URL and the environment name them together. */
  public String address() {
    return Stream.of("PGHOST", "PGPORT", "PGDBNAME")
        .map(properties::getProperty)
        .collect(joining(" "));
  }

  /**
   * The variables with which one of PostgreSQL's own programs reaches the server that was chosen.
   */
  public Map<String, String> libpqEnvironment() {
    Address address = requireNonNull(chosen);
    Map<String, String> all = new HashMap<>(variables);
    all.put("PGHOST", address.host().replaceAll("^\\[|]$", ""));
    all.put("PGPORT", address.port());
    all.put("PGUSER", properties.getProperty("user"));
    all.put("PGDATABASE", properties.getProperty("PGDBNAME"));
    return all;
  }

  public Location location() {
    return location;
  }

  /** The driver's setting of this name. */
  public @Nullable String property(String name) {
    return properties.getProperty(name);
  }

  /** Removes the password, wherever it came from. */
  public String redact(String message) {
    String password = properties.getProperty("password", "");
    return Location.of("postgresql://:" + URLEncoder.encode(password, UTF_8) + "@")
        .redact(location.redact(message));
  }

  /** The server, for messages. */
  @Override
  public String toString() {
    return Texts.printable("PostgreSQL at " + property("PGHOST") + ":" + property("PGPORT"));
  }
}
