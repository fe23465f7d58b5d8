package dev.waybill.postgresql;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.TargetConnector;

/** Loads into {@code postgresql://}, {@code postgres://} and {@code jdbc:postgresql:} URLs. */
public final class PostgresConnector implements TargetConnector {
  @Override
  public boolean writes(Location location) {
    return switch (location.scheme()) {
      case "postgresql", "postgres" -> true;
      case "jdbc" -> Location.of(location.afterScheme()).scheme().equals("postgresql");
      default -> false;
    };
  }

  @Override
  public Target open(Location location, LoadContext context) {
    return new PostgresTarget(ConnectionSettings.of(location, System.getenv()), context);
  }
}
