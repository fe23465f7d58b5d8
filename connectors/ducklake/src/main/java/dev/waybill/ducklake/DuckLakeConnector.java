package dev.waybill.ducklake;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Target;
import dev.waybill.engine.LakeConnector;
import dev.waybill.engine.LoadRequest;
import dev.waybill.engine.Session;

/** Opens {@code ducklake:} locations. */
public final class DuckLakeConnector implements LakeConnector {
  static final String SCHEME = "ducklake";

  @Override
  public boolean serves(Location location) {
    return location.scheme().equals(SCHEME);
  }

  @Override
  public Target openTarget(LoadRequest request, boolean writable, Session session) {
    return LakeTarget.open(request, session);
  }

  @Override
  public Source openSource(Location location, TableSelection selection, Session session) {
    return LakeSource.open(location, selection, session);
  }

  @Override
  public Source openSource(LoadRequest request, Session session) {
    return LakeSource.open(request, session);
  }

  @Override
  public Source openQuery(LoadRequest request, Target target, Session session) {
    return LakeSource.openQuery(request, target, session);
  }

  @Override
  public Source openStored(Target target, TableName table, Session session) {
    return LakeSource.openStored(target, table, session);
  }
}
