package dev.waybill.files.write;

import dev.waybill.api.LoadException;
import dev.waybill.files.disk.Disk;
import java.io.IOException;

/** Explains the failures of DuckDB's COPY. */
final class CopyFailures {
  private CopyFailures() {}

  /** Names the destination in the failure of a COPY to a staging path. */
  static LoadException explain(LoadException e, String path, String destination) {
    String cause = String.valueOf(e.getCause());
    if (!cause.contains(path)) {
      return e;
    }
    // DuckDB's text ends with the operating system's reason.
    String reason = cause.substring(cause.lastIndexOf(": ") + 1).strip();
    return Disk.failure(
        destination,
        new IOException(
            reason.contains("name too long")
                ? "a partition's value is too long for a folder's name; partition by a shorter one"
                : reason,
            e));
  }
}
