package dev.waybill.files.format;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.RawLayout;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.scan.ForwardingSqlScan;
import dev.waybill.sql.scan.ImportedScan;

/** A scan of some of a table's files, with origins that count among all of them. */
public final class ShiftedScan extends ForwardingSqlScan {
  private final int first;
  private final Origins origins;

  /** Makes the scan's first file the one of this index in {@code origins}. */
  public ShiftedScan(Scan some, int first, Origins origins) {
    super(ImportedScan.of(some));
    this.first = first;
    this.origins = origins;
  }

  @Override
  public Origins origins() {
    return origins;
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    return "SELECT * REPLACE (%1$s + %2$s AS %1$s) FROM %3$s"
        .formatted(
            ORIGIN,
            Origins.of(first, 0),
            DuckDbSql.enclose(inner.open(connection, account, closer)));
  }

  @Override
  public RawLayout rawLayout(int file) {
    return inner.rawLayout(file - first);
  }
}
