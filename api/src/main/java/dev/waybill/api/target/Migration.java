package dev.waybill.api.target;

import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import java.util.List;

/** What a target makes of a {@link MigrationRequest}. */
public interface Migration {

  /** Those of a planned table's columns that the target will compute, and that take no values. */
  List<String> computedColumns(TableName table);

  /** Once all tables are planned: the DDL, and all that is known so far to be left behind. */
  Waybill.Schema report();
}
