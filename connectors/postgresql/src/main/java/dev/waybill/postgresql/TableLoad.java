package dev.waybill.postgresql;

import dev.waybill.api.target.ColumnMapping;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;

/** One table's plan, with what the catalogue said when it was made. */
interface TableLoad {
  TablePlan plan();

  /** Prepares the table for its rows. */
  CopyStage stage(Lanes lanes, Stages stages);

  static ColumnMapping mapping(Column column, String typeName, PgType type) {
    return new ColumnMapping(
        column.name(),
        column.type(),
        typeName,
        TypeMapping.delivered(column.type(), type),
        TypeMapping.fidelity(column.type(), type));
  }
}
