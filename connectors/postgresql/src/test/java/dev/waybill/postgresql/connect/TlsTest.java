package dev.waybill.postgresql.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.postgresql.CatalogConnection;
import dev.waybill.postgresql.PostgresFixture;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.TestAuthority;
import dev.waybill.testkit.TestAuthority.Identity;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real server with TLS. User ann logs in by certificate, and bob by password. */
@Timeout(120)
class TlsTest {
  private static TestAuthority authority;
  private static Path otherRoot;
  private static Identity serverIdentity;
  private static PostgresServer server;
  private static PostgresServer.Database database;

  private final Map<String, String> environment = new HashMap<>();
  @TempDir Path home;

  @BeforeAll
  static void start(@TempDir Path folder) {
    authority = new TestAuthority(folder.resolve("ours"));
    otherRoot = new TestAuthority(folder.resolve("theirs")).certificate();
    serverIdentity = authority.server("127.0.0.1");
    Map<String, String> settings = new HashMap<>(serverIdentity.postgresSettings());
    settings.put("ssl_ca_file", authority.certificate().toString());
    server =
        PostgresServer.start(
            settings, "hostssl all ann 127.0.0.1/32 cert\nhost all bob 127.0.0.1/32 scram-sha-256");
    database = server.newDatabase();
    database.execute("create user ann; create user bob password 'secret'");
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @BeforeEach
  void setHome() throws IOException {
    environment.put("HOME", home.toString());
    Files.createDirectory(home.resolve(".postgresql"));
  }

  /** The version of TLS that the server sees, or null. */
  private String connect(String parameters) throws SQLException {
    Location url = Location.of(database.url() + "?" + parameters);
    try (Connection connection = ConnectionSettings.of(url, environment).connect();
        Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "select version from pg_stat_ssl where pid = pg_backend_pid()")) {
      row.next();
      return row.getString(1);
    }
  }

  private void assertRefused(String parameters, String... parts) {
    assertThatThrownBy(() -> connect(parameters))
        .isInstanceOfSatisfying(
            LoadException.class, e -> assertThat(e.code().category().exitStatus()).isEqualTo(2))
        .hasMessageContainingAll(parts);
  }

  private Path install(Path file, String name) throws IOException {
    return Files.copy(file, home.resolve(".postgresql").resolve(name));
  }

  @ParameterizedTest
  @ValueSource(strings = {"prefer", "require", "verify-ca", "verify-full"})
  void aRootCertificateThatIsNamedIsChecked(String mode) throws SQLException {
    String start = "sslmode=" + mode + "&sslrootcert=";

    assertThat(connect(start + authority.certificate())).isEqualTo("TLSv1.3");
    assertRefused(start + otherRoot, "its certificate fails", otherRoot.toString());
    assertRefused(start + home.resolve("missing.crt"), "no such file");
  }

  @Test
  void aLoadIntoAServerThatFailsTheCheckWritesNothing() {
    String url = database.url() + "?sslmode=require&sslrootcert=";
    Load load = Load.query("select 1 as id").table("t");

    PostgresFixture.assertFails(load.to(url + otherRoot), ErrorCode.INVALID_OPTION, "certificate");
    assertThat(database.rows("select to_regclass('t')")).containsExactly("NULL");
    assertThatThrownBy(
            () -> new CatalogConnection(Location.of(url + otherRoot), new Cancellation()))
        .hasMessageContaining("certificate");

    load.to(url + authority.certificate()).run();
    assertThat(database.rows("table t")).containsExactly("1");
  }

  @Test
  void theRootCertificateInTheHomeFolderCounts() throws Exception {
    assertThat(connect("sslmode=require")).isNotNull();
    assertRefused("sslmode=verify-ca", "root.crt", "no such file");

    install(otherRoot, "root.crt");
    assertRefused("sslmode=require", "root.crt");
    assertThat(connect("sslmode=prefer")).isNotNull();
    environment.put("PGREQUIRESSL", "1");
    assertRefused("", "root.crt");
    environment.put("PGSSLROOTCERT", authority.certificate().toString());
    assertThat(connect("")).isNotNull();
  }

  @Test
  void theSystemsRootsVerifyTheHostToo() throws SQLException {
    assertRefused("sslrootcert=system", "its certificate fails");

    environment.put("SSL_CERT_FILE", authority.certificate().toString());
    assertThat(connect("sslrootcert=system")).isNotNull();
    assertRefused("sslrootcert=system&host=localhost&port=" + database.port(), "another host");
  }

  @Test
  void aRevokedCertificateIsRefused() throws Exception {
    Path revoking = authority.revocationList(serverIdentity);
    String start = "sslmode=require&sslrootcert=" + authority.certificate();

    assertThat(connect(start + "&sslcrl=" + authority.revocationList())).isNotNull();
    assertRefused(start + "&sslcrl=" + revoking, "revoked");
    assertRefused(start + "&sslcrldir=" + install(revoking, "0a1b2c3d.r0").getParent(), "revoked");
    install(revoking, "root.crl");
    assertRefused(start, "revoked");
  }

  @Test
  void theHandshakeFollowsItsParameters() throws SQLException {
    assertThat(connect("sslmode=disable")).isNull();
    assertThat(connect("ssl_max_protocol_version=TLSv1.2")).isEqualTo("TLSv1.2");
    assertThat(connect("ssl_min_protocol_version=TLSv1.3&sslsni=0")).isEqualTo("TLSv1.3");
    assertRefused("ssl_min_protocol_version=TLSv1.3&ssl_max_protocol_version=TLSv1.2", "is above");

    environment.put("PGSSLMODE", "disable");
    assertThat(connect("ssl=true&sslrootcert=" + authority.certificate())).isNotNull();
  }

  @Test
  void tlsMayStartWithoutAsking() throws SQLException {
    assumeTrue(Integer.parseInt(database.rows("show server_version_num").get(0)) >= 170_000);
    String start = "sslmode=require&sslnegotiation=direct&sslrootcert=";

    assertThat(connect(start + authority.certificate())).isNotNull();
    assertRefused(start + otherRoot, "its certificate fails");
  }

  @Test
  void theServerMustAuthenticateAsAsked() throws SQLException {
    String bob = "user=bob&password=secret&";

    assertThat(connect(bob + "channel_binding=require&require_auth=scram-sha-256")).isNotNull();
    for (String parameters :
        new String[] {
          "channel_binding=require",
          "require_auth=scram-sha-256",
          bob + "channel_binding=require&sslmode=disable",
          bob + "require_auth=md5",
          "gssencmode=require"
        }) {
      assertThatThrownBy(() -> connect(parameters)).as(parameters).isInstanceOf(SQLException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "RSA, pkcs8",
    "EC, pkcs8",
    "RSA, traditional",
    "EC, traditional",
    "EC, encrypted",
    "EC, der",
    "EC, p12"
  })
  void aClientLogsInWithItsKeyInAnyForm(String algorithm, String form) throws Exception {
    Identity ann = authority.client("ann", algorithm);

    assertThat(
            connect(
                "user=ann&sslpassword=sesame&sslcert=%s&sslkey=%s"
                    .formatted(ann.certificate(), rewrite(ann, form))))
        .isNotNull();
  }

  @Test
  void theClientsKeyIsFoundInTheHomeFolderAndMustBePrivate() throws Exception {
    Identity ann = authority.client("ann", "EC");
    install(ann.certificate(), "postgresql.crt");
    Path key = install(ann.key(), "postgresql.key");

    assertThat(connect("user=ann")).isNotNull();
    assertThatThrownBy(() -> connect("user=ann&sslmode=require&sslcertmode=disable"))
        .hasMessageContaining("certificate");
    assertRefused("sslpassword=wrong&sslkey=" + rewrite(ann, "encrypted"), "sslpassword");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertRefused("user=ann", "chmod 600");
  }

  private Path rewrite(Identity identity, String form) throws Exception {
    PrivateKey key;
    try (Reader in = Files.newBufferedReader(identity.key());
        PEMParser pem = new PEMParser(in)) {
      key = new JcaPEMKeyConverter().getPrivateKey((PrivateKeyInfo) pem.readObject());
    }
    char[] password = "sesame".toCharArray();
    Path file = Files.createTempFile(home, "key", "." + form);
    switch (form) {
      case "pkcs8" -> writePem(file, new JcaPKCS8Generator(key, null));
      case "traditional" -> writePem(file, key);
      case "encrypted" ->
          writePem(
              file,
              new JcaPKCS8Generator(
                  key,
                  new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                      .setProvider(new BouncyCastleProvider())
                      .setPRF(PKCS8Generator.PRF_HMACSHA256)
                      .setPassword(password)
                      .build()));
      case "der" -> Files.write(file, key.getEncoded());
      default -> {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, password);
        Certificate[] chain = {TlsSockets.certificates("sslcert", identity.certificate()).get(0)};
        store.setKeyEntry("user", key, password, chain);
        try (OutputStream out = Files.newOutputStream(file)) {
          store.store(out, password);
        }
      }
    }
    return file;
  }

  private static void writePem(Path file, Object content) throws IOException {
    try (JcaPEMWriter pem = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      pem.writeObject(content);
    }
  }
}
