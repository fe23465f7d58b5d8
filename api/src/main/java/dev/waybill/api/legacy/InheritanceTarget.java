package dev.waybill.api.legacy;

import dev.waybill.api.TableName;
import dev.waybill.api.source.Source;
import java.util.List;

/**
 * A target whose tables may inherit from each other, so that a query of one shows rows of others.
 * Its answers hold once all of a load's tables have been described.
 */
public interface InheritanceTarget extends OldTarget {
  /** The tables that inherit from a table, and whose rows a load into it leaves alone. */
  List<TableName> childTables(TableName table);

  /**
   * Opens a table as a source, without its {@link #childTables}.
   *
   * @param withChildren those to read with it all the same, matched by name without the schema
   */
  Source openStored(TableName table, List<TableName> withChildren);
}
