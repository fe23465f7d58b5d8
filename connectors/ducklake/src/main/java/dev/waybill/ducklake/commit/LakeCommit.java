package dev.waybill.ducklake.commit;

import static dev.waybill.api.Texts.quote;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Pause;
import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.source.View;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.Snapshots;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One snapshot in the making. It is checked against those that others made since it was planned.
 */
public final class LakeCommit {
  private static final int MOST_TRIES = 12;
  private static final Set<String> INSERTS = Set.of("inserted_into_table", "inlined_insert");
  private static final Set<String> COMPACTIONS =
      Set.of(
          "inline_flush", "flushed_inlined", "merge_adjacent", "rewrite_delete", "compacted_table");
  private static final Set<String> CHANGES =
      Set.of("dropped_table", "altered_table", "deleted_from_table", "inlined_delete");
  private static final Pattern HARMLESS =
      Pattern.compile(
          "created_(schema|table|view)|(created|dropped)_(scalar|table)_macro|dropped_schema|(dropped|altered)_view");

  /** A view to add. */
  public record NewView(TableName name, View view) {}

  private final CatalogAddress address;
  private final LakeMetadata planned;
  private final LakeOptions options;
  private final LoadContext context;
  private final List<LakeTableChange> tables = new CopyOnWriteArrayList<>();
  private final List<NewView> views = new ArrayList<>();
  private final LakeHistory history = new LakeHistory();
  private String time = "";

  public LakeCommit(
      CatalogAddress address, LakeMetadata planned, LakeOptions options, LoadContext context) {
    this.address = address;
    this.planned = planned;
    this.options = options;
    this.context = context;
  }

  public static void requireMessage(
      LakeMetadata metadata, LakeOptions options, CatalogAddress address) {
    if (metadata.requiresMessage() && options.message() == null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          address + " requires a message with each commit; give one with --message");
    }
  }

  public void add(LakeTableChange change) {
    tables.add(change);
  }

  public void add(NewView view) {
    views.add(view);
  }

  public LakeHistory history() {
    return history;
  }

  /** Returns the snapshot that holds the changes, which is the latest one if there are none. */
  public long run(PendingFiles pending) {
    pending.publish();
    for (int tries = 1; ; tries++) {
      long snapshot = -1;
      context.cancellation().throwIfCancelled();
      try (CatalogTransaction catalog = address.write()) {
        snapshot = write(catalog);
        pending.sweep(catalog);
        catalog.commit();
      } catch (CatalogTransaction.RaceLostException e) {
        if (tries == MOST_TRIES) {
          throw conflict("other writers were faster " + tries + " times");
        }
        Pause.orStop(75L * tries);
        continue;
      } catch (LoadException e) {
        if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
          throw e;
        }
        settle(snapshot, pending, e);
      }
      pending.keep(true);
      return snapshot;
    }
  }

  /** Returns if the commit happened. Taking the lock waits for it to end one way or the other. */
  private void settle(long snapshot, PendingFiles pending, LoadException lost) {
    boolean happened;
    try (CatalogTransaction catalog = address.write()) {
      happened =
          catalog.hasTable("ducklake_snapshot")
              && (history.isStored(catalog)
                  || catalog.number(
                          "SELECT count(*) FROM ducklake_snapshot WHERE snapshot_id = ? AND snapshot_time = ?",
                          snapshot,
                          time)
                      > 0);
    } catch (LoadException e) {
      pending.keep(false);
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "%s failed during the commit (%s); see with waybill lake snapshots whether %s is this one before trying again"
              .formatted(address, lost.getMessage(), snapshot),
          lost);
    }
    if (!happened) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "%s failed during the commit (%s), and nothing was changed; try again"
              .formatted(address, lost.getMessage()),
          lost);
    }
  }

  private long write(CatalogTransaction catalog) {
    time = Snapshots.now();
    if (!catalog.hasTable("ducklake_metadata")) {
      SnapshotWriter.createLake(catalog, planned.dataPath());
    }
    LakeMetadata.Head head = LakeMetadata.Head.read(catalog, null);
    LakeMetadata current =
        planned.isNew() || head.schemaVersion() != planned.head().schemaVersion()
            ? LakeMetadata.read(catalog, address, null, context)
            : planned;
    if (!current.dataPath().equals(planned.dataPath())) {
      throw conflict("another writer created the lake with another data path");
    }
    if (head.id() != planned.head().id()) {
      checkChanges(catalog, head);
      checkNames(current);
    }
    SnapshotWriter writer = new SnapshotWriter(catalog, head, planned, current);
    Map<TableName, Long> ids = new HashMap<>();
    tables.stream()
        .sorted(Comparator.comparing(change -> change.table.name().toString()))
        .forEach(change -> ids.put(LakeMetadata.key(change.table.name()), writer.apply(change)));
    views.forEach(writer::apply);
    history.write(writer, ids, current, this::conflict);
    return writer.finish(time, options);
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
      throw conflict("snapshot %s made the unknown change %s".formatted(snapshot, quote(entry)));
    }
    for (LakeTableChange change : tables) {
      LakeTable before = change.before;
      if (before != null
          && entry.equals(kind + ":" + before.id())
          && (change.dependsOnRows || CHANGES.contains(kind))) {
        throw conflict(
            "snapshot %s changed table %s (%s)".formatted(snapshot, before.name(), kind));
      }
    }
  }

  /** Each name must still mean what it did, which covers creations, renames and dropped schemas. */
  private void checkNames(LakeMetadata current) {
    Stream.concat(
            tables.stream().map(change -> change.table.name()), views.stream().map(NewView::name))
        .forEach(
            name -> {
              if (!planned.idOf(name).equals(current.idOf(name))) {
                throw conflict("another writer created, renamed or dropped " + name);
              }
              LakeMetadata.Schema now = current.schemaFor(name);
              if (now.id() == LakeTable.NEW && planned.schemaFor(name).id() != LakeTable.NEW) {
                throw conflict("another writer dropped the schema " + quote(now.name()));
              }
            });
  }

  private LoadException conflict(String cause) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "%s: %s in the meantime, so nothing was changed; try again".formatted(address, cause));
  }
}
