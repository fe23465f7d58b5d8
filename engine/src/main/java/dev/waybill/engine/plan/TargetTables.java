package dev.waybill.engine.plan;

import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.engine.request.LoadRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the target knows of a load's tables, looked up for all of them at once. */
final class TargetTables {
  private final Map<TableName, ExistingTable> existing;
  private final Map<TableName, TableState> states;

  TargetTables(
      LoadRequest request, Target target, @Nullable LoadHistory history, List<TableName> names) {
    existing = target.describeAll(names);
    // Any load that changes a table's old rows must clear what is remembered of them.
    List<TableName> remembered =
        names.stream()
            .filter(
                name ->
                    request.isIncremental()
                        || existing(name) == null
                        || request.mode() != Mode.APPEND)
            .map(this::spelling)
            .toList();
    states = history == null || remembered.isEmpty() ? Map.of() : history.states(remembered);
  }

  @Nullable ExistingTable existing(TableName name) {
    return existing.get(name);
  }

  /** The name as the target spells it, if it has the table. */
  TableName spelling(TableName name) {
    ExistingTable table = existing(name);
    return table == null ? name : table.name();
  }

  /** Null if there is none, or this load has no use for it. */
  @Nullable TableState state(TableName name) {
    return states.get(spelling(name));
  }
}
