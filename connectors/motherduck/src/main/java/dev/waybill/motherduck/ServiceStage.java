package dev.waybill.motherduck;

import dev.waybill.api.source.Scan;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.motherduck.service.Download;
import dev.waybill.motherduck.service.ServiceDatabase;

/** A staging table of the service, which has its table's own types. */
record ServiceStage(ServiceDatabase database, ServiceTable table, String name)
    implements StageTable {
  @Override
  public ServiceWriter open(int split) {
    return new ServiceWriter(this, split);
  }

  @Override
  public Scan readBack() {
    return new Download(database, "FROM " + name);
  }
}
