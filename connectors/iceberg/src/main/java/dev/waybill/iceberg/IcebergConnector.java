package dev.waybill.iceberg;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.files.table.ListingSource;
import dev.waybill.files.table.TableLister;
import dev.waybill.iceberg.source.IcebergSource;
import dev.waybill.iceberg.target.IcebergTarget;

/** Opens {@code iceberg:} locations. */
public final class IcebergConnector implements Connector, TableLister {
  @Override
  public boolean serves(Location location) {
    return location.scheme().equals("iceberg");
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of(
            "Iceberg",
            Ability.READ,
            Ability.TABLES,
            Ability.REREAD,
            Ability.TIME_TRAVEL,
            Ability.CLUSTER_READ,
            Ability.WRITE,
            Ability.MERGE,
            Ability.REPLACE_SOME,
            Ability.RESUME,
            Ability.EVOLVE,
            Ability.HISTORY,
            Ability.FILE_LAYOUT,
            Ability.COMMIT_MESSAGE,
            Ability.CLUSTER_WRITE)
        .without(
            Ability.DATA_PATH,
            "places its tables itself; give a store's settings in the catalog's URL, as in ?store.region=eu-west-1");
  }

  @Override
  public ListingSource openSource(SourceRequest request, LoadContext context) {
    return IcebergSource.open(
        request.location(),
        request.selection(),
        request.lake().at(),
        request.fileOptions(),
        context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    return IcebergTarget.open(request, context);
  }
}
