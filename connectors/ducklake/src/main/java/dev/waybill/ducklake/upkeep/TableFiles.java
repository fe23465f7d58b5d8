package dev.waybill.ducklake.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.kit.file.upkeep.CompactionRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What compaction knows of a table while it plans, in a transaction that is still open. */
final class TableFiles {
  final CatalogTransaction catalog;
  final LakeMetadata metadata;
  final LakeTable table;
  final LakeLayout layout;
  final CompactionRules rules;

  /** The files of all snapshots. */
  final TableManifest all;

  private final OutputOptions options;
  private final Map<Long, List<@Nullable String>> partitions = new HashMap<>();
  private final NavigableSet<Long> versions = new TreeSet<>(Set.of(0L));

  TableFiles(
      CatalogTransaction catalog, LakeMetadata metadata, LakeTable table, OutputOptions options) {
    this.catalog = catalog;
    this.metadata = metadata;
    this.table = table;
    this.options = options;
    layout = layoutOf(table);
    String share = metadata.setting("rewrite_delete_threshold", table);
    rules =
        new CompactionRules(
            layout.targetSize(),
            share != null && share.matches("[01](\\.\\d+)?")
                ? Double.parseDouble(share)
                : CompactionRules.USUAL_DELETED_SHARE);
    all = TableManifest.filesBetween(catalog, table, -1, metadata.head().id());
    if (all.files().stream().anyMatch(file -> file.partitioning() != null)) {
      catalog.forEach(
          row ->
              partitions
                  .computeIfAbsent(row.getLong(1), file -> new ArrayList<>())
                  .add(row.getString(2)),
          "SELECT data_file_id, partition_value FROM ducklake_file_partition_value WHERE table_id = ? ORDER BY partition_key_index",
          table.id());
    }
    catalog.forEach(
        row -> versions.add(row.getLong(1)),
        "SELECT begin_snapshot FROM ducklake_schema_versions WHERE table_id = ? UNION SELECT begin_snapshot FROM ducklake_column WHERE table_id = ? UNION SELECT end_snapshot FROM ducklake_column WHERE table_id = ? AND end_snapshot IS NOT NULL",
        table.id(),
        table.id(),
        table.id());
  }

  LakeLayout layoutOf(LakeTable definition) {
    return LakeLayout.of(definition, metadata, options);
  }

  List<FileEntry> live() {
    return all.files().stream().filter(file -> file.end() == null).toList();
  }

  List<@Nullable String> partitionOf(FileEntry file) {
    return partitions.getOrDefault(file.id(), List.of());
  }

  /** Equal for the files of one partition. */
  List<Object> partitionKey(FileEntry file) {
    return partitionOf(file).isEmpty()
        ? List.of()
        : List.of(requireNonNullElse(file.partitioning(), LakeTable.NEW), partitionOf(file));
  }

  /** The snapshot since which the table had the definition that it has at another. */
  long versionAt(long snapshot) {
    return requireNonNull(versions.floor(snapshot));
  }

  LakeTable withColumnsAt(long snapshot) {
    return snapshot >= versions.last()
        ? table
        : table.withFields(LakeField.ofTable(catalog, snapshot, table.id()));
  }
}
