package dev.waybill.kit.file.upkeep;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import java.util.ServiceLoader;

/** Keeps the tables of one format small and quick to read. Found by {@link ServiceLoader}. */
public interface Upkeep {
  /** As {@link Connector#serves}. */
  boolean serves(Location location);

  /** Takes the request's steps in their order. Each leaves the tables whole, wherever it stops. */
  UpkeepReport run(UpkeepRequest request);

  static Upkeep of(Location location) {
    for (Upkeep upkeep : ServiceLoader.load(Upkeep.class, Upkeep.class.getClassLoader())) {
      if (upkeep.serves(location)) {
        return upkeep;
      }
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "the location is no lake that Waybill keeps; name a ducklake: or an iceberg: one");
  }
}
