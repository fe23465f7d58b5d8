package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.legacy.ClusterTarget;
import dev.waybill.api.legacy.HistoryKeeper;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTarget;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code --via}: writes each table to a folder of this run's own, then publishes those files. */
public final class PublishingTarget implements HistoryKeeper, ClusterTarget {
  private final Target database;
  private final FolderTables<?> folder;
  private final Publishing publishing;
  private final TargetRequest request;
  private final Map<TableName, PublishedRuns> earlier = new LinkedHashMap<>();

  private PublishingTarget(
      Target database, FolderTables<?> folder, Publishing publishing, TargetRequest request) {
    this.database = database;
    this.folder = folder;
    this.publishing = publishing;
    this.request = request;
  }

  /** Takes over {@code database}. */
  public static OldTarget over(Target database, TargetRequest request, LoadContext context) {
    Publishing publishing = requireNonNull(request.publishing());
    FolderLayout layout = new FolderLayout(publishing.subPath(), context.loadId());
    return new PublishingTarget(
        database,
        FileTargets.openFolder(
            publishing.via(),
            layout,
            request.outputOptions(),
            Mode.CREATE,
            request.writable(),
            context),
        publishing,
        request);
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return publishing.mayReplace(name, database.publisher(), request.mode(), request.location())
        ? new ExistingTable(name, List.of())
        : null;
  }

  @Override
  public TablePlan plan(TableRequest table) {
    PublishedRuns runs = PublishedRuns.read(table.name(), database);
    earlier.put(table.name(), runs);
    long oldRows = table.existing() == null ? 0 : database.publisher().rowsOf(table.name());
    // A view over a store cannot be read from here.
    return folder.plan(table, () -> oldRows == OldStage.UNKNOWN ? runs.rows() : oldRows);
  }

  @Override
  public void requireHistory() {
    database.history().requireWritable();
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    return database.history().waybills(loadId, limit);
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return database.history().state(table);
  }

  @Override
  public void record(OldTransaction transaction, HistoryEntry entry) {
    ((Run) transaction).entry = entry;
  }

  @Override
  public OldTransaction begin() {
    return new Run(folder.begin());
  }

  @Override
  public SharedStage share(OldTransaction transaction, TablePlan plan) {
    return ((Run) transaction).files.share(plan);
  }

  @Override
  public void close() {
    database.close();
  }

  /** Returns the files that are still there. */
  private List<String> remove(List<String> files) {
    List<String> left = new ArrayList<>();
    boolean failed = false;
    for (String file : files) {
      try {
        if (failed || !folder.remove(file)) {
          left.add(file);
        }
      } catch (LoadException e) {
        // The others would fail as slowly.
        failed = true;
        left.add(file);
      }
    }
    return left;
  }

  private final class Run implements OldTransaction {
    private final FolderLoad files;
    private @Nullable HistoryEntry entry;

    Run(FolderLoad files) {
      this.files = files;
    }

    @Override
    public int maxTables() {
      return files.maxTables();
    }

    @Override
    public OldStage stage(TablePlan plan) {
      return files.stage(plan);
    }

    @Override
    public void commit() {
      List<Publication> publications = new ArrayList<>();
      List<PublishedRuns> runs = new ArrayList<>();
      earlier.forEach(
          (name, before) -> {
            FolderLoad.Written written = files.written(name);
            publications.add(publication(name, written));
            runs.add(before.followedBy(written, remove(before.expired())));
          });
      boolean published = false;
      boolean mayBeNamed = false;
      try (Transaction transaction = database.begin()) {
        // Tables are filled first: until their commit, a later load clears a killed run's files.
        if (publishing.kind() == Publication.Kind.TABLE) {
          publications.forEach(transaction::publish);
        }
        commitFiles();
        if (publishing.kind() == Publication.Kind.VIEW) {
          publications.forEach(transaction::publish);
        }
        transaction.commit(withStates(runs));
        published = true;
      } catch (LoadException e) {
        mayBeNamed = e.code() == ErrorCode.COMMIT_UNKNOWN;
        throw e;
      } finally {
        if (!mayBeNamed) {
          for (PublishedRuns run : runs) {
            remove(published ? run.expired() : run.current());
          }
        }
      }
    }

    /** Whatever became of the files, nothing names them yet. */
    private void commitFiles() {
      try {
        files.commit();
      } catch (LoadException e) {
        throw e.code() == ErrorCode.COMMIT_UNKNOWN
            ? new LoadException(
                ErrorCode.TARGET_FAILED, "nothing was published: " + e.getMessage(), e)
            : e;
      }
    }

    private Publication publication(TableName name, FolderLoad.Written written) {
      return new Publication(
          name,
          publishing.kind(),
          written.table().columns(),
          written.table().comment(),
          folder.store(),
          written.query(),
          written.rows(),
          written.rowCount());
    }

    private HistoryEntry withStates(List<PublishedRuns> runs) {
      HistoryEntry load = requireNonNull(entry);
      List<TableState> states = new ArrayList<>(load.states());
      runs.forEach(run -> states.add(run.state(database)));
      return new HistoryEntry(load.loadId(), load.waybill(), states, true);
    }

    @Override
    public void close() {
      files.close();
    }
  }

  @Override
  public boolean isKnownOnlyByReading(TableName name) {
    return database.isKnownOnlyByReading(name);
  }
}
