package dev.waybill.postgresql.connect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * TLS with the files that {@link TlsSettings} chose. The driver makes this by its name, once a
 * server has agreed to TLS, and checks the host's name itself.
 */
public final class TlsSockets extends WrappedFactory {
  private final String[] protocols;
  private final boolean sendsHostName;

  public TlsSockets(Properties properties) throws GeneralSecurityException {
    String oldest = properties.getProperty(TlsSettings.OLDEST, "TLSv1.2");
    String newest = properties.getProperty(TlsSettings.NEWEST, "TLSv1.3");
    protocols =
        Stream.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3")
            .filter(version -> version.compareTo(oldest) >= 0 && version.compareTo(newest) <= 0)
            .toArray(String[]::new);
    sendsHostName = properties.getProperty("sslsni", "1").equals("1");
    ClientKey key = ClientKey.read(properties);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(key == null ? null : new KeyManager[] {key}, trust(properties), null);
    factory = context.getSocketFactory();
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setProtocols(protocols);
    if (!sendsHostName) {
      parameters.setServerNames(List.of());
    }
    socket.setSSLParameters(parameters);
    return socket;
  }

  private static TrustManager[] trust(Properties properties) throws GeneralSecurityException {
    String root = properties.getProperty(TlsSettings.ROOT);
    if (root == null) {
      return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    if (root.equals(TlsSettings.SYSTEM)) {
      trust.init((KeyStore) null);
      return trust.getTrustManagers();
    }
    Set<TrustAnchor> anchors =
        certificates(TlsSettings.ROOT, Path.of(root)).stream()
            .map(certificate -> new TrustAnchor(certificate, null))
            .collect(Collectors.toSet());
    PKIXBuilderParameters checks = new PKIXBuilderParameters(anchors, null);
    List<CRL> lists = new ArrayList<>();
    checks.setRevocationEnabled(false);
    for (String parameter : List.of(TlsSettings.REVOKED, TlsSettings.REVOKED_FOLDER)) {
      if (properties.getProperty(parameter) != null) {
        lists.addAll(revocationLists(parameter, Path.of(properties.getProperty(parameter))));
        checks.setRevocationEnabled(true);
      }
    }
    checks.addCertStore(
        CertStore.getInstance("Collection", new CollectionCertStoreParameters(lists)));
    trust.init(new CertPathTrustManagerParameters(checks));
    return trust.getTrustManagers();
  }

  static List<X509Certificate> certificates(String parameter, Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      List<X509Certificate> found =
          CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (found.isEmpty()) {
        throw new CertificateException("it is empty");
      }
      return found;
    } catch (IOException | CertificateException e) {
      throw unusable(parameter, file, e, "name a file of PEM certificates with " + parameter);
    }
  }

  /** The lists of a file, or those of a folder that {@code openssl rehash} has named. */
  private static List<CRL> revocationLists(String parameter, Path place) {
    try (Stream<Path> files =
        parameter.equals(TlsSettings.REVOKED)
            ? Stream.of(place)
            : Files.list(place).filter(file -> file.toString().matches(".*\\.r\\d+"))) {
      List<CRL> lists = new ArrayList<>();
      for (Path file : files.toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          lists.addAll(CertificateFactory.getInstance("X.509").generateCRLs(in));
        }
      }
      return lists;
    } catch (IOException | GeneralSecurityException e) {
      throw unusable(parameter, place, e, "name PEM revocation lists with " + parameter);
    }
  }

  static LoadException unusable(String parameter, Path file, Exception error, String remedy) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "cannot use %s as %s (%s); %s"
            .formatted(
                Texts.quote(file.toString()),
                parameter,
                error instanceof NoSuchFileException
                    ? "there is no such file"
                    : Texts.printable(String.valueOf(error.getMessage())),
                remedy),
        error);
  }
}
