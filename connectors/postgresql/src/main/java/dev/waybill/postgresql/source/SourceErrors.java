package dev.waybill.postgresql.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.connect.ServerErrors;
import java.sql.SQLException;

/** Describes what went wrong while reading. */
public final class SourceErrors {
  private SourceErrors() {}

  /** The failure of a statement that reads a {@code subject}, such as {@code table public.t}. */
  public static LoadException of(String subject, SQLException error) {
    String action = cannotRead(subject);
    if (ServerErrors.meansConnectionLost(error) || ServerErrors.is(error, "42501")) {
      return ServerErrors.of(action, error);
    }
    ErrorCode code = ErrorCode.SOURCE_FAILED;
    String remedy = "see the server's log (SQLSTATE " + ServerErrors.state(error) + ")";
    if (meansNoText(error)) {
      code = ErrorCode.VALUE_REFUSED;
      remedy = "the stored text is not in the database's encoding, so convert it in --select";
    } else if (ServerErrors.is(error, "42", "0A", "21", "22", "25006")) {
      code = ErrorCode.INVALID_SQL;
      remedy = "check the SQL, which is PostgreSQL's and may only read";
    } else if (ServerErrors.is(error, "53200")) {
      remedy = "read fewer tables at once, or raise the server's max_locks_per_transaction";
    } else if (ServerErrors.is(error, "55000")) {
      remedy = "refresh it, or leave it out with --exclude";
    } else if (ServerErrors.is(error, "55P03", "40")) {
      remedy = "another transaction got in the way, so load again";
    }
    return new LoadException(code, action + ": " + ServerErrors.text(error) + "; " + remedy, error);
  }

  /** Whether bytes did not convert from one encoding to another. */
  public static boolean meansNoText(SQLException error) {
    return ServerErrors.is(error, "22021", "22P05");
  }

  public static String cannotRead(String subject) {
    return "cannot read " + Texts.printable(subject);
  }
}
