package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.metadata.LakeTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one commit does to one table. */
public final class LakeTableChange {
  /** The table after the change. */
  public final LakeTable table;

  /** The table before it; null if there was none. If the other is new, this one is dropped. */
  public final @Nullable LakeTable before;

  public final List<NewFile> added = new ArrayList<>();

  /** Data files that end, with their delete files. */
  public final List<Long> ended = new ArrayList<>();

  /** By data file, the file that takes the place of its delete file. */
  public final Map<Long, NewFile> deletes = new LinkedHashMap<>();

  /** Row ids that end, by the table of the catalog that holds them. */
  public final Map<String, List<Long>> endedInline = new LinkedHashMap<>();

  /** Whether every old row ends, but for those of the {@link #kept} files. */
  public boolean replaces;

  /** The rows that a load's replace ends. */
  public long oldRows;

  public final Set<Long> kept = new HashSet<>();

  /** Whether it was worked out from the table's rows, so that any other change is a conflict. */
  public boolean dependsOnRows;

  public LakeTableChange(LakeTable table, @Nullable LakeTable before) {
    this.table = table;
    this.before = before;
  }
}
