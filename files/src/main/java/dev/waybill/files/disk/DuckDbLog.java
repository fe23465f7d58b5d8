package dev.waybill.files.disk;

import dev.waybill.sql.DuckDbFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The write-ahead log of a DuckDB file. It holds rows and outlasts a crash, and DuckDB would make
 * it readable by whomever the umask allows, however private the database is.
 */
public final class DuckDbLog {
  private DuckDbLog() {}

  private static Path of(Path database) {
    return Path.of(DuckDbFile.realPath(database) + ".wal");
  }

  /** Makes the log as private as the database. Call it before a commit, with the file attached. */
  public static void protect(Path database) {
    Path log = of(database);
    try {
      if (!Permissions.isPublic(database) && !Files.exists(log)) {
        Permissions.createPrivateFile(log).close();
        Permissions.copy(database, log);
      }
    } catch (IOException e) {
      throw Disk.failure(log, e);
    }
  }

  /** Removes a log that no commit has used. Call it with the file attached for writing. */
  public static void removeIfEmpty(Path database) throws IOException {
    Path log = of(database);
    if (Files.exists(log) && Files.size(log) == 0) {
      Files.delete(log);
    }
  }
}
