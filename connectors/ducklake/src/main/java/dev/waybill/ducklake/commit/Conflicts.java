package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks a commit against the snapshots that other writers have made since it was planned. */
final class Conflicts {
  private static final Set<String> INSERTS = Set.of("inserted_into_table", "inlined_insert");
  private static final Set<String> COMPACTIONS =
      Set.of(
          "inline_flush", "flushed_inlined", "merge_adjacent", "rewrite_delete", "compacted_table");
  private static final Set<String> CHANGES =
      Set.of("dropped_table", "altered_table", "deleted_from_table", "inlined_delete");
  private static final Pattern HARMLESS =
      Pattern.compile(
          "created_(schema|table|view)|(created|dropped)_(scalar|table)_macro|dropped_schema|(dropped|altered)_view");

  private final CatalogAddress address;
  private final LakeMetadata planned;
  private final List<LakeTableChange> tables;
  private final List<LakeCommit.NewView> views;

  Conflicts(OpenLake lake, List<LakeTableChange> tables, List<LakeCommit.NewView> views) {
    address = lake.address();
    planned = lake.metadata();
    this.tables = tables;
    this.views = views;
  }

  /**
   * Throws {@link ErrorCode#CONFLICT} unless the commit can follow the latest snapshot.
   *
   * @param current the lake's tables at that snapshot
   */
  void requireNone(CatalogTransaction catalog, LakeMetadata.Head head, LakeMetadata current) {
    if (!current.dataPath().equals(planned.dataPath())) {
      throw conflict("another writer created the lake with another data path");
    }
    if (head.id() != planned.head().id()) {
      checkChanges(catalog, head);
      checkNames(current);
    }
  }

  private void checkChanges(CatalogTransaction catalog, LakeMetadata.Head head) {
    Map<Long, String> since = new TreeMap<>();
    catalog.forEach(
        row -> since.put(row.getLong(1), requireNonNullElse(row.getString(2), "")),
        "SELECT snapshot_id, changes_made FROM ducklake_snapshot_changes WHERE snapshot_id > ? AND snapshot_id <= ?",
        planned.head().id(),
        head.id());
    if (since.size() != head.id() - planned.head().id()) {
      throw conflict("snapshots were made and expired");
    }
    since.forEach(
        (snapshot, changes) -> {
          for (String entry : changes.replaceAll("\"[^\"]*\"", "").split(",", -1)) {
            if (!entry.isEmpty()) {
              check(snapshot, entry);
            }
          }
        });
  }

  private void check(long snapshot, String entry) {
    String kind = entry.split(":", -1)[0];
    if (HARMLESS.matcher(kind).matches()) {
      return;
    }
    if (!INSERTS.contains(kind) && !COMPACTIONS.contains(kind) && !CHANGES.contains(kind)) {
      throw conflict(
          "snapshot %s made the unknown change %s".formatted(snapshot, Texts.quote(entry)));
    }
    for (LakeTableChange change : tables) {
      LakeTable before = change.before();
      if (before != null
          && entry.equals(kind + ":" + before.id())
          && (change.dependsOnRows() || CHANGES.contains(kind))) {
        throw conflict(
            "snapshot %s changed table %s (%s)".formatted(snapshot, before.name(), kind));
      }
    }
  }

  /** Each name must still mean what it did, which covers creations, renames and dropped schemas. */
  private void checkNames(LakeMetadata current) {
    Stream.concat(
            tables.stream().map(change -> change.table().name()),
            views.stream().map(LakeCommit.NewView::name))
        .forEach(
            name -> {
              if (!planned.idOf(name).equals(current.idOf(name))) {
                throw conflict("another writer created, renamed or dropped " + name);
              }
              LakeMetadata.Schema now = current.schemaFor(name);
              if (now.id() == LakeTable.NEW && planned.schemaFor(name).id() != LakeTable.NEW) {
                throw conflict("another writer dropped the schema " + Texts.quote(now.name()));
              }
            });
  }

  private LoadException conflict(String cause) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "%s: %s in the meantime, so nothing was changed; try again".formatted(address, cause));
  }
}
