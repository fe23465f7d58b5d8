package dev.waybill.api.connector;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.source.LogRequest;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Opens one kind of system, as a source, a target or both. Every connector is created, once, by
 * {@link ServiceLoader}, and each load asks it about its locations; so only the methods that open
 * something may load a driver.
 */
public interface Connector {
  /** Whether a location is one of this system. */
  boolean serves(Location location);

  /** Whether it is asked last, as any text that is no other system's location may be a path. */
  default boolean isFallback() {
    return false;
  }

  /**
   * What it can do at a location that it serves, without connecting. The engine refuses a load that
   * needs more, and so never calls a method whose ability is missing.
   */
  Abilities abilities(Location location);

  /** For {@link Ability#READ}. Takes one consistent view of the selected tables. */
  Source openSource(SourceRequest request, LoadContext context);

  /** For {@link Ability#LOG}. Sets up what is missing, takes a view, and reads the log up to it. */
  default LogSource openLog(SourceRequest request, LogRequest log, LoadContext context) {
    throw Ability.LOG.notDeclared();
  }

  /**
   * For {@link Ability#LOG}: removes what was made in the database for a name, or for some stored
   * positions.
   *
   * @return what it has removed
   */
  default List<String> dropLog(
      Location location, String name, Collection<String> positions, LoadContext context) {
    return List.of();
  }

  /** The names of the selected tables, for which a connector need not be allowed to read them. */
  default List<TableName> tableNames(SourceRequest request, LoadContext context) {
    try (Source source = openSource(request, context)) {
      return source.tableNames();
    }
  }

  /** For {@link Ability#WRITE}. Connects, and changes nothing. */
  default Target openTarget(TargetRequest request, LoadContext context) {
    throw Ability.WRITE.notDeclared();
  }

  /**
   * For {@link Ability#VIA}: a target that writes each table's files to the request's {@code via},
   * and then has a database publish them. It takes over {@code database}.
   */
  default Target openVia(Target database, TargetRequest request, LoadContext context) {
    throw Ability.VIA.notDeclared();
  }

  /** The connector that serves a location; null if none on the class path does. */
  static @Nullable Connector find(Location location) {
    Connector fallback = null;
    for (Connector connector : InstalledConnectors.ALL) {
      if (connector.isFallback()) {
        fallback = connector;
      } else if (connector.serves(location)) {
        return connector;
      }
    }
    return fallback != null && fallback.serves(location) ? fallback : null;
  }
}
