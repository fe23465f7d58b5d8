package dev.waybill.jdbc.mysql;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.connector.RowReader;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.TestAuthority;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server with TLS, names in lower case and a binary log, whose replica is the shared one. */
@Timeout(180)
class MariaDbPrimaryTest {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  private static Path folder;

  private static TestAuthority authority;
  private static MariaDbServer primary;

  @BeforeAll
  static void start() {
    authority = new TestAuthority(folder.resolve("authority"));
    TestAuthority.Identity identity = authority.server("127.0.0.1");
    primary =
        MariaDbServer.start(
            List.of(
                "--log-bin=log",
                "--server-id=2",
                "--lower-case-table-names=1",
                "--ssl-cert=" + identity.certificate(),
                "--ssl-key=" + identity.key()));
  }

  @Test
  void theLogIsReadOverTheSameTlsAndFindsNamesInAnyLetterCase() {
    MariaDbServer.Database source = primary.newDatabase();
    String user = primary.newUser("secret");
    source.execute(
        "SET GLOBAL binlog_format = ROW; CREATE TABLE Größe (id INT PRIMARY KEY); GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s REQUIRE SSL"
            .formatted(user));
    Load sync =
        Load.from(
                source.url(user, "secret")
                    + "?sslMode=verify-full&serverSslCert="
                    + authority.certificate())
            .to(folder.resolve("copy.duckdb"))
            .log();
    sync.run();
    source.execute("INSERT INTO GRÖßE VALUES (1)");
    TableReport report = sync.run().tables().get(0);
    assertThat(report.decisions()).contains("read from the log");
    assertThat(report.rowsLoaded()).isOne();
  }

  private static String first(MariaDbServer.Database database, String query, String column)
      throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      return RowReader.readAll(statement.executeQuery(query), row -> row.getString(column)).get(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"MIXED, true", "ROW, true", "MIXED, false", "STATEMENT, false"})
  void aReplicaGoesOnAndCarriesTheRows(String format, boolean filtered) throws Exception {
    String name = "replicated_" + format.toLowerCase(Locale.ROOT) + filtered;
    MariaDbServer.Database source = new MariaDbServer.Database(primary.port(), name);
    MariaDbServer.Database replica =
        new MariaDbServer.Database(MariaDbServer.shared().port(), name);
    primary
        .newDatabase()
        .execute("SET GLOBAL binlog_format = %s; CREATE DATABASE %s".formatted(format, name));
    MariaDbServer.shared().newDatabase().execute("CREATE DATABASE " + name);
    replica.execute(
        """
        SET GLOBAL replicate_do_table = '%s';
        CHANGE MASTER TO master_host = '127.0.0.1', master_port = %s, master_user = 'root',
          master_log_file = '%s', master_log_pos = %s;
        START SLAVE"""
            .formatted(
                filtered ? "%1$s.t,%1$s.u".formatted(name) : "",
                primary.port(),
                first(source, "SHOW MASTER STATUS", "File"),
                first(source, "SHOW MASTER STATUS", "Position")));
    try {
      // The state is NULL for a moment while the replica connects.
      while (!String.valueOf(first(replica, "SHOW SLAVE STATUS", "Slave_IO_State"))
          .startsWith("Waiting for master")) {
        Thread.sleep(20);
      }
      rows(source, 0, 2, "old").mode(Mode.MERGE).key("id").loadId("first").run();
      rows(source, 0, 0, "none").mode(Mode.MERGE).key("id").run();
      rows(source, 1, 3, "new").mode(Mode.MERGE).key("id").run();
      rows(source, 3, 4, "added").mode(Mode.APPEND).run();
      Path file = Files.writeString(folder.resolve("t.csv"), "id,v\n2,kept\n5,kept\n");
      Load.from(file).to(source.url()).mode(Mode.MERGE).key("id").resume().run();
      rows(source, 4, 5, "checked").mode(Mode.APPEND).check("id > 0").run();
      rows(source, 0, 2, "old").table("u").run();
      rows(source, 7, 8, "only").table("u").mode(Mode.REPLACE).verifyValues().run();

      String position = first(source, "SHOW MASTER STATUS", "Position");
      String wait =
          "SELECT MASTER_POS_WAIT('%s', %s, 60) IS NULL AS stopped"
              .formatted(first(source, "SHOW MASTER STATUS", "File"), position);
      assertThat(first(replica, wait, "stopped"))
          .as(first(replica, "SHOW SLAVE STATUS", "Last_Error"))
          .isEqualTo("0");
      assertThat(
              first(
                  replica,
                  "SELECT group_concat(id, v ORDER BY id) AS r FROM (SELECT * FROM t UNION ALL SELECT * FROM u) r",
                  "r"))
          .isEqualTo("0old,1new,2kept,3added,4checked,5kept,7only");
      assertThat(
              first(
                  source,
                  "SELECT count(*) AS n FROM information_schema.tables WHERE table_schema = DATABASE()",
                  "n"))
          .isEqualTo("4");
    } finally {
      replica.execute("STOP SLAVE; RESET SLAVE ALL; SET GLOBAL replicate_do_table = ''");
    }
  }

  @Test
  void aLoadIdCountsForEverySpellingOfAFoldedName() throws SQLException {
    MariaDbServer.Database database = primary.newDatabase();
    for (String table :
        List.of("Orders", "orders", database.name().toUpperCase(Locale.ROOT) + ".ORDERS")) {
      rows(database, 0, 2, "once").table(table).mode(Mode.APPEND).loadId("x").run();
    }
    assertThat(first(database, "SELECT count(*) AS n FROM orders", "n")).isEqualTo("2");
  }

  private static Load rows(MariaDbServer.Database into, int from, int to, String value) {
    return Load.query("SELECT range AS id, '%s' AS v FROM range(%s, %s)".formatted(value, from, to))
        .to(into.url())
        .table("t");
  }

  private static Load readCipher(String parameters) {
    return Load.from(primary.newDatabase().url() + "?" + parameters)
        .withQuery(
            "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'SSL_CIPHER' AND variable_value <> ''")
        .to(folder.resolve("cipher.csv").toString())
        .mode(Mode.REPLACE);
  }

  @Test
  void onlyTheNamedAuthoritysServerIsTrusted() {
    String parameters = "sslMode=verify-full&serverSslCert=";
    assertThat(readCipher(parameters + authority.certificate()).run().tables().get(0).rowsLoaded())
        .isEqualTo(1);

    Path wrong = new TestAuthority(folder.resolve("wrong")).certificate();
    assertThat(refusal(readCipher(parameters + wrong)::run).code())
        .isEqualTo(ErrorCode.CONNECTION_FAILED);
  }

  @ParameterizedTest
  @CsvSource({
    "ssl-mode=REQUIRED, ssl-mode",
    "ssl=true, ssl",
    "requireSSL=true, requireSSL",
    "usessl=true, usessl",
    "serverSslCert=ca.pem, serverSslCert",
    "sslMode=trust&serverSslCert=ca.pem, serverSslCert",
    "sslMode=REQUIRED&trustCertificateKeyStoreUrl=ca.jks, trustCertificateKeyStoreUrl",
    "sslMode=trust&ssl-ca=ca.pem, ssl-ca",
    "sslMode=trust&verifyServerCertificate=true, verifyServerCertificate",
    "sslMode=verify-full&useSsl=true&trustServerCertificate=true, sslMode",
    "keyStore=me.p12, keyStore"
  })
  void aParameterThatTheDriverWouldIgnoreIsRefused(String parameters, String ignored) {
    LoadException refusal = refusal(readCipher(parameters)::run);

    assertThat(refusal).hasMessageContainingAll('"' + ignored + '"', "sslMode=verify-full");
    assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_OPTION);
  }

  @ParameterizedTest
  @CsvSource({"sslMode=trust, 1", "useSSL=true&trustServerCertificate=true, 1", "useSSL=false, 0"})
  void aParameterThatIsHeededIsTaken(String parameters, long encrypted) {
    assertThat(readCipher(parameters).allowEmpty().run().tables().get(0).rowsLoaded())
        .isEqualTo(encrypted);
  }
}
