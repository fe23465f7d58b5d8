package dev.waybill.postgresql.connect;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.net.SilenceLimits;
import dev.waybill.api.net.StalledException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.GT;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Turns the driver's exceptions into messages, by SQLSTATE: both ends translate their texts. */
public final class ServerErrors {
  private static final String TOO_MANY_CONNECTIONS = "53300";
  private static final int LONGEST_TEXT = 300;

  private static final String FULL_POOL =
      "the pooler had no free connection to the server; load again later, or enlarge the pool (a load within one database needs two)";

  private ServerErrors() {}

  public static String state(SQLException error) {
    return requireNonNullElse(error.getSQLState(), "XX000");
  }

  /** Whether the error's SQLSTATE starts with one of these. */
  public static boolean is(SQLException error, String... states) {
    return Arrays.stream(states).anyMatch(state(error)::startsWith);
  }

  /** What the server sent; null if the error is the driver's own. */
  public static @Nullable ServerErrorMessage fields(SQLException error) {
    return error instanceof PSQLException known ? known.getServerErrorMessage() : null;
  }

  public static boolean meansConnectionLost(SQLException error) {
    return is(error, "08", "57P") || error.getCause() instanceof IOException;
  }

  /** Whether the server or its pooler had no connection to spare. */
  public static boolean meansNoRoom(SQLException error) {
    // PgBouncer gives all its refusals one state.
    return is(error, TOO_MANY_CONNECTIONS)
        || timedOut(error)
        || (is(error, "08P01") && fields(error) != null);
  }

  /** Whether a statement outlasted its session's patience. */
  public static boolean timedOut(SQLException error) {
    return is(error, "08006") && error.getCause() instanceof SocketTimeoutException;
  }

  private static boolean meansFullPool(SQLException error) {
    return is(error, "08P01") && text(error).contains("query_wait_timeout");
  }

  /** Whether a row is at fault: its values, a constraint, a policy or a trigger's exception. */
  public static boolean meansBadData(SQLException error) {
    return fields(error) != null
        && (is(error, "22", "23", "27", "44", "54000", "P0")
            || routineIs(error, "ExecWithCheckOptions"));
  }

  private static boolean routineIs(SQLException error, String routine) {
    ServerErrorMessage fields = fields(error);
    return fields != null && routine.equals(fields.getRoutine());
  }

  /** The server's message with its detail, on one line. */
  public static String text(SQLException error) {
    ServerErrorMessage fields = fields(error);
    if (fields == null) {
      return clause(String.valueOf(error.getMessage()));
    }
    String detail = fields.getDetail();
    return clause(String.valueOf(fields.getMessage()))
        + (detail == null ? "" : " (" + clause(detail) + ")");
  }

  private static String clause(String sentence) {
    return Texts.printable(Texts.shorten(sentence.replaceFirst("\\.$", ""), LONGEST_TEXT));
  }

  static LoadException ofConnecting(ConnectionSettings settings, SQLException error) {
    ErrorCode code = ErrorCode.CONNECTION_FAILED;
    String user = Texts.quote(String.valueOf(settings.property("user")));
    Throwable cause = error.getCause();
    String reason;
    if (is(error, "28P01")) {
      code = ErrorCode.ACCESS_DENIED;
      reason =
          "wrong password for user "
              + user
              + ", or no such user; check the URL, PGPASSWORD or .pgpass";
    } else if (is(error, "08004") && lacksPassword(String.valueOf(error.getMessage()))) {
      code = ErrorCode.ACCESS_DENIED;
      reason = "user " + user + " needs a password; give it in the URL, PGPASSWORD or .pgpass";
    } else if (is(error, "28", "42501")) {
      code = ErrorCode.ACCESS_DENIED;
      reason = text(error) + "; check the user's name and rights";
    } else if (is(error, "3D000")) {
      reason =
          "database %s does not exist; create it, or check the URL"
              .formatted(Texts.quote(String.valueOf(settings.property("PGDBNAME"))));
    } else if (meansFullPool(error)) {
      reason = FULL_POOL;
    } else if (is(error, TOO_MANY_CONNECTIONS, "57P03")) {
      reason = text(error) + "; try again later";
    } else if (GT.tr("Connection attempt timed out.").equals(error.getMessage())) {
      reason = "no answer in time; check the host and port, and that the server is running";
    } else if (cause instanceof UnknownHostException) {
      reason = "unknown host; check its spelling";
    } else if (cause instanceof IOException && !(cause instanceof SSLException)) {
      reason =
          clause(requireNonNullElse(cause.getMessage(), "it hung up")).toLowerCase(Locale.ROOT)
              + "; check the host and port, and that the server is running";
    } else {
      reason = text(error) + "; check the URL and its parameters";
    }
    return new LoadException(
        code, "cannot connect to " + settings + ": " + settings.redact(reason), error);
  }

  private static boolean lacksPassword(String message) {
    return message.contains("no password was provided")
        || message.equals(
            GT.tr(
                "The server requested password-based authentication, but no password was provided."));
  }

  /**
   * Describes a failed statement.
   *
   * @param action what was tried, such as {@code cannot load table "orders"}
   */
  public static LoadException of(String action, SQLException error) {
    if (meansFullPool(error)) {
      return new LoadException(ErrorCode.CONNECTION_FAILED, action + ": " + FULL_POOL, error);
    }
    if (meansConnectionLost(error)) {
      String reason = fields(error) == null ? StalledException.reasonFor(error) : text(error);
      return new LoadException(
          ErrorCode.CONNECTION_FAILED,
          action
              + ": the connection to PostgreSQL was lost"
              + (reason == null ? "" : " (" + reason + ")")
              + "; check the server and the network, and load again"
              + (fields(error) == null && reason != null
                  ? ", or allow longer with WAYBILL_JAVA_OPTS=-D%s=600"
                      .formatted(SilenceLimits.PROPERTY)
                  : ""),
          error);
    }
    ErrorCode code = ErrorCode.TARGET_FAILED;
    String remedy = "see the server's log (SQLSTATE " + state(error) + ")";
    if (meansBadData(error)) {
      code = is(error, "22", "54") ? ErrorCode.VALUE_REFUSED : ErrorCode.CONSTRAINT_VIOLATED;
      remedy = "correct the rows, or leave them out with --where";
    } else if (is(error, "42501")) {
      code = ErrorCode.ACCESS_DENIED;
      remedy = "grant the privilege, or connect as another user";
    } else if (is(error, "25006")) {
      code = ErrorCode.ACCESS_DENIED;
      remedy = "connect to a server that takes writes, as a user who may write";
    } else if (is(error, "53100")
        || (is(error, "53", "58") && LoadException.meansDiskFull(text(error)))) {
      code = ErrorCode.DISK_FULL;
      remedy = "the server's disk is full, so free some space there and load again";
    } else if (is(error, "55P03", "40")) {
      code = ErrorCode.TARGET_LOCKED;
      remedy = "another transaction is using the table, so load again when it has ended";
    } else if (is(error, "57014")) {
      remedy = "someone cancelled it on the server, so load again";
    } else if (is(error, "55000") && routineIs(error, "CheckCmdReplicaIdentity")) {
      code = ErrorCode.INVALID_OPTION;
      remedy = "give the table a primary key or REPLICA IDENTITY FULL, here and on its subscribers";
    }
    return new LoadException(code, action + ": " + text(error) + "; " + remedy, error);
  }

  public static LoadException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new LoadException(ErrorCode.CANCELLED, "interrupted; nothing was loaded", cause);
  }
}
