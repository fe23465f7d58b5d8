package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.SnapshotChanges;
import dev.waybill.ducklake.metadata.TableManifest;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a commit against the snapshots that other writers have made since it was planned. */
final class Conflicts {
  private static final Set<String> INSERTS = Set.of("inserted_into_table", "inlined_insert");
  private static final Set<String> DELETES = Set.of("deleted_from_table", "inlined_delete");
  private static final Set<String> COMPACTIONS =
      Set.of(
          "inline_flush", "flushed_inlined", "merge_adjacent", "rewrite_delete", "compacted_table");

  /** What these do to a table shows in its definition. */
  private static final Pattern DEFINITIONS =
      Pattern.compile("(created|dropped|altered)_(schema|table|view|scalar_macro|table_macro)");

  private final CatalogTransaction catalog;
  private final CatalogAddress address;
  private final LakeMetadata planned;
  private final LakeMetadata current;
  private final long head;
  private final NavigableMap<Long, SnapshotChanges> since;

  /**
   * @param current the lake's tables at its latest snapshot, which is {@code head}
   */
  Conflicts(OpenLake lake, CatalogTransaction catalog, LakeMetadata current, long head) {
    this.catalog = catalog;
    address = lake.address();
    planned = lake.metadata();
    this.current = current;
    this.head = head;
    since =
        head == planned.head().id()
            ? new TreeMap<>()
            : SnapshotChanges.read(catalog, planned.head().id(), head);
  }

  /**
   * Throws {@link ErrorCode#CONFLICT} if the changes cannot follow the latest snapshot.
   *
   * @param others the views and tables that the commit creates or drops besides
   * @return the refusal if some can do so only by starting over, which it marks; else null
   */
  @Nullable LoadException check(List<LakeTableChange> changes, List<TableName> others) {
    if (!current.dataPath().equals(planned.dataPath())) {
      throw conflict("another writer created the lake with another data path");
    }
    if (head == planned.head().id()) {
      return null;
    }
    since.forEach(this::requireKnown);
    others.forEach(this::requireSameObject);
    LoadException overtaken = null;
    for (LakeTableChange change : changes) {
      requireSameObject(change.table().name());
      LakeTable before = change.before();
      String cause = before == null ? null : check(change, before);
      change.isOvertaken = cause != null;
      overtaken = cause == null ? overtaken : conflict(cause);
    }
    return overtaken;
  }

  private void requireKnown(long snapshot, SnapshotChanges changes) {
    for (String kind : changes.kinds().toList()) {
      if (!DEFINITIONS.matcher(kind).matches()
          && Stream.of(INSERTS, DELETES, COMPACTIONS).noneMatch(known -> known.contains(kind))) {
        throw conflict(
            "snapshot %s made the unknown change %s".formatted(snapshot, Texts.quote(kind)));
      }
    }
  }

  /** The name must still mean what it did, which covers creations, renames and dropped schemas. */
  private void requireSameObject(TableName name) {
    if (!planned.idOf(name).equals(current.idOf(name))) {
      throw conflict("another writer created, renamed or dropped " + name);
    }
    LakeMetadata.Schema now = current.schemaFor(name);
    if (now.id() == LakeTable.NEW && planned.schemaFor(name).id() != LakeTable.NEW) {
      throw conflict("another writer dropped the schema " + Texts.quote(now.name()));
    }
  }

  /** Returns what has overtaken a change, if anything. */
  private @Nullable String check(LakeTableChange change, LakeTable before) {
    LakeTable now = requireNonNull(current.table(before.name()));
    if (!now.fields().equals(before.fields())
        || !now.partitioning().equals(before.partitioning())) {
      throw conflict("another writer changed the definition of table " + before.name());
    }
    List<Set<String>> ofRows = List.of(INSERTS, DELETES);
    String changed = firstAfter(change.rowsAsOf, ofRows, before);
    if (changed != null) {
      throw conflict(changed);
    }
    // Files that are added meanwhile leave those that were listed as they are.
    String moved =
        firstAfter(
            change.filesAsOf,
            change.followsChangedRows
                ? List.of(INSERTS, DELETES, COMPACTIONS)
                : List.of(DELETES, COMPACTIONS),
            before);
    return moved != null && change.dependencies != null && areUnchanged(change.dependencies, before)
        ? null
        : moved;
  }

  private boolean areUnchanged(List<FileEntry> files, LakeTable table) {
    return Set.copyOf(TableManifest.filesBetween(catalog, table, -1, head).files())
        .containsAll(files);
  }

  private @Nullable String firstAfter(long snapshot, List<Set<String>> kinds, LakeTable table) {
    if (snapshot >= head) {
      return null;
    }
    NavigableMap<Long, SnapshotChanges> later = since.tailMap(snapshot, false);
    if (later.size() != head - snapshot) {
      return "snapshots were made and expired";
    }
    for (Map.Entry<Long, SnapshotChanges> each : later.entrySet()) {
      for (Set<String> some : kinds) {
        Optional<String> kind = each.getValue().made(some, table.id());
        if (kind.isPresent()) {
          return "snapshot %s changed table %s (%s)"
              .formatted(each.getKey(), table.name(), kind.get());
        }
      }
    }
    return null;
  }

  private LoadException conflict(String cause) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "%s: %s in the meantime, so nothing was changed; try again".formatted(address, cause));
  }
}
