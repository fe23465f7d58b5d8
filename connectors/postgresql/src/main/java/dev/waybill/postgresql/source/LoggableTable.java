package dev.waybill.postgresql.source;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import java.util.List;

/** A source's table, as a reader of the log needs to know it. */
public final class LoggableTable {
  private final PostgresSourceTable table;

  LoggableTable(PostgresSourceTable table) {
    this.table = table;
  }

  public SourceName name() {
    return table.name();
  }

  /** The oids of the table and then its partitions; none unless all are plain tables. */
  public List<Long> members() {
    return table.versioned();
  }

  /** The numbers of its primary key's columns. */
  public List<Integer> key() {
    return requireNonNull(table.rows().table()).key();
  }

  /** Whether what a request reads of a row depends on that row alone. */
  public boolean showsStoredValues(ReadRequest request) {
    return table.database().planner().showsStoredValues(table.rows(), request);
  }

  /** The table with only some of its rows. */
  public SourceTable with(LoggedRows rows) {
    return new SourceTable() {
      @Override
      public SourceName name() {
        return table.name();
      }

      @Override
      public Scan plan(ReadRequest request) {
        return table.database().planner().plan(table.rows(), request, rows);
      }
    };
  }
}
