package dev.waybill.ducklake.catalog;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.run.DigestText;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.FilePaths;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a lake's catalog is. It is opened for one short transaction at a time. */
public final class CatalogAddress {
  public static final String SCHEME = "ducklake";

  /** A commit has work to lose, and so waits longer for a lock than a plan does. */
  static final Duration COMMIT_PATIENCE = Duration.ofSeconds(60);

  static final Duration READ_PATIENCE = Duration.ofSeconds(10);

  private static final Pattern SERVER = Pattern.compile("(?i)postgres(ql)?://.*", Pattern.DOTALL);

  private final Location location;
  private final CatalogDialect dialect;
  private final @Nullable Path file;
  private final LoadContext context;

  public CatalogAddress(Location location, LoadContext context) {
    this.location = location;
    this.context = context;
    Location inner = Location.of(location.afterScheme());
    boolean named = Set.of("sqlite", "duckdb").contains(inner.scheme());
    String path = named ? inner.afterScheme() : inner.text();
    boolean lake = location.scheme().equals(SCHEME);
    if (lake && SERVER.matcher(inner.text()).matches()) {
      dialect = CatalogDialect.POSTGRESQL;
      file = null;
    } else if (lake && (named || inner.scheme().isEmpty()) && !path.isBlank()) {
      dialect = inner.scheme().equals("sqlite") ? CatalogDialect.SQLITE : CatalogDialect.DUCKDB;
      file = FilePaths.absolute(path);
    } else {
      // Not shown: in a spelling that is not known, a secret cannot be found and hidden.
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read the lake's location; write ducklake:NAME.ducklake, ducklake:sqlite:PATH or ducklake:postgresql://USER@HOST/DATABASE");
    }
  }

  public LoadContext context() {
    return context;
  }

  public Location location() {
    return location;
  }

  /** Where a new lake keeps its files unless told; null for a catalog on a server. */
  public @Nullable String defaultDataPath() {
    return file == null ? null : file + ".files/";
  }

  /** Tells this catalog from others that share its data path. */
  public String identity() {
    String text = file != null ? file.toString() : withSchema(ServerUrl.parse(server()));
    return DigestText.digest(text).substring(0, 8);
  }

  private static String withSchema(ServerUrl url) {
    return url.hosts()
        + "/"
        + url.database()
        + "/"
        + url.parameters().getOrDefault("currentSchema", "public");
  }

  private Location server() {
    return Location.of(location.afterScheme());
  }

  /** Reads from one consistent state; null if there is no lake. */
  public <T> @Nullable T readIfPresent(Function<CatalogTransaction, T> reader) {
    if (file != null && !Files.exists(file)) {
      return null;
    }
    try (CatalogTransaction catalog = open(false)) {
      return catalog.hasTable("ducklake_metadata") ? reader.apply(catalog) : null;
    }
  }

  public <T> T read(Function<CatalogTransaction, T> reader) {
    T result = readIfPresent(reader);
    if (result == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "there is no lake at %s; check the location, or make one by loading into it"
              .formatted(this));
    }
    return result;
  }

  /** As {@link CatalogTransaction#takesNewTables}, of a lake that exists. */
  public boolean takesNewTables() {
    return file != null || read(CatalogTransaction::takesNewTables);
  }

  /** Whether rows in the catalog would have no more readers than a table's files on a disk have. */
  public boolean isAsPrivateAs(String tableFolder) {
    try {
      return file == null
          || FilePaths.isRemote(tableFolder)
          || Permissions.readersThroughFolders(file)
              <= Permissions.readersOfTable(FilePaths.absolute(tableFolder));
    } catch (IOException e) {
      return false;
    }
  }

  /** Begins a transaction that may write, and makes a missing file. */
  public CatalogTransaction write() {
    if (file != null) {
      try {
        Files.createDirectories(requireNonNull(file.getParent()));
      } catch (IOException e) {
        throw Disk.failure(file, e);
      }
    }
    return open(true);
  }

  /**
   * Makes a change that is no snapshot, and that may safely be made again if its outcome is
   * unknown.
   */
  public <T> T change(Function<CatalogTransaction, T> change) {
    Attempts attempts = RetryPolicy.CONFLICT.begin(context.cancellation());
    do {
      try (CatalogTransaction catalog = write()) {
        T result = change.apply(catalog);
        catalog.commit();
        return result;
      } catch (CatalogTransaction.RaceLostException e) {
        // The next attempt sees what the other writer did.
      }
    } while (attempts.again());
    throw new LoadException(
        ErrorCode.CONFLICT, this + ": other writers kept changing the catalog; try again");
  }

  private CatalogTransaction open(boolean writable) {
    try {
      return switch (dialect) {
        case DUCKDB ->
            DuckDbCatalogTransaction.open(requireNonNull(file), writable, DuckDb.of(context));
        case SQLITE ->
            JdbcCatalogTransaction.sqlite(requireNonNull(file), writable, location, context);
        case POSTGRESQL -> JdbcCatalogTransaction.postgres(server(), writable, location, context);
      };
    } catch (NoClassDefFoundError e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "nothing here opens the catalog of %s; add %s to the class path"
              .formatted(
                  this, dialect == CatalogDialect.SQLITE ? "sqlite-jdbc" : "waybill-postgresql"),
          e);
    }
  }

  @Override
  public String toString() {
    return Texts.printable(location.toString());
  }
}
