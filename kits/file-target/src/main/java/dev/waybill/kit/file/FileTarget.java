package dev.waybill.kit.file;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.target.KeptSplits;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.WaitingLoads;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.FileHistory;
import dev.waybill.kit.file.history.HistoryStore;
import dev.waybill.kit.file.resume.KeptClaims;
import dev.waybill.kit.file.resume.KeptFolders;
import dev.waybill.kit.file.stage.WriterThreads;
import dev.waybill.kit.file.table.TableDesign;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A target whose tables are data files. It stages, writes, resumes and commits. A connector adds
 * its types and its tables' layout ({@link #design}), its manifest's commit ({@link #startCommit}),
 * and the places where history and kept splits are stored.
 *
 * @param <D> the connector's design of a table
 */
public abstract class FileTarget<D extends TableDesign> implements Target {
  private final LoadContext context;
  private final Map<TableName, D> designs = new LinkedHashMap<>();
  private final KeptClaims kept = new KeptClaims(this::keptFolders, this::isInHistory);

  protected FileTarget(LoadContext context) {
    this.context = context;
  }

  /** Maps a request to the target's types, and refuses what the table cannot take. */
  protected abstract D design(TableRequest request);

  /** Starts a load of these tables, and clears what dead loads have left. */
  protected abstract PendingCommit<D> startCommit(List<D> tables);

  /** For {@link Ability#HISTORY}. */
  protected HistoryStore historyStore() {
    throw Ability.HISTORY.notDeclared();
  }

  /**
   * For {@link Ability#RESUME}, which needs history too. Every load asks, so it must be quick and
   * create nothing.
   *
   * @return null if the target keeps no splits
   */
  protected @Nullable KeptFolders keptFolders() {
    return null;
  }

  /** Frees the connector's own resources. */
  protected void disconnect() {}

  /**
   * Removes the kept splits of loads that died after their commit. A connector calls it when it is
   * opened for writing, since a repeated load may find nothing to do and never begin.
   */
  protected final void sweepKeptSplits() {
    kept.sweep();
  }

  /** The commits of the {@link WaitingLoads}. */
  public static List<PendingCommit<?>> waiting(LoadContext context) {
    return WaitingLoads.of(context).stream()
        .<PendingCommit<?>>map(held -> ((FileTransaction<?>) held).pending())
        .toList();
  }

  private boolean isInHistory(String loadId) {
    return !historyStore().waybills(loadId, 1).isEmpty();
  }

  @Override
  public final synchronized TablePlan plan(TableRequest request) {
    D design = design(request);
    designs.put(request.name(), design);
    return design.plan();
  }

  @Override
  public final LoadHistory history() {
    return new FileHistory(historyStore());
  }

  @Override
  public final KeptSplits claim(TableName table) {
    return kept.claim(table);
  }

  @Override
  public final synchronized Transaction begin() {
    List<D> tables = List.copyOf(designs.values());
    int maxTables = WriterThreads.fit(tables.stream().anyMatch(D::isPartitioned), context);
    return new FileTransaction<>(
        startCommit(tables), Map.copyOf(designs), kept, maxTables, context);
  }

  @Override
  public final void close() {
    kept.close();
    disconnect();
  }
}
