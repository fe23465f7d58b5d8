package dev.waybill.cli.command;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine.ParameterException;

/** Describes whatever stopped a command. */
public final class CommandErrors {
  private CommandErrors() {}

  /** A stack trace, fit for a terminal. */
  public static String trace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return trace.toString().replace("\t", "    ");
  }

  /** Whatever stopped a command, as a message and a code. */
  public static LoadException explain(Throwable thrown, Cancellation cancellation) {
    if (thrown instanceof LoadException known
        && (!cancellation.isCancelled()
            || known.code() == ErrorCode.CANCELLED
            || known.code() == ErrorCode.COMMIT_UNKNOWN)) {
      return known;
    }
    if (thrown instanceof LoadException) {
      // Cancelling closes streams and connections, whose users then fail in their own ways.
      return new LoadException(ErrorCode.CANCELLED, "cancelled; nothing was loaded");
    }
    if (thrown instanceof ParameterException wrong) {
      return new LoadException(ErrorCode.INVALID_OPTION, UsageErrors.describe(wrong));
    }
    if (thrown instanceof OutOfMemoryError) {
      return new LoadException(
          ErrorCode.OUT_OF_MEMORY, "not enough memory; raise --memory or lower --jobs");
    }
    return new LoadException(
        ErrorCode.INTERNAL,
        "a bug stopped the command: %s; please report it, with the output of --debug"
            .formatted(thrown));
  }
}
