package dev.waybill.engine;

import dev.waybill.api.Location;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Target;
import java.util.ServiceLoader;

/**
 * Opens a kind of database whose connector works with the embedded DuckDB. Found by {@link
 * ServiceLoader}, so creating one and asking {@link #serves} must load no driver.
 */
public interface SessionConnector {
  boolean serves(Location location);

  /**
   * Connects to the request's target, and changes nothing.
   *
   * @param writable false if the target will only be looked at
   */
  Target openTarget(LoadRequest request, boolean writable, Session session);

  Source openSource(Location location, TableSelection selection, Session session);
}
