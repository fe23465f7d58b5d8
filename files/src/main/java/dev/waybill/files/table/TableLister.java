package dev.waybill.files.table;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.source.SourceRequest;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A table format whose tables a lake can register. Found by {@link ServiceLoader}. */
public interface TableLister {
  /** As {@link Connector#serves}. */
  boolean serves(Location location);

  /** As {@link Connector#openSource}. */
  ListingSource openSource(SourceRequest request, LoadContext context);

  /** Null if none serves the location. */
  static @Nullable TableLister find(Location location) {
    for (TableLister lister :
        ServiceLoader.load(TableLister.class, TableLister.class.getClassLoader())) {
      if (lister.serves(location)) {
        return lister;
      }
    }
    return null;
  }
}
