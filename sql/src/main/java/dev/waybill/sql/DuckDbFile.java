package dev.waybill.sql;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.type.UniqueNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises DuckDB database files, and attaches them to the embedded instance. */
public final class DuckDbFile {
  /** The newest format that DuckDB 1.5 opens. */
  private static final String STORAGE_VERSION = "v1.5.0";

  private static final Pattern HOLDER = Pattern.compile("\\(PID (\\d+)\\)");

  private DuckDbFile() {}

  /** The file that a location names, or null if it is no DuckDB database. */
  public static @Nullable Path pathOf(Location location) {
    if (location.scheme().equals("duckdb")) {
      return Path.of(location.afterScheme());
    }
    boolean isUrl =
        location.text().contains("://")
            || location.scheme().equals("ducklake")
            || location.scheme().equals("jdbc");
    return !isUrl && location.hasExtension("duckdb", "ddb") ? Path.of(location.text()) : null;
  }

  public static void requireExists(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND, "there is no DuckDB file %s; check the path".formatted(file));
    }
  }

  /** Attaches an existing file, unless it already is, and returns its catalog's name. */
  public static String attachForReading(Path file, DuckDb duckDb) {
    requireExists(file);
    List<String> attached =
        duckDb.query(
            "SELECT database_name FROM duckdb_databases() WHERE path = "
                + DuckDbSql.literal(realPath(file).toString()),
            row -> row.getString(1));
    return attached.isEmpty() ? attach(file, "READ_ONLY", duckDb) : attached.get(0);
  }

  /** Attaches a file, which is made if missing, and returns its catalog's name. */
  public static String attachForWriting(Path file, DuckDb duckDb) {
    // On an existing file the option would upgrade its format.
    return attach(
        file,
        Files.exists(file) ? "READ_WRITE" : "STORAGE_VERSION " + DuckDbSql.literal(STORAGE_VERSION),
        duckDb);
  }

  private static String attach(Path file, String option, DuckDb duckDb) {
    // DuckDB's own name for the file, which its views may use, unless that is taken.
    List<String> names =
        new ArrayList<>(
            duckDb.query("SELECT database_name FROM duckdb_databases()", row -> row.getString(1)));
    names.addAll(List.of("main", "information_schema", "pg_catalog"));
    names.add(String.valueOf(file.getFileName()).replaceFirst("^\\.*([^.]*).*", "$1"));
    String catalog = UniqueNames.of(names).get(names.size() - 1);
    try {
      duckDb.execute(
          "ATTACH %s AS %s (TYPE DUCKDB, %s)"
              .formatted(
                  DuckDbSql.literal(realPath(file).toString()),
                  DuckDbSql.identifier(catalog),
                  option));
    } catch (LoadException e) {
      throw explain(file, e);
    }
    return catalog;
  }

  public static Path realPath(Path file) {
    try {
      return Files.exists(file)
          ? file.toRealPath()
          : requireNonNull(file.toAbsolutePath().getParent())
              .toRealPath()
              .resolve(file.getFileName());
    } catch (IOException e) {
      throw LoadException.ofFile(ErrorCode.TARGET_FAILED, "cannot open the folder of " + file, e);
    }
  }

  private static LoadException explain(Path file, LoadException failure) {
    String cause = failure.getMessage();
    if (failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.DISK_FULL) {
      return failure;
    }
    if (Stream.of("Could not set lock", "already open in", "file handle conflict")
        .anyMatch(cause::contains)) {
      Matcher holder = HOLDER.matcher(cause);
      return new LoadException(
          ErrorCode.TARGET_LOCKED,
          "%s is locked by %s; close it there, or wait until that ends"
              .formatted(file, holder.find() ? "process " + holder.group(1) : "another connection"),
          failure);
    }
    return new LoadException(
        cause.contains("Permission denied") ? ErrorCode.ACCESS_DENIED : ErrorCode.TARGET_FAILED,
        "cannot open %s: %s".formatted(file, cause),
        failure);
  }
}
