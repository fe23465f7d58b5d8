package dev.waybill.ducklake.upkeep;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.kit.file.upkeep.CompactionRules;
import dev.waybill.kit.file.upkeep.FileCount;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Flushes, rewrites and then merges the files of some tables. Each commit is of one of these steps,
 * and of a bounded size.
 */
final class Compaction {
  /** What to compact. */
  interface Policy {
    List<LakeTable> tables(LakeMetadata metadata);

    /** So many inlined rows and deletes stay in the catalog. */
    long inlinedRowsKept();

    List<FileEntry> toRewrite(TableFiles files);

    /** Whether it is the upkeep of a sync that follows a log, whose few files need no merge. */
    boolean isPassing();
  }

  private enum Step {
    FLUSH,
    REWRITE,
    MERGE
  }

  private record Plan(LakeMetadata metadata, List<CompactionTask> tasks) {}

  private final Policy policy;
  private final OutputOptions options;
  private final Deque<Step> steps = new ArrayDeque<>(List.of(Step.values()));
  private final Map<String, Long> replaced = new HashMap<>();
  private final Map<String, Long> written = new HashMap<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private long flushedRows;

  /** Files from this id on are newer than the step, and are left to the next, so that it ends. */
  private long firstNewFile = Long.MAX_VALUE;

  /** The bytes that the commit being planned may still read. */
  private long room;

  private boolean leavesWork;

  Compaction(Policy policy, OutputOptions options) {
    this.policy = policy;
    this.options = options;
    if (policy.isPassing()) {
      steps.remove(Step.MERGE);
    }
  }

  UpkeepReport report() {
    UpkeepReport report =
        UpkeepReport.compacted(
            FileCount.of(replaced.values(), Long::longValue),
            FileCount.of(written.values(), Long::longValue),
            flushedRows);
    return notices.stream().map(UpkeepReport::notice).reduce(report, UpkeepReport::plus);
  }

  /** Only counts what the lake's present files give it to do. */
  void rehearse(OpenLake lake) {
    for (Plan plan = next(lake, Long.MAX_VALUE);
        !steps.isEmpty();
        plan = next(lake, Long.MAX_VALUE)) {
      count(plan.tasks(), List.of());
      endStep();
    }
  }

  /**
   * Goes on until all is done, or until the context's scratch space had better be freed.
   *
   * @return whether all is done
   */
  boolean advance(OpenLake lake) {
    Attempts attempts = RetryPolicy.CONFLICT.begin(lake.context().cancellation());
    while (!steps.isEmpty()) {
      Plan plan = next(lake, CompactionRules.bytesInACommit(lake.context()));
      try {
        if (!plan.tasks().isEmpty()) {
          commit(plan, lake.at(plan.metadata()));
          if (leavesWork) {
            return false;
          }
          endStep();
        }
      } catch (LoadException e) {
        if (e.code() != ErrorCode.CONFLICT || policy.isPassing() || !attempts.again()) {
          throw e;
        }
      }
    }
    return true;
  }

  private void endStep() {
    steps.remove();
    firstNewFile = Long.MAX_VALUE;
  }

  /** Plans the first step that has anything to do. */
  private Plan next(OpenLake lake, long bytes) {
    return lake.address()
        .read(
            catalog -> {
              LakeMetadata metadata =
                  LakeMetadata.read(catalog, lake.address(), null, lake.context());
              List<TableFiles> tables =
                  policy.tables(metadata).stream()
                      .map(table -> new TableFiles(catalog, metadata, table, options))
                      .filter(this::isUnderstood)
                      .toList();
              for (; !steps.isEmpty(); endStep()) {
                firstNewFile = Math.min(firstNewFile, metadata.head().nextFileId());
                room = bytes;
                leavesWork = false;
                List<CompactionTask> tasks =
                    tables.stream()
                        .flatMap(files -> Stream.ofNullable(plan(files, bytes)))
                        .toList();
                if (!tasks.isEmpty()) {
                  return new Plan(metadata, tasks);
                }
              }
              return new Plan(metadata, List.of());
            });
  }

  private boolean isUnderstood(TableFiles files) {
    boolean understood =
        files.all.files().stream()
                .flatMap(file -> file.deleteFiles().stream())
                .allMatch(deletes -> deletes.format().equals("parquet"))
            && files.table.partitioning().isComputable(files.table.fields());
    if (!understood) {
      notices.add(
          "table %s is left as it is: it has deletion vectors, or a partition key that Waybill cannot compute; compact it in DuckDB"
              .formatted(files.table.name()));
    }
    return understood;
  }

  private @Nullable CompactionTask plan(TableFiles files, long bytes) {
    Predicate<FileEntry> isOld = file -> file.id() < firstNewFile;
    return switch (steps.element()) {
      case FLUSH -> Flush.plan(files, policy.inlinedRowsKept());
      case REWRITE -> {
        List<FileEntry> chosen =
            take(policy.toRewrite(files).stream().filter(isOld).toList(), FileEntry::bytes, bytes);
        yield chosen.isEmpty() ? null : new Rewrite(files.all.withFiles(chosen), files.layout);
      }
      case MERGE -> {
        List<Merge.Run> runs =
            take(
                Merge.choose(files, files.live().stream().filter(isOld).toList()),
                Merge.Run::bytes,
                bytes);
        yield runs.isEmpty() ? null : new Merge(files.all, runs);
      }
    };
  }

  /** As many as the commit has room for. Its very first is taken at any size. */
  private <T> List<T> take(List<T> items, ToLongFunction<T> size, long bytes) {
    List<T> taken =
        items.isEmpty() || (room < bytes && size.applyAsLong(items.get(0)) > room)
            ? List.of()
            : CompactionRules.within(room, items, size);
    room -= taken.stream().mapToLong(size).sum();
    leavesWork |= taken.size() < items.size();
    return taken;
  }

  private void commit(Plan plan, OpenLake lake) {
    List<LakeTableChange> changes = new ArrayList<>();
    LakeCommit.run(
        lake,
        commit -> {
          if (policy.isPassing()) {
            commit.letPass();
          }
          plan.tasks().forEach(task -> changes.add(task.write(lake, commit.files())));
          changes.forEach(commit::add);
        });
    count(plan.tasks(), changes);
  }

  /** A file that one step writes and the next replaces counts for neither. */
  private void count(List<CompactionTask> tasks, List<LakeTableChange> changes) {
    for (CompactionTask task : tasks) {
      flushedRows += task.flushedRows();
      task.replaced()
          .forEach(
              (path, bytes) -> {
                if (written.remove(path) == null) {
                  replaced.put(path, bytes);
                }
              });
    }
    changes.forEach(
        change -> change.newFiles().forEach(file -> written.put(file.path(), file.bytes())));
  }
}
