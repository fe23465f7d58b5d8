package dev.waybill.sql;

import dev.waybill.api.LoadContext;

/**
 * Tells a load's readers that DuckDB will store their rows in order. It copies batches together
 * until they make a row group, under a lock, unless a batch is one row group already.
 */
public final class RowGroupHint {
  public static final int ROWS = 122_880;

  private volatile boolean given;

  private RowGroupHint() {}

  public static RowGroupHint of(LoadContext context) {
    return context.shared(RowGroupHint.class, RowGroupHint.class, RowGroupHint::new);
  }

  public void give() {
    given = true;
  }

  public boolean isGiven() {
    return given;
  }
}
