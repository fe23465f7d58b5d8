package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import dev.waybill.postgresql.catalog.PgTable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The latest plan of each of a load's tables, by the names that the engine uses. Thread-safe. */
final class PlannedTables {
  private final Map<TableName, NewTablePlan> created = new ConcurrentHashMap<>();
  private final Map<TableName, MigratedTablePlan> migrated = new ConcurrentHashMap<>();
  private final Map<TableName, ExistingTablePlan> existing = new ConcurrentHashMap<>();

  TablePlan add(NewTablePlan table) {
    TablePlan plan = table.plan();
    existing.remove(plan.request().name());
    created.put(plan.request().name(), table);
    return plan;
  }

  TablePlan add(ExistingTablePlan table) {
    TablePlan plan = table.plan();
    created.remove(plan.request().name());
    existing.put(plan.request().name(), table);
    return plan;
  }

  TablePlan add(MigratedTablePlan table) {
    TablePlan plan = table.plan();
    migrated.put(plan.request().name(), table);
    return plan;
  }

  MigratedTablePlan migrated(TableName name) {
    return requireNonNull(migrated.get(name));
  }

  PgTablePlan get(TableName name) {
    PgTablePlan table = created.get(name);
    return table != null ? table : existing(name);
  }

  NewTablePlan created(TableName name) {
    return requireNonNull(created.get(name));
  }

  ExistingTablePlan existing(TableName name) {
    return requireNonNull(existing.get(name));
  }

  /** The tables that the load creates, with their schemas. */
  List<TableName> created() {
    return Stream.concat(
            created.values().stream().map(NewTablePlan::created),
            migrated.values().stream().map(MigratedTablePlan::created))
        .toList();
  }

  boolean haveForeignKeys() {
    return existing.values().stream()
        .anyMatch(each -> each.table().has(PgTable.Trait.FOREIGN_KEYS));
  }

  /** See {@link ColumnChanges#newLabels}. */
  List<String> newLabels() {
    return existing.values().stream().flatMap(table -> table.newLabels().stream()).toList();
  }
}
