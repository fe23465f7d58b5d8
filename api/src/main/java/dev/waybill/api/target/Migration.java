package dev.waybill.api.target;

import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.schema.TableSchema.Field;
import java.util.List;
import java.util.Map;

/** What a target makes of a {@link MigrationRequest}. */
public interface Migration {

  /** Those of a planned table's columns that the target will compute, and that take no values. */
  List<String> computedColumns(TableName table);

  /**
   * Those of them whose expression is a translation: the target's definition, by the source's name.
   */
  Map<String, Field> translatedColumns(TableName table);

  /** Has the next plan make some of those, by the source's names, ordinary columns. */
  void keepValues(TableName table, List<String> columns);

  /** Once all tables are planned: the DDL, and all that is known so far to be left behind. */
  Waybill.Schema report();
}
