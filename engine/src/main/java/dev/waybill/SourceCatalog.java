package dev.waybill;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.type.Column;
import java.util.List;

/** What a database holds, for a program that plans a load for each table. */
public final class SourceCatalog {
  /**
   * A table's definition.
   *
   * @param primaryKey empty if it has none
   */
  public record Table(List<Column> columns, List<String> primaryKey) {}

  private SourceCatalog() {}

  /** The tables and views that a load would read from its source, a database. */
  public static List<TableName> tables(Load load) {
    return CatalogRun.tables(load.request(Mode.APPEND), load.cancellation());
  }

  /** The first table or view that a load would read. */
  public static Table describe(Load load) {
    return CatalogRun.describe(load.request(Mode.APPEND), load.cancellation());
  }
}
