package dev.waybill.api.target;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import java.util.ServiceLoader;

/**
 * Opens one kind of target. Found by {@link ServiceLoader} for every load, so creating one and
 * asking {@link #writes} must load no driver.
 */
public interface TargetConnector {
  boolean writes(Location location);

  /** Connects, and changes nothing. */
  Target open(Location location, LoadContext context);
}
