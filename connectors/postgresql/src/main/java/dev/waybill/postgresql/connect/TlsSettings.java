package dev.waybill.postgresql.connect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateRevokedException;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Decides by libpq's rules whether TLS is used, and with which files {@link TlsSockets} works. */
final class TlsSettings {
  static final String ROOT = "sslrootcert";
  static final String SYSTEM = "system";
  static final String REVOKED = "sslcrl";
  static final String REVOKED_FOLDER = "sslcrldir";
  static final String OLDEST = "ssl_min_protocol_version";
  static final String NEWEST = "ssl_max_protocol_version";

  /** The property for {@code ~/.postgresql}. */
  static final String FOLDER = "waybillTlsFolder";

  private static final String MODE = "sslmode";
  private static final String FACTORY = "sslfactory";

  private TlsSettings() {}

  static void configure(ConnectionParameters parameters, Properties properties) {
    String root = parameters.get(ROOT);
    String usual = parameters.get("requiressl", "0").equals("1") ? "require" : "prefer";
    String mode = parameters.get(MODE, SYSTEM.equals(root) ? "verify-full" : usual);
    boolean required = mode.equals("require") || mode.startsWith("verify");
    properties.setProperty(MODE, mode);
    check(parameters, mode, required);
    if (mode.equals("disable") || hasOwnFactory(parameters, properties)) {
      return;
    }
    properties.setProperty(FACTORY, TlsSockets.class.getName());
    Path folder = parameters.home().resolve(".postgresql");
    properties.setProperty(FOLDER, folder.toString());
    // Where TLS is optional, libpq drops it for a server that this file does not vouch for.
    // Encryption without the check is no less safe than that.
    Path usualRoot = folder.resolve("root.crt");
    if (root == null && required && (!mode.equals("require") || Files.exists(usualRoot))) {
      root = usualRoot.toString();
      properties.setProperty(ROOT, root);
    }
    String list = parameters.get(REVOKED) == null ? REVOKED_FOLDER : REVOKED;
    if (parameters.get(list) != null && (root == null || root.equals(SYSTEM))) {
      throw parameters.refusal(list, "needs a root certificate; name its file with sslrootcert");
    }
    String systemRoots = parameters.variable("SSL_CERT_FILE");
    if (SYSTEM.equals(root) && systemRoots != null) {
      properties.setProperty(ROOT, systemRoots);
    }
    Path usualList = folder.resolve("root.crl");
    if (root != null
        && !root.equals(SYSTEM)
        && parameters.get(list) == null
        && Files.exists(usualList)) {
      properties.setProperty(REVOKED, usualList.toString());
    }
  }

  private static void check(ConnectionParameters parameters, String mode, boolean required) {
    if (SYSTEM.equals(parameters.get(ROOT)) && !mode.equals("verify-full")) {
      throw parameters.refusal(
          MODE,
          "is too weak for sslrootcert=system, as anybody can get a certificate from those authorities; give sslmode=verify-full");
    }
    if (parameters.get("sslnegotiation", "").equals("direct")) {
      if (!required) {
        throw parameters.refusal(
            "sslnegotiation", "leaves no way without TLS; add sslmode=require");
      }
      if (parameters.get("gssencmode", "").equals("require")) {
        throw parameters.refusal("sslnegotiation", "rules out gssencmode; remove one of the two");
      }
    }
    if (parameters.get(OLDEST, "").compareTo(parameters.get(NEWEST, "TLSv1.3")) > 0) {
      throw parameters.refusal(OLDEST, "is above " + NEWEST + "; remove one of the two");
    }
  }

  /** Whether the URL names a class to set up TLS, which would pass over libpq's parameters. */
  private static boolean hasOwnFactory(ConnectionParameters parameters, Properties properties) {
    if (properties.getProperty(FACTORY, ".LibPQFactory").endsWith(".LibPQFactory")) {
      return false;
    }
    for (String name :
        List.of(ROOT, REVOKED, REVOKED_FOLDER, OLDEST, NEWEST, "sslcert", "sslkey", "sslsni")) {
      if (parameters.get(name) != null) {
        throw parameters.refusal(name, "has no effect with sslfactory; remove one of the two");
      }
    }
    return true;
  }

  /** The refusal that a failure to connect amounts to, if these settings caused it. */
  static @Nullable LoadException refusal(ConnectionSettings settings, SQLException error) {
    String reason =
        String.valueOf(error.getMessage()).contains("PgjdbcHostnameVerifier")
            ? "its certificate is for another host; connect by a name that it lists, or give sslmode=verify-ca"
            : null;
    for (Throwable cause = error; cause != null && reason == null; cause = cause.getCause()) {
      if (cause instanceof LoadException unusableFile) {
        reason = unusableFile.getMessage();
      } else if (rootCause(cause) instanceof CertificateRevokedException) {
        reason = "its certificate is revoked; have the server's owner install a new one";
      } else if (cause instanceof CertificateException) {
        reason =
            "its certificate fails the check against %s (%s); name its authority's certificate with sslrootcert=FILE"
                .formatted(
                    Texts.quote(String.valueOf(settings.property(ROOT))),
                    Texts.printable(String.valueOf(rootCause(cause).getMessage())));
      }
    }
    return reason == null
        ? null
        : new LoadException(
            ErrorCode.INVALID_OPTION,
            "cannot connect to " + settings + ": " + settings.redact(reason),
            error);
  }

  private static Throwable rootCause(Throwable error) {
    return error.getCause() == null ? error : rootCause(error.getCause());
  }
}
