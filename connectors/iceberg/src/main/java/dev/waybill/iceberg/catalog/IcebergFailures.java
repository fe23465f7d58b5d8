package dev.waybill.iceberg.catalog;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreException;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;

/** Turns what Iceberg's library throws into messages without secrets. */
public final class IcebergFailures {
  private static final int LONGEST_REASON = 300;

  private final IcebergAddress address;
  private final ErrorCode code;

  /**
   * Speaks of one source or target.
   *
   * @param code of a failure that has no better one
   */
  public IcebergFailures(IcebergAddress address, ErrorCode code) {
    this.address = address;
    this.code = code;
  }

  /**
   * Runs a step of the library's.
   *
   * @param action what is tried, such as {@code "read table t"}
   */
  public <T> T during(String action, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      throw explain(action, e);
    }
  }

  /** The failure itself is not kept as the cause, since a server may quote what it was sent. */
  public LoadException explain(String action, RuntimeException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof LoadException own) {
        return own;
      }
    }
    ErrorCode found = code;
    String remedy = "";
    if (failure instanceof NotAuthorizedException) {
      found = ErrorCode.ACCESS_DENIED;
      remedy = "; check ICEBERG_TOKEN, or ICEBERG_CLIENT_ID and ICEBERG_CLIENT_SECRET";
    } else if (failure instanceof ForbiddenException) {
      found = ErrorCode.ACCESS_DENIED;
      remedy = "; ask for the privilege in the catalog";
    } else if (isNetwork(failure)) {
      found = ErrorCode.CONNECTION_FAILED;
      remedy = "; check the URL and the network";
    } else if (action.equals(RestCatalog.CONNECT)) {
      found = ErrorCode.CONNECTION_FAILED;
      remedy = "; check that the URL is a REST catalog's, and its warehouse and credentials";
    }
    LoadException explained =
        new LoadException(
            found, "%s: cannot %s: %s%s".formatted(address, action, reason(failure), remedy));
    explained.setStackTrace(failure.getStackTrace());
    return explained;
  }

  private static boolean isNetwork(RuntimeException failure) {
    return failure instanceof RESTException
        && failure.getCause() instanceof IOException cause
        && !(cause instanceof com.fasterxml.jackson.core.JacksonException);
  }

  public String reason(RuntimeException failure) {
    Throwable told =
        isNetwork(failure)
            ? StoreException.ofNetwork(failure)
            : failure instanceof CommitStateUnknownException ? failure.getCause() : failure;
    String text =
        told == null || told.getMessage() == null
            ? failure.getClass().getSimpleName()
            : told.getMessage();
    return Texts.printable(
        Texts.shorten(
            address.redact(text).replaceFirst(": null:", ":").replaceFirst("[:\\s]+$", ""),
            LONGEST_REASON));
  }
}
