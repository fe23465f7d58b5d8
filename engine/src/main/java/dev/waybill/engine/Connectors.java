package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceConnector;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.InheritanceTarget;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.TargetConnector;
import dev.waybill.engine.caller.CallerSource;
import dev.waybill.engine.duckdb.DuckDbFile;
import dev.waybill.engine.duckdb.DuckDbSource;
import dev.waybill.engine.duckdb.DuckDbTarget;
import dev.waybill.engine.files.FileSource;
import dev.waybill.engine.format.FileOptions;
import dev.waybill.engine.output.FileTargets;
import dev.waybill.engine.output.OutputOptions;
import dev.waybill.engine.output.PublishingTarget;
import dev.waybill.engine.output.StoredFiles;
import dev.waybill.engine.query.QuerySource;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds what reads or writes a location. */
public final class Connectors {
  private Connectors() {}

  static Target openTarget(LoadRequest request, boolean writable, Session session) {
    return request.publishing() == null || request.publishing().inPlace()
        ? openTarget(request, request.outputOptions(), writable, session)
        : PublishingTarget.over(
            openTarget(request, OutputOptions.DEFAULT, writable, session),
            request,
            writable,
            session);
  }

  private static Target openTarget(
      LoadRequest request, OutputOptions options, boolean writable, Session session) {
    Location location = request.target();
    SessionConnector own = sessionConnector(location);
    if (own != null) {
      if (!(own instanceof LakeConnector)) {
        FileTargets.requireNoOptions(location, options);
      }
      return own.openTarget(request, writable, session);
    }
    Path file = DuckDbFile.pathOf(location);
    Target files =
        file != null
            ? null
            : FileTargets.open(location, options, request.mode(), writable, session);
    if (files != null) {
      return files;
    }
    FileTargets.requireNoOptions(location, options);
    if (file != null) {
      return new DuckDbTarget(file, writable, session);
    }
    for (TargetConnector connector :
        ServiceLoader.load(TargetConnector.class, Connectors.class.getClassLoader())) {
      if (connector.writes(location)) {
        return connector.open(location, session.context());
      }
    }
    if (location.scheme().isEmpty() && location.hasExtension("ducklake")) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot load into %1$s; write a lake as ducklake:%1$s".formatted(location));
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "cannot load into %s; name a DuckDB file as NAME.duckdb or duckdb:PATH, a file as NAME.parquet, .csv or .jsonl, a folder as NAME/, or a server by a URL such as postgresql://USER@HOST/DATABASE"
            .formatted(location));
  }

  /** Opens the request's source. A query without one may name the tables of a DuckDB target. */
  static Source openSource(LoadRequest request, Target target, Session session) {
    if (!request.lake().equals(LakeOptions.DEFAULT)) {
      request
          .lake()
          .requireLakes(
              request.sources().stream()
                  .anyMatch(source -> sessionConnector(source) instanceof VersionedConnector),
              request.sources().stream()
                  .anyMatch(source -> sessionConnector(source) instanceof LakeConnector),
              sessionConnector(request.target()) instanceof LakeConnector);
    }
    if (request.rows() != null) {
      return new CallerSource(request.rows(), request, session.context());
    }
    List<Location> locations = request.sources();
    TableSelection selection = request.selection();
    for (Location location : locations) {
      RecordConnector records = recordConnector(location);
      if (records != null) {
        requireOnlySource(location, request);
        return records.open(request, session.context());
      }
      Supplier<Source> database = database(location, selection, request.fileOptions(), session);
      if (database != null) {
        requireOnlySource(location, request);
        return sessionConnector(location) instanceof VersionedConnector versioned
            ? versioned.openSource(request, session)
            : database.get();
      }
    }
    if (!selection.patterns().isEmpty()
        || !selection.exclusions().isEmpty()
        || selection.splitBy() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--from-table, --exclude and --split-by are for a database as the source; choose files with a glob");
    }
    if (locations.isEmpty()) {
      if (sessionConnector(request.target()) instanceof LakeConnector lake
          && request.publishing() == null) {
        return lake.openQuery(request, target, session);
      }
      return new QuerySource(
          requireNonNull(selection.query()),
          target instanceof DuckDbTarget duckDb ? duckDb.catalog() : null,
          request.fileOptions(),
          session);
    }
    if (selection.query() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--query takes no files as its source; name them in the SQL, as in --query \"SELECT * FROM 'orders.csv'\"");
    }
    return FileSource.open(
        locations, request.fileOptions(), TableNames.isPerFile(request.table()), session);
  }

  /** Opens the request's source, which must be a database. */
  static Source openDatabase(LoadRequest request, Session session) {
    Supplier<Source> database =
        request.sources().size() == 1 && request.selection().query() == null
            ? database(
                request.sources().get(0), request.selection(), request.fileOptions(), session)
            : null;
    if (database == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "only a database has tables to list; name one as the source, without a query");
    }
    return database.get();
  }

  /** Suggests which of a target's tables was meant, where it can be read as a database. */
  static String tableHint(Location target, TableName missing, Session session) {
    TableSelection all = new TableSelection(List.of(), List.of(), null, null);
    try {
      Supplier<Source> database = database(target, all, FileOptions.DEFAULT, session);
      if (database == null) {
        return "";
      }
      try (Source source = database.get()) {
        return Nearest.hint(
            missing.toString(), source.tableNames().stream().map(TableName::toString).toList());
      }
    } catch (LoadException e) {
      // It has no tables, or none that this user may read. The missing table is the failure.
      return "";
    }
  }

  /** The names of the tables that the request selects from a database. */
  static List<TableName> tableNames(LoadRequest request, Session session) {
    if (request.sources().size() == 1 && request.selection().query() == null) {
      Location location = request.sources().get(0);
      for (SourceConnector connector :
          ServiceLoader.load(SourceConnector.class, Connectors.class.getClassLoader())) {
        if (connector.reads(location)) {
          return connector.tableNames(location, request.selection(), session.context());
        }
      }
    }
    try (Source source = openDatabase(request, session)) {
      return source.tableNames();
    }
  }

  /** Opens one table of a target as a source. */
  static Source openStored(Location location, Target target, TableName table, Session session) {
    if (target instanceof InheritanceTarget inheriting) {
      return inheriting.openStored(table, List.of());
    }
    if (sessionConnector(location) instanceof LakeConnector lake) {
      return lake.openStored(target, table, session);
    }
    if (target instanceof StoredFiles files) {
      return FileSource.open(
          List.of(Objects.requireNonNull(files.locate(table))),
          FileOptions.builder().keepEmptyRows(true).build(),
          false,
          session);
    }
    Supplier<Source> database =
        database(
            location,
            new TableSelection(List.of(table.toString()), List.of(), null, null),
            FileOptions.DEFAULT,
            session);
    return database != null
        ? database.get()
        : FileSource.open(List.of(location), FileOptions.DEFAULT, false, session);
  }

  /** Opens a location whose connector works with the embedded DuckDB; null for any other. */
  public static @Nullable Source openTables(
      Location location, TableSelection selection, Session session) {
    SessionConnector own = sessionConnector(location);
    return own == null ? null : own.openSource(location, selection, session);
  }

  /** What opens a location, if it is a database. */
  private static @Nullable Supplier<Source> database(
      Location location, TableSelection selection, FileOptions options, Session session) {
    SessionConnector own = sessionConnector(location);
    if (own != null) {
      return () -> own.openSource(location, selection, session);
    }
    Path file = DuckDbFile.pathOf(location);
    String query = selection.query();
    if (file != null) {
      return () ->
          query == null
              ? new DuckDbSource(file, selection, session.duckDb())
              : new QuerySource(
                  query, DuckDbFile.attachForReading(file, session.duckDb()), options, session);
    }
    if (!location.scheme().isEmpty()) {
      for (SourceConnector connector :
          ServiceLoader.load(SourceConnector.class, Connectors.class.getClassLoader())) {
        if (connector.reads(location)) {
          return () -> connector.open(location, selection, session.context());
        }
      }
    }
    return null;
  }

  private static @Nullable SessionConnector sessionConnector(Location location) {
    if (!location.scheme().isEmpty()) {
      for (SessionConnector connector :
          ServiceLoader.load(SessionConnector.class, Connectors.class.getClassLoader())) {
        if (connector.serves(location)) {
          return connector;
        }
      }
    }
    return null;
  }

  private static @Nullable RecordConnector recordConnector(Location location) {
    if (!location.scheme().isEmpty()) {
      for (RecordConnector connector :
          ServiceLoader.load(RecordConnector.class, Connectors.class.getClassLoader())) {
        if (connector.reads(location)) {
          return connector;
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
