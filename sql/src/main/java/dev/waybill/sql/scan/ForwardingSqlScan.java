package dev.waybill.sql.scan;

import dev.waybill.api.LoadException;
import dev.waybill.sql.SqlScan;
import java.util.OptionalLong;

/** A scan whose query wraps another's, and gives the same rows. */
public abstract class ForwardingSqlScan extends ForwardingScan<SqlScan> implements SqlScan {
  protected ForwardingSqlScan(SqlScan inner) {
    super(inner);
  }

  @Override
  public OptionalLong rowCount() {
    return inner.rowCount();
  }

  @Override
  public long storedBytes() {
    return inner.storedBytes();
  }

  @Override
  public OptionalLong rowBytes() {
    return inner.rowBytes();
  }

  @Override
  public void diagnose(LoadException failure) {
    inner.diagnose(failure);
  }
}
