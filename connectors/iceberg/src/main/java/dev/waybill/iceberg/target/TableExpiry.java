package dev.waybill.iceberg.target;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.ResolvingFileIo;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.kit.file.upkeep.FileCount;
import dev.waybill.kit.file.upkeep.RegisteredFiles;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** Has Iceberg's library expire a table's snapshots, and deletes the files that only they had. */
record TableExpiry(TableName name, UpkeepRequest request) {
  private static final int LOOKS_AT_ONCE = 8;

  IcebergUpkeep.Progress commit(BaseTable table, LoadContext context) {
    if (!PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true)) {
      return new IcebergUpkeep.Progress(
          UpkeepReport.notice(
              "table %s keeps its snapshots, as its property gc.enabled is false".formatted(name)),
          true);
    }
    BaseTransaction draft = (BaseTransaction) table.newTransaction();
    Set<String> unused = ConcurrentHashMap.newKeySet();
    // In a draft, the library only names the files.
    ExpireSnapshots expiry =
        draft.expireSnapshots().expireOlderThan(oldestKept(table)).deleteWith(unused::add);
    List<Snapshot> expired = expiry.apply();
    if (expired.isEmpty()) {
      return new IcebergUpkeep.Progress(UpkeepReport.NOTHING, true);
    }
    // Given an id, it finds all unused files. Else those that a kept snapshot replaced would wait
    // for that.
    expiry.expireSnapshotId(expired.get(0).snapshotId()).commit();
    TableMetadata before = draft.startMetadata();
    SnapshotHistory.outliveExpiry(table, draft.table());
    StoreIo io = StoreIo.of(table);
    FileIo files = io.files().io();
    Map<String, Long> sizes = new ConcurrentSkipListMap<>();
    Threads.forEach(
        "stat",
        unused.stream().map(io::resolve).toList(),
        LOOKS_AT_ONCE,
        path ->
            Optional.ofNullable(files.stat(path)).ifPresent(file -> sizes.put(path, file.size())));
    UpkeepReport report =
        UpkeepReport.expired(expired.size(), FileCount.of(sizes.values(), Long::longValue));
    List<String> spared =
        sizes.keySet().stream().filter(mayDelete(table, context).negate()).toList();
    spared.forEach(sizes::remove);
    if (!request.options().dryRun()) {
      context.cancellation().throwIfCancelled();
      requireSameRefs(before, draft.currentMetadata(), table.operations().refresh());
      draft.underlyingOps().commit(before, draft.currentMetadata());
      files.deleteAll(List.copyOf(sizes.keySet()));
    }
    List<String> notices =
        spared.isEmpty()
            ? List.of()
            : List.of(
                "kept %s outside the folder of table %s, such as %s, which no snapshot has any more"
                    .formatted(
                        Texts.count(spared.size(), "file"), name, Texts.printable(spared.get(0))));
    return new IcebergUpkeep.Progress(report.plus(UpkeepReport.cleaned(sizes, notices)), true);
  }

  /**
   * A catalog removes snapshots unchecked, even if a tag or a rollback has since come to need them.
   */
  private static void requireSameRefs(
      TableMetadata planned, TableMetadata expired, TableMetadata now) {
    boolean onlyAdvanced =
        now.refs().entrySet().stream()
            .allMatch(
                ref -> {
                  SnapshotRef old = planned.ref(ref.getKey());
                  return old != null
                      && SnapshotUtil.isAncestorOf(
                          ref.getValue().snapshotId(), old.snapshotId(), now::snapshot);
                });
    String state = now.property(SnapshotHistory.STATE, "");
    boolean removesNewState =
        !expired.properties().containsKey(SnapshotHistory.STATE)
            && !state.equals(planned.property(SnapshotHistory.STATE, ""));
    if (!onlyAdvanced || removesNewState) {
      throw new CommitFailedException("its tags, branches or cursor have changed");
    }
  }

  /**
   * The time of the snapshot that was the current one at the cutoff, which a reader may still want.
   */
  private long oldestKept(Table table) {
    Long age =
        PropertyUtil.propertyAsNullableLong(
            table.properties(), TableProperties.MAX_SNAPSHOT_AGE_MS);
    long cutoff = request.cutoff(age == null ? null : Duration.ofMillis(age)).toEpochMilli();
    return StreamSupport.stream(SnapshotUtil.currentAncestors(table).spliterator(), false)
        .mapToLong(Snapshot::timestampMillis)
        .filter(time -> time <= cutoff)
        .findFirst()
        .orElse(cutoff);
  }

  /** A file outside the table's folders was added where its user had it. */
  private Predicate<String> mayDelete(Table table, LoadContext context) {
    List<String> folders =
        Stream.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION, "")
            .map(
                key ->
                    FilePaths.asFolder(
                        StoreIo.of(table)
                            .resolve(table.properties().getOrDefault(key, table.location()))))
            .toList();
    return RegisteredFiles.named(
            request.options().deleteRegistered(), new ResolvingFileIo(context)::adopt)
        .or(path -> folders.stream().anyMatch(path::startsWith));
  }
}
