package dev.waybill.kit.sql;

import dev.waybill.api.LoadException;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.TableWork;
import java.util.function.LongSupplier;

/** The stored rows that a write's new ones take the place of: all, some or none. */
final class OldRows {
  private final TableRequest request;
  private final TableWork work;
  private final SqlTable table;
  private boolean gone;
  private long removed;

  OldRows(TableRequest request, SqlTable table) {
    this.request = request;
    this.table = table;
    work = TableWork.of(request);
    removed = request.dropped() == null ? 0 : Stage.UNKNOWN;
  }

  /** How many would be removed now. */
  long count() {
    if (work.deletesSome()) {
      return countIn(table.ownRows());
    }
    return work.deletesAll() ? table.session().count(table.ownRows()) : removed;
  }

  /** Removes them, once, and returns their number. */
  synchronized long remove() {
    if (!gone && work.makesRoom()) {
      noteRemoved(
          work.deletesAll()
              ? table.deleteAll()
              : inRange(() -> table.deleteWhere(table.replacedRows(request.write()))));
    }
    return removed;
  }

  synchronized void noteRemoved(long rows) {
    gone = true;
    removed = rows;
  }

  /**
   * Refuses new rows outside the range that is replaced.
   *
   * @param holder a stage, or the table itself once it has the new rows in place of the old
   */
  void requireInRange(String holder, long rows) {
    if (request.write() instanceof Write.ReplaceRange range) {
      long outside = rows - countIn(holder);
      if (outside > 0) {
        throw range.outside(request.name(), outside);
      }
    }
  }

  private long countIn(String holder) {
    return inRange(
        () -> table.session().count(holder + " WHERE " + table.replacedRows(request.write())));
  }

  private long inRange(LongSupplier statement) {
    try {
      return statement.getAsLong();
    } catch (LoadException e) {
      throw request.write() instanceof Write.ReplaceRange range ? range.explain(e) : e;
    }
  }
}
