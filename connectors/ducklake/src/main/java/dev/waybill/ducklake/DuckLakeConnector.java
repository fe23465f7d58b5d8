package dev.waybill.ducklake;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.read.LakeSource;
import dev.waybill.ducklake.write.LakeTarget;

/** Opens {@code ducklake:} locations. */
public final class DuckLakeConnector implements Connector {

  @Override
  public boolean serves(Location location) {
    return location.scheme().equals(CatalogAddress.SCHEME);
  }

  @Override
  public Abilities abilities(Location location) {
    return Abilities.of(
        "DuckLake",
        Ability.READ,
        Ability.TABLES,
        Ability.REREAD,
        Ability.TIME_TRAVEL,
        Ability.CLUSTER_READ,
        Ability.DATA_PATH,
        Ability.WRITE,
        Ability.MERGE,
        Ability.REPLACE_SOME,
        Ability.EVOLVE,
        Ability.RESUME,
        Ability.HISTORY,
        Ability.VIEWS,
        Ability.FILE_LAYOUT,
        Ability.COMMIT_MESSAGE,
        Ability.JOINT_COMMIT,
        Ability.CLUSTER_WRITE);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return LakeSource.open(request, context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    return LakeTarget.open(request, context);
  }
}
