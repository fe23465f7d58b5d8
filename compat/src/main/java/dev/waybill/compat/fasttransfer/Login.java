package dev.waybill.compat.fasttransfer;

import static dev.waybill.compat.fasttransfer.FastTransferFlags.usage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one end of a transfer, from its flags or its connect string.
 *
 * @param server as the user spelled it
 * @param settings parameters of the URL, under the names that Waybill's driver has for them
 */
record Login(
    String server,
    @Nullable String port,
    @Nullable String database,
    @Nullable String user,
    @Nullable String password,
    boolean trusted,
    Map<String, String> settings) {
  private static final Map<String, String> TRUTH =
      Map.of("true", "true", "yes", "true", "sspi", "true", "false", "false", "no", "false");

  static Login of(DatabaseKind kind, Side side, FastTransferFlags flags, List<String> warnings) {
    String text = flags.get(side.connectString());
    if (text != null) {
      return of(kind, side, new ConnectString(side.connectString(), text), flags, warnings);
    }
    if (flags.has(side.trusted()) && (flags.has(side.user()) || flags.has(side.password()))) {
      throw usage(
          "%s takes the place of %s and %s; give one or the other"
              .formatted(side.trusted(), side.user(), side.password()));
    }
    return new Login(
        flags.require(side.server()).strip(),
        null,
        flags.get(side.database()),
        flags.get(side.user()),
        flags.get(side.password()),
        flags.has(side.trusted()),
        Map.of());
  }

  private static Login of(
      DatabaseKind kind,
      Side side,
      ConnectString keys,
      FastTransferFlags flags,
      List<String> warnings) {
    String server = keys.take("server", "host", "datasource", "address", "addr", "networkaddress");
    String database = keys.take("database", "initialcatalog", "db");
    Login login =
        new Login(
            server == null ? "" : server,
            keys.take("port"),
            database == null ? flags.get(side.database()) : database,
            keys.take("username", "userid", "user", "uid"),
            keys.take("password", "pwd", "psw"),
            "true".equals(keys.takeChoice(TRUTH, "integratedsecurity", "trustedconnection")),
            settings(kind, keys));
    keys.drop(
        warnings,
        "pooling",
        "minpoolsize",
        "maxpoolsize",
        "minimumpoolsize",
        "maximumpoolsize",
        "connectionlifetime",
        "connectionidlelifetime",
        "commandtimeout",
        "defaultcommandtimeout",
        "keepalive",
        "persistsecurityinfo",
        "multipleactiveresultsets",
        "includeerrordetail",
        "allowloadlocalinfile",
        "provider");
    keys.requireAllTaken();
    if (server == null) {
      throw usage(side.connectString() + " names no server; add Server=, Host= or Data Source=");
    }
    return login;
  }

  private static Map<String, String> settings(DatabaseKind kind, ConnectString keys) {
    Map<String, @Nullable String> found = new LinkedHashMap<>();
    String[] timeout = {"timeout", "connecttimeout", "connectiontimeout"};
    switch (kind) {
      case POSTGRESQL -> {
        found.put(
            "sslmode",
            keys.takeChoice(
                Map.of(
                    "disable", "disable",
                    "allow", "allow",
                    "prefer", "prefer",
                    "require", "require",
                    "verifyca", "verify-ca",
                    "verifyfull", "verify-full"),
                "sslmode"));
        // In both drivers the mode alone says whether the certificate is checked.
        keys.takeChoice(TRUTH, "trustservercertificate");
        found.put("sslrootcert", keys.take("rootcertificate"));
        found.put("sslcert", keys.take("sslcertificate"));
        found.put("sslkey", keys.take("sslkey"));
        found.put("application_name", keys.take("applicationname"));
        found.put("connect_timeout", keys.take(timeout));
        found.put("currentSchema", keys.take("searchpath"));
        found.put("options", keys.take("options"));
      }
      case SQL_SERVER -> {
        Map<String, String> encryption = new LinkedHashMap<>(TRUTH);
        encryption.putAll(Map.of("mandatory", "true", "optional", "false", "strict", "strict"));
        found.put("encrypt", keys.takeChoice(encryption, "encrypt"));
        found.put("trustServerCertificate", keys.takeChoice(TRUTH, "trustservercertificate"));
        found.put("hostNameInCertificate", keys.take("hostnameincertificate"));
        found.put("applicationName", keys.take("applicationname", "app"));
        found.put("applicationIntent", keys.take("applicationintent"));
        found.put("multiSubnetFailover", keys.takeChoice(TRUTH, "multisubnetfailover"));
        found.put("packetSize", keys.take("packetsize"));
        found.put("loginTimeout", keys.take(timeout));
      }
      case MYSQL -> {
        found.put(
            "sslMode",
            keys.takeChoice(
                Map.of(
                    "none", "disable",
                    "disabled", "disable",
                    // The driver cannot fall back, and must not be less safe than was asked.
                    "preferred", "trust",
                    "required", "trust",
                    "verifyca", "verify-ca",
                    "verifyfull", "verify-full"),
                "sslmode"));
        found.put("allowPublicKeyRetrieval", keys.takeChoice(TRUTH, "allowpublickeyretrieval"));
        found.put("connectTimeout", milliseconds(keys.take(timeout)));
      }
      case ORACLE -> found.put("oracle.net.CONNECT_TIMEOUT", milliseconds(keys.take(timeout)));
      case DUCKDB -> {}
    }
    Map<String, String> settings = new LinkedHashMap<>();
    found.forEach(
        (name, value) -> Optional.ofNullable(value).ifPresent(given -> settings.put(name, given)));
    return settings;
  }

  private static @Nullable String milliseconds(@Nullable String seconds) {
    return seconds == null ? null : seconds + "000";
  }

  @Override
  public String toString() {
    return server;
  }
}
