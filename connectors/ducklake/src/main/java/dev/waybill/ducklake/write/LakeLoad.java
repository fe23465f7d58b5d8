package dev.waybill.ducklake.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.SnapshotCommit;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.upkeep.FollowedTables;
import dev.waybill.kit.file.commit.CommitReply;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.table.TableUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One load into a lake: all of its tables and views, in one snapshot. */
final class LakeLoad implements PendingCommit<LakeTableDesign>, LakeCommit.Owner {
  private final OpenLake lake;
  private final OutputOptions options;
  private final List<LakeTableDesign> tables;
  private final LakeCommit commit;
  private final List<LakeCommit> parts = new ArrayList<>();
  private final SnapshotCommit snapshot;
  private final List<LakeUpdate> updates = new CopyOnWriteArrayList<>();
  private @Nullable Map<Long, TableManifest> replaced;
  private boolean follows;

  LakeLoad(OpenLake lake, OutputOptions options, List<LakeTableDesign> tables) {
    this.lake = lake;
    this.options = options;
    this.tables = tables;
    commit = new LakeCommit(lake);
    parts.add(commit);
    snapshot = new SnapshotCommit(parts, lake.address());
  }

  @Override
  public TableUpdate update(LakeTableDesign design) {
    LakeTable table = design.table();
    LakeTableChange change = new LakeTableChange(table, lake.metadata().table(table.name()));
    commit.add(change);
    LakeUpdate update =
        new LakeUpdate(
            change,
            LakeLayout.of(table, lake.metadata(), options),
            lake,
            commit.files(),
            () -> rowsOf(table));
    updates.add(update);
    return update;
  }

  @Override
  public void touch(TableName name) {
    LakeTable table = requireNonNull(lake.metadata().table(name));
    commit.add(new LakeTableChange(table, table));
  }

  /** All of the load's tables are listed at once, since opening the catalog takes time. */
  private synchronized TableManifest rowsOf(LakeTable table) {
    if (replaced == null) {
      replaced =
          lake.address()
              .read(
                  catalog -> {
                    long latest = LakeMetadata.Head.read(catalog, null).id();
                    return tables.stream()
                        .map(LakeTableDesign::table)
                        .filter(each -> !each.isNew())
                        .collect(
                            Collectors.toMap(
                                LakeTable::id,
                                each ->
                                    TableManifest.read(catalog, lake.metadata(), each, latest)));
                  });
    }
    return requireNonNull(replaced.get(table.id()));
  }

  @Override
  public LakeCommit commit() {
    return commit;
  }

  @Override
  public void join(PendingCommit<?> later) {
    parts.add(((LakeLoad) later).commit);
  }

  @Override
  public void addView(TableName name, View view, Mode mode) {
    LakeMetadata metadata = lake.metadata();
    if (metadata.table(name) != null || (mode == Mode.CREATE && metadata.view(name) != null)) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists in %s; leave the view out with --exclude, or replace a view with --mode replace"
              .formatted(name, lake.address()));
    }
    commit.add(new LakeCommit.NewView(name, view));
  }

  @Override
  public void prepare(PendingHistory history) {
    updates.forEach(LakeUpdate::inlineIfSmall);
    commit.prepare(history);
    follows = history.entry() != null && history.entry().supersedes() != null;
  }

  @Override
  public String targetName() {
    return snapshot.targetName();
  }

  @Override
  public CommitReply send() {
    return snapshot.send();
  }

  @Override
  public CommitOutcome findOutcome() {
    return snapshot.findOutcome();
  }

  @Override
  public Long snapshot() {
    return commit.snapshot();
  }

  @Override
  public void close(CommitOutcome outcome) {
    commit.files().close(outcome);
    if (follows && outcome == CommitOutcome.COMMITTED) {
      tidy();
    }
  }

  /** Keeps the many commits of a sync that follows a log from piling up. */
  private void tidy() {
    try {
      FollowedTables.tidy(
          lake, tables.stream().map(design -> design.table().id()).toList(), options);
    } catch (LoadException | CatalogTransaction.RaceLostException e) {
      // The load is committed, and the next one tries again.
    }
  }
}
