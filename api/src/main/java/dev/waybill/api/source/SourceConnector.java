package dev.waybill.api.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import java.util.ServiceLoader;

/**
 * Opens one kind of source. Found by {@link ServiceLoader} for every load, so creating one and
 * asking {@link #reads} must load no driver.
 */
public interface SourceConnector {
  boolean reads(Location location);

  Source open(Location location, TableSelection selection, LoadContext context);
}
