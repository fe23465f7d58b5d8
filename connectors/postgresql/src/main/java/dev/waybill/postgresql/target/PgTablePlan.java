package dev.waybill.postgresql.target;

import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.Fidelity;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.RowScreen;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One table's plan, with what the catalog said when it was made. */
interface PgTablePlan {
  TablePlan plan();

  /** How the staged rows travel. */
  RowFormat format();

  /** Creates the stage of {@code --resume}, and returns the table whose readers may read it. */
  String createKeptStage(PgSession session, String name) throws SQLException;

  /** What tests the rows on their way into that stage, if anything. */
  default @Nullable RowScreen keptScreen(PgSession session, String stage) throws SQLException {
    return null;
  }

  static ColumnMapping mapping(Column column, String typeName, PgType type) {
    return mapping(column, typeName, type, PostgresTypes.fidelity(column.type(), type));
  }

  static ColumnMapping mapping(Column column, String typeName, PgType type, Fidelity fidelity) {
    // Another server's numbers come as text where no DECIMAL holds them, such as NaN.
    boolean spelled =
        column.nativeType() != null
            && !NativeTypes.isText(column.nativeType())
            && PostgresTypes.spellsNumbers(column.type(), type);
    return new ColumnMapping(
        column.name(),
        column.type(),
        typeName,
        spelled ? column.type() : PostgresTypes.delivered(column.type(), type),
        fidelity);
  }
}
