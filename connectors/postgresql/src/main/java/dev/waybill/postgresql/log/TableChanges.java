package dev.waybill.postgresql.log;

import dev.waybill.api.source.ChangeSpool;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.postgresql.source.LoggedRows;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the logged changes of one table. */
final class TableChanges {
  private final TableShape shape;
  private final Visibility seen;
  private final ChangeSpool spool;
  private final boolean takesRows;
  private @Nullable String whyNot;

  /**
   * @param seen the transactions that its copy has
   * @param readsAll whether all of its rows and columns are wanted
   */
  TableChanges(TableShape shape, Visibility seen, ChangeSpool spool, boolean readsAll) {
    this.shape = shape;
    this.seen = seen;
    this.spool = spool;
    takesRows = readsAll && shape.isKeyImmediate();
  }

  TableShape shape() {
    return shape;
  }

  boolean lacks(long transaction) {
    return whyNot == null && !seen.sees(transaction);
  }

  void giveUp(String reason) {
    whyNot = reason;
  }

  /** Whether logged rows can stand for the table's, so that they need not be looked up. */
  boolean takesRows() {
    return takesRows;
  }

  /** Notes a row that is new or changed, with its values if the log has all of them. */
  void put(List<String> key, @Nullable ByteBuffer row) {
    if (row == null) {
      spool.add(ChangeSpool.Kind.UNREAD, key);
    } else {
      spool.add(ChangeSpool.Kind.ROW, key, row);
    }
  }

  void remove(List<String> key) {
    spool.add(shape.isKeyImmediate() ? ChangeSpool.Kind.GONE : ChangeSpool.Kind.UNKNOWN, key);
  }

  LoggedChanges result(String since, String position) {
    return whyNot != null
        ? LoggedChanges.untold(position, whyNot)
        : LoggedChanges.of(
            position,
            new LoggedChanges.Rows(
                since,
                shape.keyNames(),
                spool,
                shape.table().with(new LoggedRows(spool, shape::lookup))));
  }
}
