package dev.waybill.postgresql.connect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.testkit.PostgresServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

class ConnectionSettingsTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "PGHOST",
          "env",
          "PGPORT",
          "6000",
          "PGUSER",
          "ann",
          "PGPASSWORD",
          "canary",
          "PGDATABASE",
          "shop");

  private static PostgresServer.Database maintenance() {
    return new PostgresServer.Database(PostgresServer.shared().port(), "postgres");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://                                | env 6000 shop ann canary
          postgres://bob:p%40ss@db/my%20db             | db 6000 my db bob p@ss
          postgresql://a:1,[::1],c:3/d                 | a,[::1],c 1,6000,3 d ann canary
          postgresql:///d?host=::1&port=7&password=a+b | [::1] 7 d ann a+b
          jdbc:postgresql://db:1/d?password=a+b        | db 1 d ann a b
          jdbc:postgresql:d                            | env 6000 d ann canary
          """)
  void urlWinsOverTheEnvironment(String url, String expected) {
    ConnectionSettings settings = ConnectionSettings.of(Location.of(url), ENVIRONMENT);
    assertThat(
            Stream.of("PGHOST", "PGPORT", "PGDBNAME", "user", "password")
                .map(settings::property)
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void serviceIsNotMistakenForTheDefaultDatabase() {
    assertThatThrownBy(
            () -> ConnectionSettings.of(Location.of("postgresql://"), Map.of("PGSERVICE", "prod")))
        .hasMessageContaining("PGSERVICE");
  }

  @Test
  void aServiceRanksBetweenTheUrlAndTheEnvironment(@TempDir Path home) throws IOException {
    Files.writeString(
        home.resolve(".pg_service.conf"),
        "[test]\nport=1\n[prod]\n# ours\nhost=far\n dbname=sales\nsslmode=require\n[old]\nport=2\n");
    Map<String, String> environment = new HashMap<>(ENVIRONMENT);
    environment.putAll(Map.of("HOME", home.toString(), "PGSERVICE", "prod"));

    ConnectionSettings settings =
        ConnectionSettings.of(Location.of("postgresql://near/shop"), environment);
    assertThat(Stream.of("PGHOST", "PGPORT", "PGDBNAME", "sslmode").map(settings::property))
        .containsExactly("near", "6000", "shop", "require");
    settings = ConnectionSettings.of(Location.of("postgresql://?service=test"), environment);
    assertThat(settings).hasToString("PostgreSQL at env:1");
  }

  @ParameterizedTest
  @CsvSource({
    "hostaddr, PGHOSTADDR, 127.0.0.1",
    "requirepeer, PGREQUIREPEER, postgres",
    "sslmode, PGSSLMODE, verify",
    "sslcertmode, PGSSLCERTMODE, require",
    "sslcompression, PGSSLCOMPRESSION, 1",
    "sslcrl, PGSSLCRL, list.crl",
    "sslnegotiation, PGSSLNEGOTIATION, direct",
    "ssl_max_protocol_version, PGSSLMAXPROTOCOLVERSION, TLSv1",
    "min_protocol_version, PGMINPROTOCOLVERSION, 3.2",
    "gssdelegation, PGGSSDELEGATION, 1",
    "target_session_attrs, PGTARGETSESSIONATTRS, fast",
    "port, PGPORT, '1,2'"
  })
  void whatCannotBeHonouredIsRefusedWhereverItStands(String name, String variable, String value) {
    String url = "postgresql://db/d";
    assertThatThrownBy(
            () -> ConnectionSettings.of(Location.of(url + "?" + name + "=" + value), Map.of()))
        .hasMessageContainingAll(name, "in the URL");
    assertThatThrownBy(() -> ConnectionSettings.of(Location.of(url), Map.of(variable, value)))
        .hasMessageContainingAll(name, "in " + variable);
  }

  @ParameterizedTest
  @CsvSource({
    "'', true 60 10 6",
    "?keepalives_idle=5&keepalives_interval=2&keepalives_count=3, true 5 2 3",
    "?keepalives=0, false 60 10 6"
  })
  void keepAlivesReachTheSocket(String parameters, String expected) throws Exception {
    String url = maintenance().url() + parameters;
    try (Connection connection = ConnectionSettings.of(Location.of(url), Map.of()).connect()) {
      // The driver shows its socket to nobody.
      Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
      stream.setAccessible(true);
      Socket socket =
          ((PGStream) stream.get(connection.unwrap(BaseConnection.class).getQueryExecutor()))
              .getSocket();
      assertThat(
              "%s %s %s %s"
                  .formatted(
                      socket.getKeepAlive(),
                      socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE),
                      socket.getOption(ExtendedSocketOptions.TCP_KEEPINTERVAL),
                      socket.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT)))
          .isEqualTo(expected);
    }
  }

  @Test
  void aReadOnlySessionIsNoStandby() throws SQLException {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    database.execute(
        "ALTER DATABASE " + database.name() + " SET default_transaction_read_only = on");
    String url = database.url() + "?target_session_attrs=";

    for (String kind : List.of("primary", "read-only", "prefer-standby")) {
      ConnectionSettings.of(Location.of(url + kind), Map.of()).connect().close();
    }
    for (String kind : List.of("standby", "read-write")) {
      assertThatThrownBy(ConnectionSettings.of(Location.of(url + kind), Map.of())::connect)
          .hasMessageContaining("target_session_attrs");
    }
    database.drop();
  }

  @Test
  void aSilentHostLeavesTheNextItsOwnTime() throws Exception {
    PostgresServer.Database database = maintenance();
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String url =
          database.url().replace("@", "@127.0.0.1:" + silent.getLocalPort() + ",")
              + "?connect_timeout=1&sslmode=disable";
      try (Connection connection = ConnectionSettings.of(Location.of(url), Map.of()).connect()) {
        assertThat(connection.getCatalog()).isEqualTo(database.name());
      }
    }
  }

  @Test
  void passwordFromTheEnvironmentIsRedacted() {
    assertThat(
            ConnectionSettings.of(Location.of("postgresql://"), ENVIRONMENT).redact("bad canary"))
        .isEqualTo("bad ***");
  }

  @ParameterizedTest
  @CsvSource({
    "db/d?sslmod=require, sslmod",
    "db:99999/d, port",
    "/d?host=/run/postgresql, socket folder",
    "db/d?tcp_user_timeout=5000, tcp_user_timeout",
    "db/d?passfile=secrets, PGPASSFILE",
    "db/d?keepalives_idle=soon, keepalives_idle",
    "db/d?replication=database, replication",
    "db/d?sslrootcert=system&sslmode=require, verify-full",
    "db/d?sslrootcert=ca.crt&sslfactory=org.postgresql.ssl.NonValidatingFactory, sslfactory",
    "db/d?connect_timeout=soon, connect_timeout"
  })
  void unusableSettingIsRefused(String rest, String cause) {
    assertThatThrownBy(() -> ConnectionSettings.of(Location.of("postgresql://" + rest), Map.of()))
        .isInstanceOf(LoadException.class)
        .hasMessageContaining(cause);
  }
}
