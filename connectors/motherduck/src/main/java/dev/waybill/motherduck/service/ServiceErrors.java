package dev.waybill.motherduck.service;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.sql.DuckDbErrors;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the errors of the service and its two drivers into Waybill's, without any secret. */
public final class ServiceErrors {
  private static final Pattern VERSION_REFUSED =
      Pattern.compile(
          "(?i)[^\\n\"]*(?:DuckDB (?:version )?\\(?v?\\d[\\d.]*\\)? (?:which )?is (?:not yet|not|no longer) supported|(?:unsupported|older) version of DuckDB)[^\\n\"]*");
  private static final Pattern TOKEN_REFUSED =
      Pattern.compile("(?i)authenticat|invalid (?:\\w+ )?token|\\bjwt\\b");
  private static final Pattern STORE_REFUSED = Pattern.compile("HTTP 40[13]|AccessDenied");

  /** How DuckDB words the clash of two transactions. */
  private static final Pattern CLASH =
      Pattern.compile(
          "TransactionContext Error: .*?(?:[Cc]onflict|Failed to commit)", Pattern.DOTALL);

  private final ServiceAddress address;
  private final List<String> secrets = new CopyOnWriteArrayList<>();

  public ServiceErrors(ServiceAddress address) {
    this.address = address;
    hide(address.token());
  }

  void hide(String secret) {
    if (!secret.isEmpty()) {
      secrets.add(secret);
    }
  }

  /** The driver's own exception is dropped, since it or its causes may quote a secret. */
  private SQLException redacted(SQLException error) {
    String text = String.valueOf(error.getMessage());
    for (String secret : secrets) {
      text = text.replace(secret, "***");
    }
    // A quoted statement is cut off anywhere, also in the middle of a secret.
    SQLException clean =
        new SQLException(text.replaceFirst("(?s)\\n\\s*LINE \\d+:.*", ""), error.getSQLState());
    clean.setStackTrace(error.getStackTrace());
    return clean;
  }

  LoadException ofConnecting(SQLException reported) {
    SQLException error = redacted(reported);
    String text = String.valueOf(error.getMessage());
    Matcher version = VERSION_REFUSED.matcher(text);
    if (version.find()) {
      return new LoadException(
          ErrorCode.CONNECTION_FAILED,
          "MotherDuck refuses this version of its client (%s); point %s at a jar of org.duckdb:duckdb_jdbc in a version that it accepts, upgrade Waybill, or use md+pg://HOST/DATABASE, which needs no client"
              .formatted(Texts.printable(version.group().strip()), ServiceDrivers.VARIABLE),
          error);
    }
    String cause = DuckDbErrors.translate(error).getMessage();
    if (TOKEN_REFUSED.matcher(text).find()) {
      return new LoadException(
          ErrorCode.ACCESS_DENIED,
          "%s refuses the token (%s); put a valid one in motherduck_token"
              .formatted(address, cause),
          error);
    }
    return new LoadException(
        ErrorCode.CONNECTION_FAILED,
        "cannot connect to %s (%s); %s"
            .formatted(
                address,
                cause,
                address.host() == null
                    ? "the client needs HTTPS to the service and, once, to download its extension; md+pg://HOST/DATABASE needs no download"
                    : "check the host, which must offer TLS with a certificate that Java or sslrootcert=FILE trusts"),
        error);
  }

  LoadException ofStall(@Nullable String reason) {
    return new LoadException(
        ErrorCode.CONNECTION_FAILED,
        "gave up the connection to %s (%s); check the network"
            .formatted(address, Objects.requireNonNullElse(reason, "it is silent")));
  }

  LoadException ofStatement(SQLException reported) {
    SQLException error = redacted(reported);
    String text = String.valueOf(error.getMessage());
    if (text.contains(EndpointRoute.RESULT_LIMIT)) {
      return EndpointRoute.resultTooLarge();
    }
    LoadException failure = DuckDbErrors.translate(error);
    if (CLASH.matcher(text).find()) {
      return new LoadException(
          ErrorCode.CONFLICT,
          "another writer changed %s at the same time (%s), so nothing was loaded; run the load again"
              .formatted(address, failure.getMessage()),
          error);
    }
    if (STORE_REFUSED.matcher(text).find()) {
      return new LoadException(
          ErrorCode.ACCESS_DENIED,
          "the store refuses MotherDuck (%s); create a secret for it there, or add --send-credentials"
              .formatted(failure.getMessage()),
          error);
    }
    return failure.code() == ErrorCode.SOURCE_FAILED
        ? new LoadException(ErrorCode.TARGET_FAILED, address + ": " + failure.getMessage(), error)
        : failure;
  }
}
