package dev.waybill.engine.output;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.FilePublisher;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.HistoryKeeper;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.LoadRequest;
import dev.waybill.engine.Publishing;
import dev.waybill.engine.RemoteReader;
import dev.waybill.engine.Session;
import dev.waybill.engine.cluster.ClusterTarget;
import dev.waybill.engine.cluster.SharedStage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code --via}: writes each table to a folder of this run's own, then publishes those files. */
public final class PublishingTarget implements HistoryKeeper, ClusterTarget {
  private final FilePublisher database;
  private final FolderTables<?> folder;
  private final Publishing publishing;
  private final LoadRequest request;
  private final Map<TableName, PublishedRuns> earlier = new LinkedHashMap<>();

  private PublishingTarget(
      FilePublisher database, FolderTables<?> folder, Publishing publishing, LoadRequest request) {
    this.database = database;
    this.folder = folder;
    this.publishing = publishing;
    this.request = request;
  }

  /** Takes over {@code target}, and closes it if it cannot publish. */
  public static Target over(Target target, LoadRequest request, boolean writable, Session session) {
    Publishing publishing = requireNonNull(request.publishing());
    try {
      FilePublisher database = publisher(target, request);
      FolderLayout layout = new FolderLayout(publishing.subPath(), session.context().loadId());
      return new PublishingTarget(
          database,
          FileTargets.openFolder(
              publishing.via(), layout, request.outputOptions(), Mode.CREATE, writable, session),
          publishing,
          request);
    } catch (RuntimeException e) {
      target.close();
      throw e;
    }
  }

  /** Refuses a target that cannot publish. */
  public static FilePublisher publisher(Target target, LoadRequest request) {
    if (!(target instanceof FilePublisher database)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--publish needs a DuckDB file or MotherDuck as --to, and %s is neither; leave out --via and --publish to load it directly"
              .formatted(request.target()));
    }
    RemoteReader.requireIfAsked(request, target);
    return database;
  }

  /** Whether something has this name already. Refuses what the request may not replace. */
  public static boolean mayReplace(TableName name, FilePublisher database, LoadRequest request) {
    Publishing publishing = requireNonNull(request.publishing());
    Publication.Kind found = database.kindOf(name);
    if (found != null && (found != publishing.kind() || request.mode() == Mode.CREATE)) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s %s already exists in %s; %s, or another --table"
              .formatted(
                  found.label(),
                  name,
                  request.target(),
                  found == publishing.kind()
                      ? "use --mode replace to publish it again"
                      : "drop it there, or use --publish " + found.label() + "s"));
    }
    return found != null;
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    return mayReplace(name, database, request) ? new ExistingTable(name, List.of()) : null;
  }

  @Override
  public TablePlan plan(TableRequest table) {
    PublishedRuns runs = PublishedRuns.read(table.name(), database);
    earlier.put(table.name(), runs);
    long oldRows = table.existing() == null ? 0 : database.rowsOf(table.name());
    // A view over a store cannot be read from here.
    return folder.plan(table, () -> oldRows == Stage.UNKNOWN ? runs.rows() : oldRows);
  }

  @Override
  public void requireHistory() {
    database.requireHistory();
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    return database.history(loadId, limit);
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return database.state(table);
  }

  @Override
  public void record(Transaction transaction, HistoryEntry entry) {
    ((Run) transaction).entry = entry;
  }

  @Override
  public Transaction begin() {
    return new Run(folder.begin());
  }

  @Override
  public SharedStage share(Transaction transaction, TablePlan plan) {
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

  private final class Run implements Transaction {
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
    public Stage stage(TablePlan plan) {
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
          publications.forEach(each -> database.publish(transaction, each));
        }
        commitFiles();
        if (publishing.kind() == Publication.Kind.VIEW) {
          publications.forEach(each -> database.publish(transaction, each));
        }
        database.record(transaction, withStates(runs));
        transaction.commit();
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
}
