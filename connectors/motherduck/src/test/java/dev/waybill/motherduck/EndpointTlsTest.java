package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.testkit.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real driver against a PostgreSQL on this machine. */
@Timeout(120)
class EndpointTlsTest {
  @TempDir Path folder;

  @Test
  void onlyATrustedCertificateForTheRightHostIsAccepted() throws Exception {
    PostgresServer.Database server = PostgresServer.shared().newDatabase();
    String url = "md+pg://postgres:t0ken@127.0.0.1:%s/shop".formatted(server.port());
    Function<String, LoadException> refusal =
        target -> StandIn.refusal(Load.query("SELECT 1 AS id").table("t").to(target));
    // The driver words its own messages in the machine's language.
    assertThat(refusal.apply(url))
        .hasMessageContaining("must offer TLS")
        .hasMessageNotContaining("t0ken");

    Path certificate = offerTls(server);
    assertThat(refusal.apply(url)).hasMessageContaining("PKIX");
    // Trusted now, but made out to another host.
    assertThat(refusal.apply(url + "?sslrootcert=" + certificate))
        .hasMessageContaining("PgjdbcHostnameVerifier");

    server.execute("CREATE DATABASE \"md:\"");
    Address address =
        new Address("localhost:" + server.port(), "shop", "t0ken", certificate.toString());
    try (ServiceConnection service =
        new ServiceConnection(
            new EndpointRoute()
                .connect(address, (jdbc, settings) -> Drivers.connect(jdbc, settings, Map.of())),
            new ServiceErrors(address),
            new Cancellation())) {
      assertThat(service.queryText("SELECT current_database() || '\\'';{d ?}'"))
          .isEqualTo("md:\\';{d ?}");
      assertThatThrownBy(
              () -> service.queryText("SELECT repeat('x', 1000000) FROM generate_series(1, 40)"))
          .hasMessageContaining("md:DATABASE");
    }
  }

  private Path offerTls(PostgresServer.Database server) throws Exception {
    Path store = folder.resolve("keys.p12");
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -alias server -dname CN=localhost -storepass changeit"
                .split(" ", -1)));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "changeit".toCharArray());
    String certificate = pem("CERTIFICATE", keys.getCertificate("server").getEncoded());
    String key = pem("PRIVATE KEY", keys.getKey("server", "changeit".toCharArray()).getEncoded());

    // The server writes them itself, as it reads only a key that it alone may read.
    String data = server.rows("SHOW data_directory").get(0);
    Map.of("server.crt", certificate, "server.key", key)
        .forEach(
            (name, text) ->
                server.execute(
                    "COPY (SELECT string_to_table('%s', E'\\n')) TO PROGRAM 'umask 077; cat > %s/%s'"
                        .formatted(text, data, name)));
    server.execute("ALTER SYSTEM SET ssl = on");
    server.rows("SELECT pg_reload_conf()");
    while (!server.rows("SHOW ssl").equals(List.of("on"))) {
      Thread.sleep(20);
    }
    return Files.writeString(folder.resolve("root.crt"), certificate);
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes));
  }
}
