package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.Subscription;
import dev.waybill.testkit.TcpProxy;
import dev.waybill.testkit.TestAuthority;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The command against PostgreSQL as it is set up in production. */
@DisabledOnOs(OS.WINDOWS)
class ProductionSetUpIT extends ShellTestBase {
  private static final Path EXAMPLES = Path.of("../examples").toAbsolutePath().normalize();

  @Test
  void theReadmesJobsGoThroughAPoolerOverTlsIntoAPublishedDatabase(@TempDir Path folder)
      throws Exception {
    TestAuthority authority = new TestAuthority(folder.resolve("authority"));
    TestAuthority.Identity identity = authority.server("127.0.0.1");
    Map<String, String> settings = new HashMap<>(Subscription.SETTINGS);
    settings.putAll(identity.postgresSettings());
    try (PostgresServer server =
            PostgresServer.start(settings, "hostssl all all 127.0.0.1/32 scram-sha-256");
        Subscription replica =
            new Subscription(
                server, "CREATE TABLE stock (sku text PRIMARY KEY, quantity int)", "ALL TABLES")) {
      String ann = server.newUser("secret");
      Database shop = replica.publisher();
      shop.execute(
          "GRANT CREATE ON DATABASE %s TO %s; GRANT CREATE ON SCHEMA public TO %2$s; GRANT ALL ON stock, heartbeat TO %2$s"
              .formatted(shop.name(), ann));
      Map<String, Object> tls =
          Map.of(
              "auth_type",
              "scram-sha-256",
              "client_tls_sslmode",
              "require",
              "client_tls_cert_file",
              identity.certificate(),
              "client_tls_key_file",
              identity.key(),
              "server_tls_sslmode",
              "verify-ca",
              "server_tls_ca_file",
              authority.certificate());
      try (PgBouncer pooler = new PgBouncer(server, 3, Map.of(ann, "secret"), tls)) {
        String pool =
            pooler.in(shop.jdbcUrl()).replace("=postgres", "=" + ann) + "&password=secret";
        Set<String> before = pooler.state(pool);

        shell
            .run(
                """
                set -e
                export PGSSLMODE=verify-full PGSSLROOTCERT='%s'
                shop='%s'
                waybill load '%s/events/*.jsonl' --to "$shop"
                printf 'sku,quantity\\nA,1\\nB,2\\n' | waybill load - --format csv --to "$shop" --table stock --mode merge
                waybill load "$shop" --to ducklake:shop.ducklake
                """
                    .formatted(
                        authority.certificate(), pooler.in(shop.url(ann, "secret")), EXAMPLES))
            .succeeded();

        assertThat(pooler.state(pool)).containsExactlyElementsOf(before);
      }
      replica.awaitCaughtUp();
      assertThat(replica.subscriber().rows("TABLE stock")).containsExactlyInAnyOrder("A|1", "B|2");
      replica.addTables(
          "CREATE TABLE events (id bigint, at timestamptz, kind text, page jsonb, order_id bigint)");
      assertThat(replica.subscriber().rows("SELECT id, kind FROM events ORDER BY id"))
          .containsExactly("1|view", "2|order", "3|view");
    }
  }

  @Test
  void aStalledCommitIsReportedAndObeysSigterm() throws Exception {
    Database database = PostgresServer.shared().newDatabase();
    try (TcpProxy proxy =
        new TcpProxy(database.port(), "\0COMMIT\0", TcpProxy.Fault.STALL_EVERYTHING)) {
      Shell.Running load =
          shell.start(
              "WAYBILL_JAVA_OPTS=-Dwaybill.stall.seconds=24 exec waybill load '%s/orders.csv' --to '%s'"
                  .formatted(EXAMPLES, proxy.in(database.url())));
      load.until(() -> Files.readString(load.err()).contains("waybill: waiting for PostgreSQL"));
      load.signal("TERM");

      Outcome outcome = load.outcome();
      assertThat(outcome.err()).contains("either all rows were loaded or none");
      assertThat(outcome.status()).isEqualTo(5);
    }
  }
}
