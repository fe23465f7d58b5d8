package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceConnector;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.TargetConnector;
import dev.waybill.engine.duckdb.DuckDbFile;
import dev.waybill.engine.duckdb.DuckDbTarget;
import dev.waybill.engine.files.FileSource;
import dev.waybill.engine.query.QuerySource;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds what reads or writes a location. */
public final class Connectors {
  private Connectors() {}

  static Target openTarget(Location location, boolean writable, Session session) {
    Path file = DuckDbFile.pathOf(location);
    if (file != null) {
      return new DuckDbTarget(file, writable, session);
    }
    for (TargetConnector connector :
        ServiceLoader.load(TargetConnector.class, Connectors.class.getClassLoader())) {
      if (connector.writes(location)) {
        return connector.open(location, session.context());
      }
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "cannot load into %s; name a DuckDB file as NAME.duckdb or duckdb:PATH, or a server by a URL such as postgresql://USER@HOST/DATABASE"
            .formatted(location));
  }

  /**
   * @param defaultCatalog the attached database whose tables a query without a source may name
   */
  static Source openSource(LoadRequest request, @Nullable String defaultCatalog, Session session) {
    List<Location> locations = request.sources();
    String query = request.selection().query();
    if (locations.isEmpty()) {
      return new QuerySource(requireNonNull(query), defaultCatalog, request.fileOptions(), session);
    }
    for (Location location : locations) {
      Source database = openDatabase(location, request, session);
      if (database != null) {
        return database;
      }
    }
    if (query != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--query takes no files as its source; name them in the SQL, as in --query \"SELECT * FROM 'orders.csv'\"");
    }
    return FileSource.open(
        locations, request.fileOptions(), TableNames.isPerFile(request.table()), session);
  }

  private static @Nullable Source openDatabase(
      Location location, LoadRequest request, Session session) {
    Path file = DuckDbFile.pathOf(location);
    if (file != null) {
      requireOnlySource(location, request);
      String query = request.selection().query();
      if (query == null) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION, "say what to read from %s with --query".formatted(location));
      }
      return new QuerySource(
          query,
          DuckDbFile.attachForReading(file, session.duckDb()),
          request.fileOptions(),
          session);
    }
    if (!location.scheme().isEmpty()) {
      for (SourceConnector connector :
          ServiceLoader.load(SourceConnector.class, Connectors.class.getClassLoader())) {
        if (connector.reads(location)) {
          requireOnlySource(location, request);
          return connector.open(location, request.selection(), session.context());
        }
      }
    }
    return null;
  }

  private static void requireOnlySource(Location database, LoadRequest request) {
    if (request.sources().size() > 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s is a database, which must be the only source; put --to before a target"
              .formatted(database));
    }
  }
}
