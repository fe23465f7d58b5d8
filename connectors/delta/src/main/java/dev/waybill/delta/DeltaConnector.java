package dev.waybill.delta;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;

/** Opens {@code delta:} locations. */
public final class DeltaConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("delta");
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of(
            "Delta Lake",
            Ability.READ,
            Ability.TABLES,
            Ability.REREAD,
            Ability.TIME_TRAVEL,
            Ability.CLUSTER_READ)
        .without(
            Ability.WRITE,
            "is a Delta table, and Waybill only reads those; load into a folder of Parquet files, or into a DuckLake");
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return DeltaSource.open(
        request.location(),
        request.selection(),
        request.lake().at(),
        request.fileOptions(),
        context);
  }
}
