package dev.waybill.jdbc.mysql;

import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.SslMode;

/** Finds the parameters of a URL that ask for a safer connection than the driver would make. */
final class TlsParameters {
  private static final Pattern OF_TLS =
      Pattern.compile("(?i).*(ssl|tls|cert|truststore|keystore|encrypt).*");
  private static final Pattern OF_AUTHORITY =
      Pattern.compile("(?i)serverSslCert|trustStore|trustCertificateKeyStoreUrl");

  /** The driver reads these old ones, though it lists them as unknown. */
  private static final Set<String> OLD =
      Set.of("useSsl", "useSSL", "trustServerCertificate", "disableSslHostnameVerification");

  private TlsParameters() {}

  /** The name of a parameter that the driver would ignore; null if there is none. */
  static @Nullable String ignored(Map<String, String> parameters) throws SQLException {
    Properties tls = new Properties();
    parameters.forEach(
        (name, value) -> {
          if (OF_TLS.matcher(name).matches()) {
            tls.put(name, value);
          }
        });
    if (tls.isEmpty()) {
      return null;
    }
    Configuration read = Configuration.parse("jdbc:mariadb://localhost/", tls);
    SslMode mode = read.sslMode();
    for (Map.Entry<String, String> parameter : parameters.entrySet()) {
      String name = parameter.getKey();
      String value = parameter.getValue();
      if (!tls.containsKey(name)) {
        continue;
      }
      boolean ignored;
      if (name.equalsIgnoreCase("sslMode")) {
        // useSsl overrules it.
        ignored = !value.isEmpty() && SslMode.from(value).compareTo(mode) > 0;
      } else if (read.nonMappedOptions().containsKey(name) && !OLD.contains(name)) {
        ignored = !isMet(name, value, mode);
      } else if (OF_AUTHORITY.matcher(name).matches()) {
        ignored = mode.compareTo(SslMode.VERIFY_CA) < 0;
      } else {
        ignored = mode == SslMode.DISABLE && !isOff(value);
      }
      if (ignored) {
        return name;
      }
    }
    return null;
  }

  /** An unknown parameter does no harm if it asks for nothing, or for what is done anyway. */
  private static boolean isMet(String name, String value, SslMode mode) {
    return isOff(value)
        || (mode == SslMode.VERIFY_FULL
            && name.matches("(?i)ssl|requireSSL|verifyServerCertificate"));
  }

  private static boolean isOff(String value) {
    return value.matches("(?i)false|0|disabled?");
  }
}
