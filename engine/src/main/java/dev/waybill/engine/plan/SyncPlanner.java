package dev.waybill.engine.plan;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses the ordinary load that makes one table of a sync equal to its source. */
final class SyncPlanner {
  private final LoadRequest request;
  private final List<String> decisions = new ArrayList<>();

  /**
   * @param columns those that the source gives
   * @param primaryKey the source's
   */
  SyncPlanner(
      LoadRequest sync,
      TableName table,
      @Nullable ExistingTable existing,
      List<Column> columns,
      List<String> primaryKey) {
    Set<String> names =
        columns.stream().map(column -> UniqueNames.fold(column.name())).collect(toSet());
    Predicate<List<String>> isKey =
        key -> !key.isEmpty() && key.stream().map(UniqueNames::fold).allMatch(names::contains);
    boolean keyed =
        !sync.repeat().key().isEmpty()
            || isKey.test(primaryKey)
            || (existing != null && isKey.test(existing.primaryKey()));
    boolean merges = keyed && Connectors.merges(sync);
    if (!merges) {
      decisions.add(
          "replaced whenever it has changed, as "
              + (keyed
                  ? "the target cannot change rows in place"
                  : (sync.select() == null
                      ? "it has no primary key"
                      : "--select gives no primary key")));
      Stamps.requireNoneLost(table, existing, names);
    }
    String cursor = sync.repeat().cursor();
    request =
        sync.forTable(
            merges ? sync.mode() : Mode.REPLACE,
            merges && cursor != null && names.contains(UniqueNames.fold(cursor)));
  }

  LoadRequest request() {
    return request;
  }

  List<String> decisions() {
    return decisions;
  }
}
