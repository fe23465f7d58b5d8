package dev.waybill.kit.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.WriteResult;
import dev.waybill.kit.file.commit.Commits;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.resume.KeptClaims;
import dev.waybill.kit.file.resume.KeptFiles;
import dev.waybill.kit.file.stage.FileStage;
import dev.waybill.kit.file.stage.KeptStage;
import dev.waybill.kit.file.stage.TaskStage;
import dev.waybill.kit.file.stage.ThreadStage;
import dev.waybill.kit.file.table.TableDesign;
import dev.waybill.kit.file.table.TableUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One load: a stage for each table, and then one commit of the connector's. */
final class FileTransaction<D extends TableDesign> implements Transaction {
  private final PendingCommit<D> commit;
  private final Map<TableName, D> designs;
  private final KeptClaims kept;
  private final int maxTables;
  private final LoadContext context;
  private final List<FileStage> stages = new CopyOnWriteArrayList<>();
  private List<TableName> prepared = List.of();
  private PendingHistory history = PendingHistory.NONE;
  private BiFunction<TableName, WriteResult, Optional<HistoryEntry>> revision =
      (table, result) -> Optional.empty();
  private CommitOutcome outcome = CommitOutcome.NOT_COMMITTED;

  FileTransaction(
      PendingCommit<D> commit,
      Map<TableName, D> designs,
      KeptClaims kept,
      int maxTables,
      LoadContext context) {
    this.commit = commit;
    this.designs = designs;
    this.kept = kept;
    this.maxTables = Math.min(maxTables, commit.maxTables());
    this.context = context;
  }

  @Override
  public int maxTables() {
    return maxTables;
  }

  @Override
  public List<TableName> prepare(List<TableName> tables) {
    prepared = tables;
    return tables;
  }

  @Override
  public Stage stage(TablePlan plan) {
    TableUpdate update = commit.update(designOf(plan));
    KeptFiles claimed = kept.claimed(plan.request().name());
    return add(
        claimed == null
            ? new ThreadStage(plan, update, context)
            : new KeptStage(plan, update, claimed, maxTables, context));
  }

  @Override
  public Stage stageForTasks(TablePlan plan) {
    D design = designOf(plan);
    return add(new TaskStage(plan, commit.update(design), design.isPartitioned(), context));
  }

  private D designOf(TablePlan plan) {
    return requireNonNull(designs.get(plan.request().name()));
  }

  private Stage add(FileStage stage) {
    stages.add(stage);
    return stage;
  }

  @Override
  public void addView(TableName name, View view, Mode mode) {
    commit.addView(name, view, mode);
  }

  @Override
  public void commit(@Nullable HistoryEntry entry) {
    hold(entry);
    commitHeld(List.of());
  }

  @Override
  public void hold(@Nullable HistoryEntry entry) {
    kept.beforeCommit(prepared, entry);
    for (TableState state : entry == null ? List.<TableState>of() : entry.states()) {
      if (!prepared.contains(state.table())) {
        commit.touch(state.table());
      }
    }
    setEntry(entry);
    commit.prepare(history);
  }

  private void setEntry(@Nullable HistoryEntry entry) {
    history =
        new PendingHistory(entry, prepared.stream().anyMatch(table -> kept.claimed(table) != null));
  }

  @Override
  public void onNewResult(BiFunction<TableName, WriteResult, Optional<HistoryEntry>> newRevision) {
    revision = newRevision;
  }

  @Override
  public void commitHeld(List<Transaction> later) {
    List<FileTransaction<?>> all = new ArrayList<>(List.of(this));
    for (Transaction each : later) {
      all.add((FileTransaction<?>) each);
      commit.join(((FileTransaction<?>) each).commit);
    }
    all.forEach(each -> each.outcome = CommitOutcome.UNKNOWN);
    try {
      Commits.run(
          commit, context.cancellation(), () -> all.stream().allMatch(FileTransaction::catchUp));
    } catch (LoadException e) {
      all.forEach(each -> each.outcome = CommitOutcome.after(e));
      throw e;
    }
    all.forEach(each -> each.outcome = CommitOutcome.COMMITTED);
    all.forEach(each -> each.kept.afterCommit());
  }

  private boolean catchUp() {
    if (!stages.stream().allMatch(stage -> stage.catchUp(this::revise))) {
      return false;
    }
    commit.prepare(history);
    return true;
  }

  private boolean revise(TableName table, WriteResult result) {
    Optional<HistoryEntry> entry = revision.apply(table, result);
    entry.ifPresent(this::setEntry);
    return entry.isPresent();
  }

  PendingCommit<D> pending() {
    return commit;
  }

  @Override
  public @Nullable Long snapshot() {
    return commit.snapshot();
  }

  @Override
  public void close() {
    for (FileStage stage : stages) {
      stage.close();
      if (outcome == CommitOutcome.NOT_COMMITTED) {
        stage.discard();
      }
    }
    commit.close(outcome);
  }
}
