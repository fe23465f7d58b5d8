package dev.waybill.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A certificate authority of a test's own. It writes PEM files into one folder. */
@SuppressWarnings("JavaUtilDate") // Bouncy Castle takes no other kind of time.
public final class TestAuthority {
  private final Path folder;
  private final X500Name name;
  private final KeyPair keys = newKeys("EC");
  private final Path certificate;
  private long serial;

  /**
   * A certificate and its key, which is in PKCS #8 and readable by its owner alone.
   *
   * @param serial the certificate's number at its authority
   */
  public record Identity(Path certificate, Path key, BigInteger serial) {
    /** The settings with which PostgreSQL offers TLS under this identity. */
    public Map<String, String> postgresSettings() {
      return Map.of(
          "ssl", "on", "ssl_cert_file", certificate.toString(), "ssl_key_file", key.toString());
    }
  }

  /** Creates an authority, and the folder if it is missing. */
  public TestAuthority(Path folder) {
    this.folder = folder.toAbsolutePath();
    this.name = new X500Name("CN=Test authority " + folder.getFileName());
    try {
      Files.createDirectories(folder);
      X509v3CertificateBuilder root =
          template(name, keys)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
      this.certificate = write("root.crt", root.build(signer()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The root certificate, for those who trust this authority. */
  public Path certificate() {
    return certificate;
  }

  /** Issues a certificate for a server with these host names or IP addresses. */
  public Identity server(String... hosts) {
    return issue(hosts[0], "EC", hosts);
  }

  /** Issues a certificate for a user, with a key of the algorithm {@code RSA} or {@code EC}. */
  public Identity client(String user, String algorithm) {
    return issue(user, algorithm);
  }

  /** Writes a revocation list that names these certificates. */
  public Path revocationList(Identity... revoked) {
    X509v2CRLBuilder list = new X509v2CRLBuilder(name, inDays(-1)).setNextUpdate(inDays(1));
    for (Identity identity : revoked) {
      list.addCRLEntry(identity.serial(), inDays(-1), CRLReason.keyCompromise);
    }
    try {
      return write(++serial + ".crl", list.build(signer()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Identity issue(String commonName, String algorithm, String... hosts) {
    KeyPair own = newKeys(algorithm);
    X509v3CertificateBuilder issued = template(new X500Name("CN=" + commonName), own);
    try {
      if (hosts.length > 0) {
        GeneralName[] names =
            Arrays.stream(hosts).map(TestAuthority::hostName).toArray(GeneralName[]::new);
        issued.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
      }
      Path key = write(serial + ".key", new JcaPKCS8Generator(own.getPrivate(), null));
      Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
      return new Identity(
          write(serial + ".crt", issued.build(signer())), key, BigInteger.valueOf(serial));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static GeneralName hostName(String host) {
    return new GeneralName(
        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private X509v3CertificateBuilder template(X500Name subject, KeyPair own) {
    return new JcaX509v3CertificateBuilder(
        name, BigInteger.valueOf(++serial), inDays(-1), inDays(1), subject, own.getPublic());
  }

  private ContentSigner signer() {
    try {
      return new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
    } catch (OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Path write(String fileName, Object content) throws IOException {
    Path file = folder.resolve(fileName);
    try (Writer out = Files.newBufferedWriter(file);
        JcaPEMWriter pem = new JcaPEMWriter(out)) {
      pem.writeObject(content);
    }
    return file;
  }

  private static KeyPair newKeys(String algorithm) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Date inDays(int days) {
    return Date.from(Instant.now().plus(Duration.ofDays(days)));
  }
}
