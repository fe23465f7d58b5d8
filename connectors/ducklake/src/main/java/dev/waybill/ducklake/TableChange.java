package dev.waybill.ducklake;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one commit does to one table. */
final class TableChange {
  /** The table after the change. */
  final LakeTable table;

  /** The table before it; null if there was none. If the other is new, this one is dropped. */
  final @Nullable LakeTable before;

  final List<NewFile> added = new ArrayList<>();

  /** Data files that end, with their delete files. */
  final List<Long> ended = new ArrayList<>();

  /** By data file, the file that takes the place of its delete file. */
  final Map<Long, NewFile> deletes = new LinkedHashMap<>();

  /** Row ids that end, by the table of the catalog that holds them. */
  final Map<String, List<Long>> endedInline = new LinkedHashMap<>();

  /** Whether every old row ends, but for those of the {@link #kept} files. */
  boolean replaces;

  /** The rows that a load's replace ends. */
  long oldRows;

  final Set<Long> kept = new HashSet<>();

  /** Whether it was worked out from the table's rows, so that any other change is a conflict. */
  boolean dependsOnRows;

  TableChange(LakeTable table, @Nullable LakeTable before) {
    this.table = table;
    this.before = before;
  }
}
