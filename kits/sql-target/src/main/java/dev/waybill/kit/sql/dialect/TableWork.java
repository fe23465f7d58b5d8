package dev.waybill.kit.sql.dialect;

import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import java.util.List;

/**
 * What the kit will do to a table, so that a dialect can plan for it, or refuse it, without knowing
 * the kinds of write.
 *
 * @param deletesAll whether the table's old rows are removed
 * @param deletesSome whether some of them are, to make room for the new ones
 * @param mayTruncate whether that may take the faster way that readers can notice
 * @param lookupKey the columns by which staged rows find stored ones, which are then updated or
 *     deleted; empty if the stored rows are not looked at
 * @param newIndex the columns to index in a new table, where the database has a use for that; empty
 *     if there are none, or the primary key serves
 */
public record TableWork(
    boolean deletesAll,
    boolean deletesSome,
    boolean mayTruncate,
    List<String> lookupKey,
    List<String> newIndex) {
  public static TableWork of(TableRequest request) {
    List<String> key = request.mergeKey();
    if (request.existing() == null) {
      boolean primaryKeyServes =
          !request.primaryKey().isEmpty() && key.containsAll(request.primaryKey());
      return new TableWork(false, false, false, List.of(), primaryKeyServes ? List.of() : key);
    }
    Write write = request.write();
    return new TableWork(
        write instanceof Write.Overwrite,
        write instanceof Write.ReplaceRange || write instanceof Write.ReplaceFiles,
        request.truncate(),
        key,
        List.of());
  }

  /** Whether stored rows are found by {@link #lookupKey} and updated. */
  public boolean updatesRows() {
    return !lookupKey.isEmpty();
  }

  /** Whether old rows go before the new ones come. */
  public boolean makesRoom() {
    return deletesAll || deletesSome;
  }
}
