package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.motherduck.service.EndpointRoute;
import dev.waybill.motherduck.service.ServiceAddress;
import dev.waybill.motherduck.service.ServiceConnection;
import dev.waybill.motherduck.service.ServiceDrivers;
import dev.waybill.motherduck.service.ServiceErrors;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TestAuthority;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real driver against a PostgreSQL on this machine. */
@Timeout(120)
class EndpointTlsTest {
  @TempDir Path folder;

  private static LoadException refusal(PostgresServer server, String parameters) {
    String url = "md+pg://postgres:t0ken@127.0.0.1:%s/shop%s".formatted(server.port(), parameters);
    return StandIn.refusal(Load.query("SELECT 1 AS id").table("t").to(url));
  }

  @Test
  void aServerWithoutTlsGetsNoToken() {
    // The driver words its own messages in the machine's language.
    assertThat(refusal(PostgresServer.shared(), ""))
        .hasMessageContaining("must offer TLS")
        .hasMessageNotContaining("t0ken");
  }

  @Test
  void onlyATrustedCertificateForTheRightHostIsAccepted() throws Exception {
    TestAuthority authority = new TestAuthority(folder.resolve("ours"));
    Path otherRoot = new TestAuthority(folder.resolve("theirs")).certificate();
    try (PostgresServer server =
        PostgresServer.start(authority.server("localhost").postgresSettings(), "")) {
      for (String parameters : List.of("", "?sslrootcert=system", "?sslrootcert=" + otherRoot)) {
        assertThat(refusal(server, parameters)).hasMessageContaining("PKIX");
      }
      // Trusted now, but made out to another host.
      assertThat(refusal(server, "?sslrootcert=" + authority.certificate()))
          .hasMessageContaining("PgjdbcHostnameVerifier");
      assertUsable(server.newDatabase(), authority.certificate());
    }
  }

  private static void assertUsable(PostgresServer.Database server, Path certificate)
      throws SQLException {
    server.execute("CREATE DATABASE \"md:\"");
    ServiceAddress address =
        new ServiceAddress("localhost:" + server.port(), "shop", "t0ken", certificate.toString());
    try (ServiceConnection service =
        ServiceConnection.open(
            address,
            () ->
                new EndpointRoute()
                    .connect(
                        address,
                        (jdbc, settings) -> ServiceDrivers.connect(jdbc, settings, Map.of())),
            new ServiceErrors(address),
            new Cancellation())) {
      assertThat(service.queryText("SELECT current_database() || '\\'';{d ?}'"))
          .isEqualTo("md:\\';{d ?}");
      assertThatThrownBy(
              () -> service.queryText("SELECT repeat('x', 1000000) FROM generate_series(1, 40)"))
          .hasMessageContaining("md:DATABASE");
    }
  }
}
