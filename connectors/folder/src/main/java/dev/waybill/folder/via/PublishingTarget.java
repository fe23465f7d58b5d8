package dev.waybill.folder.via;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.folder.commit.Folder;
import dev.waybill.folder.table.StoredTable;
import dev.waybill.folder.target.FolderTarget;
import dev.waybill.folder.target.RunFolders;
import dev.waybill.kit.file.table.StagedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes each table to a folder of this run's own, and has a database publish those files. */
public final class PublishingTarget implements Target {
  private final Target database;
  private final Folder folder;
  private final FolderTarget files;
  private final Publishing publishing;
  private final TargetRequest request;
  private final Map<TableName, PublishedRuns> earlier = new LinkedHashMap<>();
  private final Map<TableName, Long> oldRows = new HashMap<>();

  /** Takes over {@code database}. */
  public PublishingTarget(
      Target database, Folder folder, TargetRequest request, LoadContext context) {
    this.database = database;
    this.folder = folder;
    this.request = request;
    publishing = requireNonNull(request.publishing());
    files =
        new FolderTarget(
            folder,
            new RunFolders(
                publishing.subPath(),
                context.loadId(),
                table -> requireNonNull(oldRows.get(table))),
            request,
            context);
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
  public boolean isKnownOnlyByReading(TableName name) {
    return database.isKnownOnlyByReading(name);
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return database.openTable(table, withChildren);
  }

  @Override
  public @Nullable Source openQuery(SourceRequest query) {
    return database.openQuery(query);
  }

  @Override
  public LoadHistory history() {
    return database.history();
  }

  @Override
  public TablePlan plan(TableRequest table) {
    PublishedRuns runs = PublishedRuns.read(table.name(), database);
    earlier.put(table.name(), runs);
    long rows = table.existing() == null ? 0 : database.publisher().rowsOf(table.name());
    // A view over a store cannot be read from here.
    oldRows.put(table.name(), rows == Stage.UNKNOWN ? runs.rows() : rows);
    return files.plan(table);
  }

  @Override
  public Transaction begin() {
    return new Run(files.begin());
  }

  @Override
  public void close() {
    files.close();
    database.close();
  }

  /** Returns the files that are still there. */
  private List<String> remove(List<String> paths) {
    List<String> left = new ArrayList<>();
    boolean failed = false;
    for (String file : paths) {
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
    private final Transaction writing;
    private final Map<TableName, StagedTable> sealed = new ConcurrentHashMap<>();

    Run(Transaction writing) {
      this.writing = writing;
    }

    @Override
    public int maxTables() {
      return writing.maxTables();
    }

    @Override
    public List<TableName> prepare(List<TableName> tables) {
      return writing.prepare(tables);
    }

    @Override
    public Stage stage(TablePlan plan) {
      return remembering(plan, writing.stage(plan));
    }

    @Override
    public Stage stageForTasks(TablePlan plan) {
      return remembering(plan, writing.stageForTasks(plan));
    }

    /** The same stage, whose rows the commit can read again. */
    private Stage remembering(TablePlan plan, Stage stage) {
      return new Stage() {
        @Override
        public int maxWriters() {
          return stage.maxWriters();
        }

        @Override
        public SplitWriter open(int split) {
          return stage.open(split);
        }

        @Override
        public SplitWriter.Opener opener() {
          return stage.opener();
        }

        @Override
        public StagedTable seal(List<Receipt> receipts) {
          StagedTable rows = stage.seal(receipts);
          sealed.put(plan.request().name(), rows);
          return rows;
        }
      };
    }

    @Override
    public void commit(@Nullable HistoryEntry entry) {
      List<Publication> publications = new ArrayList<>();
      List<PublishedRuns> runs = new ArrayList<>();
      earlier.forEach(
          (name, before) -> {
            FolderTarget.Written written = files.written(name);
            Publication publication = publication(name, written);
            publications.add(publication);
            runs.add(
                before.followedBy(
                    publication.rowCount(),
                    written.files().stream().map(StagedFile::path).toList(),
                    remove(before.expired())));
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
        transaction.commit(withStates(requireNonNull(entry), runs));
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

    /** Whatever became of the files, nothing names them yet. The history is the database's. */
    private void commitFiles() {
      try {
        writing.commit(null);
      } catch (LoadException e) {
        throw e.code() == ErrorCode.COMMIT_UNKNOWN
            ? new LoadException(
                ErrorCode.TARGET_FAILED, "nothing was published: " + e.getMessage(), e)
            : e;
      }
    }

    private Publication publication(TableName name, FolderTarget.Written written) {
      StoredTable table = written.layout().table();
      StagedTable rows = requireNonNull(sealed.get(name));
      return new Publication(
          name,
          publishing.kind(),
          table.columns(),
          table.comment(),
          folder.store(),
          written.layout().read(written.files()),
          rows.readBack(),
          rows.rows());
    }

    private HistoryEntry withStates(HistoryEntry load, List<PublishedRuns> runs) {
      List<TableState> states = new ArrayList<>(load.states());
      runs.forEach(run -> states.add(run.state(database)));
      return new HistoryEntry(load.loadId(), load.waybill(), states, true);
    }

    @Override
    public void close() {
      writing.close();
    }
  }
}
