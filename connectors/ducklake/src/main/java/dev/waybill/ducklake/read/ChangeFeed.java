package dev.waybill.ducklake.read;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.metadata.DeletedLakeRows;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.InlinedTables;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.SnapshotChanges;
import dev.waybill.ducklake.metadata.Snapshots;
import dev.waybill.ducklake.metadata.SystemFields;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.files.table.TableField;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.VersionedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What some snapshots did to a table's rows, in the columns of the extension's {@code
 * table_changes}. Rows that compaction only moved are left out.
 */
final class ChangeFeed implements LakeDatabase {
  private static final String QUERY =
      """
      SELECT _waybill_snapshot, %2$s,
        CASE WHEN count(*) OVER (PARTITION BY _waybill_snapshot, %2$s) = 1 THEN _waybill_kind
          WHEN _waybill_kind = 'insert' THEN 'update_postimage' ELSE 'update_preimage' END,
        %1$s
      FROM (
        SELECT stored.*, _waybill_kind,
          CASE _waybill_kind WHEN 'insert' THEN stored.%3$s ELSE coalesce(deleted.snapshot, stored.%4$s) END AS _waybill_snapshot
        FROM (%5$s) AS stored
          LEFT JOIN %6$s AS deleted ON deleted.file = stored.%7$s AND deleted.pos = stored.%8$s
          CROSS JOIN (VALUES ('insert'), ('delete')) AS kinds(_waybill_kind))
      WHERE _waybill_snapshot BETWEEN %9$s AND %10$s AND NOT list_contains(CAST(%11$s AS BIGINT[]), _waybill_snapshot)""";

  private final String name = LakeDatabase.newName();
  private final LakeSource source;
  private final TableManifest rows;
  private final long first;
  private final List<Long> rewrites = new ArrayList<>();

  ChangeFeed(
      VersionedTable wanted, @Nullable String at, CatalogTransaction catalog, LakeSource source) {
    this.source = source;
    CatalogAddress address = source.address();
    LakeMetadata metadata =
        LakeMetadata.read(
            catalog, address, wanted.end() == null ? at : wanted.end(), source.context());
    long last = metadata.head().id();
    LakeTable table = metadata.tables(List.of(wanted.name().spelling()), address.location()).get(0);
    LakeCommit.noteRead(address, table);
    first = Snapshots.findFirst(wanted.start(), catalog, source.context());
    if (first > last + 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "the changes are to start at snapshot %s, after their end at %s; list the snapshots with waybill lake snapshots"
              .formatted(first, last));
    }
    NavigableMap<Long, SnapshotChanges> snapshots = SnapshotChanges.read(catalog, first - 2, last);
    requireWhole(snapshots.navigableKeySet(), last, table);
    requireOneTable(catalog, table);
    snapshots.forEach(
        (id, changes) ->
            changes.made(Set.of("rewrite_delete"), table.id()).ifPresent(kind -> rewrites.add(id)));
    rows =
        TableManifest.filesBetween(catalog, table, first - 1, last)
            .with(
                new InlinedTables(catalog, metadata, table.id())
                    .rows(
                        "(begin_snapshot BETWEEN %1$s AND %2$s OR end_snapshot BETWEEN %1$s AND %2$s)"
                            .formatted(first, last)));
  }

  /** What a snapshot deleted is known only while the one before it is kept. */
  private void requireWhole(NavigableSet<Long> kept, long last, LakeTable table) {
    long since = last;
    while (kept.contains(since - 1)) {
      since--;
    }
    if (since > Math.max(0, first - 1)) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "the changes of table %s are known only from snapshot %s on, as snapshot %s has expired; start there, or load the whole table"
              .formatted(table.name(), since + 1, since - 1));
    }
  }

  private void requireOneTable(CatalogTransaction catalog, LakeTable table) {
    long dropped =
        catalog.number(
            "SELECT coalesce(max(end_snapshot), -1) FROM ducklake_table AS old WHERE table_id <> ? AND EXISTS (SELECT 1 FROM ducklake_table WHERE table_id = ? AND schema_id = old.schema_id AND table_name = old.table_name AND begin_snapshot >= old.end_snapshot)",
            table.id(),
            table.id());
    if (dropped >= first) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "table %s took the place of another after snapshot %s, whose rows its changes would not delete; start at %s, or load the whole table"
              .formatted(table.name(), dropped - 1, dropped + 1));
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<TableManifest> tables() {
    return List.of(rows);
  }

  @Override
  public List<String> mount(DuckDb duckDb, DuckDb reader, Closer closer) {
    String deleted = name + ".main.deleted";
    duckDb.execute("CREATE TABLE %s (file BIGINT, pos BIGINT, snapshot BIGINT)".formatted(deleted));
    List<FileEntry> changed = new ArrayList<>();
    for (FileEntry file : rows.files()) {
      boolean isChanged = addsOrEnds(file);
      if (file.hasDeletes()) {
        String positions =
            DeletedLakeRows.upTo(rows.snapshot(), file, rows.table()).query(source.store(), duckDb);
        isChanged =
            isChanged
                || duckDb.queryLong(
                        "SELECT count(*) FROM (%s) WHERE snapshot >= %s"
                            .formatted(positions, first))
                    > 0;
        if (isChanged) {
          duckDb.execute(
              "INSERT INTO %s SELECT %s, * FROM (%s)"
                  .formatted(deleted, changed.size(), positions));
        }
      }
      if (isChanged) {
        changed.add(file);
      }
    }
    List<String> columns = rows.table().fields().stream().map(LakeField::name).toList();
    TableManifest wanted = rows.withFiles(changed);
    duckDb.execute(
        "CREATE VIEW %s.main.%s (snapshot_id, rowid, change_type) AS %s"
            .formatted(
                name,
                ROWS,
                QUERY.formatted(
                    DuckDbSql.identifiers(columns),
                    TableField.ROW_ID.name(),
                    SystemFields.ADDED.name(),
                    SystemFields.REMOVED.name(),
                    LocatedRows.open(TableListing.versions(wanted), source.store(), reader, closer),
                    deleted,
                    LocatedRows.FILE,
                    LocatedRows.POSITION,
                    first,
                    rows.snapshot(),
                    rewrites)));
    return List.of(
        "snapshots %s to %s of table %s: %s"
            .formatted(
                first, rows.snapshot(), rows.table().name(), Texts.count(changed.size(), "file")));
  }

  private boolean addsOrEnds(FileEntry file) {
    Long end = file.end();
    boolean adds =
        file.lastSnapshot() == null ? isRead(file.begin()) : file.lastSnapshot() >= first;
    return adds || (end != null && isRead(end));
  }

  private boolean isRead(long snapshot) {
    return snapshot >= first && snapshot <= rows.snapshot() && !rewrites.contains(snapshot);
  }
}
