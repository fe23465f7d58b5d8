package dev.waybill.postgresql.target;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.Fidelity;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table's plan, with what the catalogue said when it was made. */
interface TableLoad {
  TablePlan plan();

  /** What removes the table's old rows, if they are to go. */
  default @Nullable Replacement replacement() {
    return null;
  }

  /** The table that the load creates, with its schema. */
  default Optional<TableName> created() {
    return Optional.empty();
  }

  /** Prepares the table for its rows. */
  CopyStage stage(LoadSessions lanes, StageNames stages);

  RowFormat format();

  /** The statement that makes a logged table for the new rows alone. */
  String createStage(PgSession session, String name) throws SQLException;

  /** The stage of rows that are in such a table already. */
  CopyStage filled(CopyDestination table, LoadSessions lanes, Consumer<String> notice);

  static ColumnMapping mapping(Column column, String typeName, PgType type) {
    return mapping(column, typeName, type, PostgresTypes.fidelity(column.type(), type));
  }

  static ColumnMapping mapping(Column column, String typeName, PgType type, Fidelity fidelity) {
    // Another server's numbers come as text where no DECIMAL holds them, such as NaN.
    boolean spelled =
        column.nativeType() != null && PostgresTypes.spellsNumbers(column.type(), type);
    return new ColumnMapping(
        column.name(),
        column.type(),
        typeName,
        spelled ? column.type() : PostgresTypes.delivered(column.type(), type),
        fidelity);
  }
}
