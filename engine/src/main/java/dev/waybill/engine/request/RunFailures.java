package dev.waybill.engine.request;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import java.util.function.Supplier;
import org.apache.arrow.memory.OutOfMemoryException;

/** Takes secrets out of a run's failures, and explains a lack of memory. */
public final class RunFailures {
  private RunFailures() {}

  public static <T> T reported(LoadRequest request, Supplier<T> run) {
    try {
      return run.get();
    } catch (LoadException e) {
      throw withoutSecrets(e, request);
    } catch (OutOfMemoryError | OutOfMemoryException e) {
      throw new LoadException(
          ErrorCode.OUT_OF_MEMORY, "not enough memory; raise --memory or lower --jobs", e);
    }
  }

  /** A last check: a driver's text may quote what it was given. */
  private static LoadException withoutSecrets(LoadException failure, LoadRequest request) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (!redact(cause.toString(), request).equals(cause.toString())) {
        LoadException clean =
            new LoadException(failure.code(), redact(failure.getMessage(), request));
        clean.setStackTrace(failure.getStackTrace());
        return clean;
      }
    }
    return failure;
  }

  private static String redact(String text, LoadRequest request) {
    String result = text;
    for (Location location : request.locations()) {
      result = location.redact(result);
    }
    return result;
  }
}
