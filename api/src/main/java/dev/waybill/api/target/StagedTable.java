package dev.waybill.api.target;

import dev.waybill.api.Ability;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.Scan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a sealed stage. The engine examines them, and then has them applied. */
public interface StagedTable {
  /** Their number by the target's own count, not the receipts'. A merge's deletes count too. */
  long rows();

  /**
   * Evaluates a condition, in the target's dialect, over these rows alone, but for deletes: {@code
   * SELECT condition FROM rows}. True if no result is false or NULL, so it may aggregate or test
   * each row. The request has said that they would be inspected.
   */
  boolean holds(String condition);

  /**
   * Reads the rows from where they are stored; the request has said that they would be inspected.
   * The scan has the plan's staged columns in their order, in whatever types hold them exactly.
   */
  Scan readBack();

  /** The same for columns that a migration's table computes; null if they cannot be read yet. */
  default @Nullable Scan read(List<Field> columns) {
    return null;
  }

  /** Whether a merge's key stands in several rows. Asked only of a claimed table. */
  default boolean repeatsKeys() {
    throw Ability.RESUME.notDeclared();
  }

  /** Does the request's {@link Write}, for the commit to publish. */
  WriteResult apply();
}
