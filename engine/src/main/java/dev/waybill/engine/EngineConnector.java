package dev.waybill.engine;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.Target;

/**
 * A source and target that works through the load's embedded DuckDB. Found by {@link
 * java.util.ServiceLoader}, so creating one and asking {@link #serves} must load no other class.
 */
public interface EngineConnector {
  boolean serves(Location location);

  /** Opens the request's target, and changes nothing. */
  Target openTarget(LoadRequest request, Session session);

  /** Opens the request's one source. */
  Source openSource(LoadRequest request, Session session);

  /** Opens the request's query, which has no source and may name the tables of the target. */
  Source openQuery(LoadRequest request, Target target, Session session);

  /** Opens one table of a target that this connector opened. */
  Source openStored(Target target, TableName table, Session session);
}
