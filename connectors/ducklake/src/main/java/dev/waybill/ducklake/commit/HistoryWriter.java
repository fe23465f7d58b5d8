package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.history.StateChain;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the tags of the {@link LakeHistory} to one attempt at a snapshot. */
final class HistoryWriter {
  private final SnapshotWriter writer;
  private final Map<TableName, Long> tableIds;
  private @Nullable Map<Long, List<String>> stored;

  /**
   * @param tableIds of the tables that the snapshot changes, by their {@link LakeMetadata#key}
   */
  HistoryWriter(SnapshotWriter writer, Map<TableName, Long> tableIds) {
    this.writer = writer;
    this.tableIds = tableIds;
  }

  /** Stores a load's states and its waybill, unless another load has stored the same. */
  void add(PendingHistory history) {
    HistoryEntry entry = history.entry();
    if (entry == null) {
      return;
    }
    for (TableState state : entry.states()) {
      TableName table = state.table();
      put(requireNonNull(history.nextState(table, () -> StateChain.read(table, records(table)))));
    }
    history.requireNewId(id -> !LakeHistory.waybills(writer.catalog(), id, 1).isEmpty());
    insert(LakeHistory.WAYBILL_HOLDER, LakeHistory.LOAD_KEY + entry.loadId(), entry.waybill());
    if (entry.supersedes() != null) {
      writer
          .rows()
          .execute(
              "UPDATE ducklake_snapshot_changes SET commit_extra_info = ? WHERE commit_extra_info IS NULL AND snapshot_id IN (SELECT begin_snapshot FROM ducklake_tag WHERE object_id = ? AND key = ?)",
              SnapshotWriter.PASSING,
              LakeHistory.WAYBILL_HOLDER,
              LakeHistory.LOAD_KEY + entry.supersedes());
      writer
          .rows()
          .execute(
              "DELETE FROM ducklake_tag WHERE object_id = ? AND key = ?",
              LakeHistory.WAYBILL_HOLDER,
              LakeHistory.LOAD_KEY + entry.supersedes());
    }
  }

  /** Gives a table the state that it once had, or none. */
  void restore(TableName table, @Nullable TableState then) {
    TableState now = StateChain.read(table, records(table));
    if (then == null) {
      if (now != null) {
        endRecords(id(table));
      }
    } else if (now == null || !now.text().equals(then.text())) {
      put(new TableState(table, now == null ? 1 : now.version() + 1, then.text()));
    }
  }

  private long id(TableName table) {
    return requireNonNull(tableIds.get(LakeMetadata.key(table)));
  }

  private List<String> records(TableName table) {
    if (stored == null) {
      stored = LakeHistory.stateRecords(writer.catalog(), writer.snapshot());
    }
    return stored.getOrDefault(id(table), List.of());
  }

  private void put(TableState state) {
    long table = id(state.table());
    StateChain.Link link = StateChain.next(records(state.table()), state);
    if (link.startsChain()) {
      endRecords(table);
    }
    writer.touch(table);
    insert(table, LakeHistory.STATE_KEY, link.text());
  }

  private void endRecords(long table) {
    writer.touch(table);
    writer
        .rows()
        .execute(
            "UPDATE ducklake_tag SET end_snapshot = ? WHERE end_snapshot IS NULL AND object_id = ? AND key = ?",
            writer.snapshot(),
            table,
            LakeHistory.STATE_KEY);
  }

  private void insert(long object, String key, String value) {
    writer.rows().insert("tag", object, writer.snapshot(), null, key, value);
  }
}
