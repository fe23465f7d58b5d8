package dev.waybill.api.target;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.type.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table to be loaded. The engine has already refused what the write forbids, and matched the
 * columns.
 *
 * @param existing null if the table is to be created, whatever the write
 * @param changes to be made to {@code existing}, which is still without them
 * @param inspected whether the staged rows will be examined apart from the table's old ones
 */
public record TableRequest(
    TableName name,
    TableDefinition definition,
    Write write,
    @Nullable ExistingTable existing,
    List<ColumnChange> changes,
    boolean inspected)
    implements Serializable {

  /** A request to create a table. */
  public static TableRequest create(TableName name, TableDefinition definition) {
    return new TableRequest(name, definition, new Write.Create(), null, List.of(), false);
  }

  public List<Column> columns() {
    return definition.columns();
  }

  public List<String> primaryKey() {
    return definition.primaryKey();
  }

  public @Nullable String comment() {
    return definition.comment();
  }

  public Mode mode() {
    return write.mode();
  }

  /** Whether the write is a replace that may truncate. */
  public boolean truncate() {
    return write instanceof Write.Overwrite overwrite && overwrite.truncate();
  }

  /** Whether one of the changes lets this column take NULL. */
  public boolean allowsNullIn(String column) {
    return changes.stream()
        .anyMatch(
            change ->
                change.kind() == ColumnChange.Kind.ALLOW_NULL && change.column().equals(column));
  }

  /** The table that the write drops, to create this one in its place; null if there is none. */
  public @Nullable ExistingTable dropped() {
    return write instanceof Write.Recreate recreate ? recreate.old() : null;
  }

  /** The columns by which a merge finds a row; empty for the other writes. */
  public List<String> mergeKey() {
    return write instanceof Write.Merge merge ? merge.key() : List.of();
  }
}
