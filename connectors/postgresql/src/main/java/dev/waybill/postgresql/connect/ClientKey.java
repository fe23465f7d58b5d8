package dev.waybill.postgresql.connect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.BaseX509KeyManager;

/** The user's certificate and its key: in PEM as for libpq, or in the driver's DER or PKCS #12. */
final class ClientKey extends BaseX509KeyManager {
  private static final String CERTIFICATE = "sslcert";
  private static final String KEY = "sslkey";
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN (\\w+ )?PRIVATE KEY-----(.*?)-----END", Pattern.DOTALL);

  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private ClientKey(List<X509Certificate> chain, PrivateKey key) {
    this.chain = chain;
    this.key = key;
  }

  /** Null if the user has no certificate. */
  static @Nullable ClientKey read(Properties properties) {
    Path folder = Path.of(properties.getProperty(TlsSettings.FOLDER));
    Path certificate =
        Path.of(properties.getProperty(CERTIFICATE, folder.resolve("postgresql.crt").toString()));
    boolean named = properties.getProperty(CERTIFICATE) != null;
    String keyName = properties.getProperty(KEY);
    if ("disable".equals(properties.getProperty("sslcertmode"))
        || (!named && keyName == null && !Files.exists(certificate))) {
      return null;
    }
    Path file = keyName == null ? usualKey(folder) : Path.of(keyName);
    char[] password = properties.getProperty("sslpassword", "").toCharArray();
    try {
      validateKeyFilePermissions(file.toRealPath());
    } catch (IOException e) {
      throw TlsSockets.unusable(
          KEY, file, e, "name the certificate's key with sslkey, or give sslcertmode=disable");
    } catch (SQLException e) {
      throw TlsSockets.unusable(
          KEY, file, new KeyException("others may read it", e), "run chmod 600 on it");
    }
    try {
      if (file.toString().matches("(?is).*\\.(p12|pfx)")) {
        return fromStore(KeyStore.getInstance(file.toFile(), password), password);
      }
      List<X509Certificate> chain = TlsSockets.certificates(CERTIFICATE, certificate);
      return new ClientKey(
          chain, privateKey(Files.readAllBytes(file), chain.get(0).getPublicKey(), password));
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw TlsSockets.unusable(
          KEY,
          file,
          e,
          "give its password with sslpassword, or write it anew with openssl pkey -in OLD -out NEW -aes256");
    }
  }

  private static Path usualKey(Path folder) {
    Path libpqs = folder.resolve("postgresql.key");
    Path drivers = folder.resolve("postgresql.pk8");
    return Files.exists(drivers) ? drivers : libpqs;
  }

  private static ClientKey fromStore(KeyStore store, char[] password)
      throws GeneralSecurityException {
    for (String alias : Collections.list(store.aliases())) {
      if (store.getKey(alias, password) instanceof PrivateKey key) {
        return new ClientKey(
            Arrays.stream(store.getCertificateChain(alias))
                .map(X509Certificate.class::cast)
                .toList(),
            key);
      }
    }
    throw new KeyException("it holds no key");
  }

  private static PrivateKey privateKey(byte[] content, PublicKey publicKey, char[] password)
      throws IOException, GeneralSecurityException {
    KeyFactory keys = KeyFactory.getInstance(publicKey.getAlgorithm());
    Matcher pem = PEM.matcher(new String(content, ISO_8859_1));
    if (!pem.find()) {
      // DER has no label that says whether it is encrypted.
      try {
        return keys.generatePrivate(new PKCS8EncodedKeySpec(content));
      } catch (InvalidKeySpecException e) {
        return keys.generatePrivate(decrypt(content, password));
      }
    }
    if (pem.group(2).contains("Proc-Type")) {
      throw new KeyException("it is encrypted in OpenSSL's old way");
    }
    byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
    return keys.generatePrivate(
        "ENCRYPTED ".equals(pem.group(1))
            ? decrypt(der, password)
            : new PKCS8EncodedKeySpec(pem.group(1) == null ? der : asPkcs8(der, publicKey)));
  }

  private static PKCS8EncodedKeySpec decrypt(byte[] der, char[] password)
      throws IOException, GeneralSecurityException {
    EncryptedPrivateKeyInfo encrypted = new EncryptedPrivateKeyInfo(der);
    // Java 17 gives the cipher of PBES2 only as the text of its parameters.
    String algorithm =
        encrypted.getAlgName().startsWith("PBEWith")
            ? encrypted.getAlgName()
            : String.valueOf(encrypted.getAlgParameters());
    Cipher cipher = Cipher.getInstance(algorithm);
    cipher.init(
        Cipher.DECRYPT_MODE,
        SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password)),
        encrypted.getAlgParameters());
    return encrypted.getKeySpec(cipher);
  }

  /**
   * Wraps an {@code RSA PRIVATE KEY} or {@code EC PRIVATE KEY}, which Java does not read. PKCS #8
   * is a sequence of the version 0, the algorithm as the public key names it, and that key.
   */
  private static byte[] asPkcs8(byte[] key, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int algorithmAt = 2 + (info[1] < 0 ? info[1] & 0x7F : 0);
    int algorithmLength = 2 + info[algorithmAt + 1];
    byte[] version = {0x02, 1, 0};
    byte[] octets = derValue(0x04, key);
    return derValue(
        0x30,
        ByteBuffer.allocate(version.length + algorithmLength + octets.length)
            .put(version)
            .put(info, algorithmAt, algorithmLength)
            .put(octets)
            .array());
  }

  /** A tag, the length in the fewest bytes, and content of less than 64 KB. */
  private static byte[] derValue(int tag, byte[] content) {
    int lengthBytes = content.length < 0x80 ? 0 : content.length < 0x100 ? 1 : 2;
    ByteBuffer value = ByteBuffer.allocate(2 + lengthBytes + content.length).put((byte) tag);
    value.put((byte) (lengthBytes == 0 ? content.length : 0x80 | lengthBytes));
    for (int i = lengthBytes - 1; i >= 0; i--) {
      value.put((byte) (content.length >> (Byte.SIZE * i)));
    }
    return value.put(content).array();
  }

  /** Like libpq, offers the certificate whichever authorities the server lists. */
  @Override
  public String chooseClientAlias(
      String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
    return "user";
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }
}
