package dev.waybill.folder.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Target;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.table.StoredTables;
import dev.waybill.kit.file.FileTarget;
import dev.waybill.kit.file.commit.CommitReply;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.PendingHistory;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TableDesign;
import dev.waybill.kit.file.table.TableUpdate;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One file as a target, wherever it is. It holds one table, and is only ever written whole. */
public final class SingleFileTarget extends FileTarget<SingleFileTarget.Design> {
  record Design(TablePlan plan, FileLayout layout) implements TableDesign {
    @Override
    public boolean isPartitioned() {
      return false;
    }
  }

  private final FilePlace place;
  private final SingleFormat format;
  private final Mode mode;
  private final LoadContext context;

  private SingleFileTarget(FilePlace place, SingleFormat format, Mode mode, LoadContext context) {
    super(context);
    this.place = place;
    this.format = format;
    this.mode = mode;
    this.context = context;
  }

  /**
   * Refuses the options that do not fit the file, and only then looks at its place.
   *
   * @param name ends as the format's files do
   */
  public static Target open(
      TargetRequest request, String name, Supplier<FilePlace> place, LoadContext context) {
    OutputOptions options = request.outputOptions();
    if (!options.partitionBy().isEmpty() || options.fileSize() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--partition-by and --file-size make several files, and %s is one; name a folder, as in --to exports/"
              .formatted(request.location()));
    }
    SingleFormat format = SingleFormat.of(name, options, request.location());
    return new SingleFileTarget(place.get(), format, request.mode(), context);
  }

  @Override
  public TableName onlyTable() {
    return new TableName(null, place.name().replaceFirst("(?i)(?<=.)\\.\\w+(\\.gz|\\.zst)?$", ""));
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public boolean isKnownOnlyByReading(TableName name) {
    return place.found() != null;
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return StoredTables.open(place.location(), context);
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    StoredFile found = place.found();
    if (found != null && mode != Mode.REPLACE) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists%s; use --mode replace to exchange it, or load into a folder, as in --to exports/, where --mode append adds files"
              .formatted(
                  place.shown(),
                  mode == Mode.APPEND ? ", and a single file takes no more rows" : ""));
    }
    return found == null ? null : new ExistingTable(name, List.of());
  }

  @Override
  protected Design design(TableRequest request) {
    return format.design(request, place.destination());
  }

  @Override
  protected PendingCommit<Design> startCommit(List<Design> tables) {
    return new FileCommit(place.begin(), tables.get(0).layout());
  }

  /** The commit of the one table. */
  private final class FileCommit implements PendingCommit<Design>, TableUpdate {
    private final FilePlace.Exchange exchange;
    private final FileLayout layout;
    private @Nullable Path file;

    FileCommit(FilePlace.Exchange exchange, FileLayout layout) {
      this.exchange = exchange;
      this.layout = layout;
    }

    @Override
    public String targetName() {
      return place.shown();
    }

    @Override
    public TableUpdate update(Design design) {
      return this;
    }

    @Override
    public FileLayout layout() {
      return layout;
    }

    @Override
    public Placement placement() {
      return exchange;
    }

    @Override
    public boolean needsFile() {
      return true;
    }

    @Override
    public void addFiles(List<StagedFile> files) {
      file = files.get(0).localPath();
    }

    @Override
    public long removeAllFiles() {
      return format.countOld(requireNonNull(place.found()), context);
    }

    /** The exchange always requires that. */
    @Override
    public void requireUnchangedRows() {}

    @Override
    public void prepare(PendingHistory history) {}

    @Override
    public CommitReply send() {
      exchange.commit(requireNonNull(file));
      return new CommitReply.Committed();
    }

    @Override
    public void close(CommitOutcome outcome) {
      exchange.close();
    }
  }
}
