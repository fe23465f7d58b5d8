package dev.waybill;

import dev.waybill.api.Absent;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.target.Publication;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.JointCommit;
import dev.waybill.engine.LoadRun;
import dev.waybill.engine.caller.RecordRows;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.LogOptions;
import dev.waybill.engine.stage.ProgressListener;
import dev.waybill.files.format.arrow.ArrowRows;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * A load: say what to read and where it goes, then {@link #run} it. The methods are the options of
 * {@code waybill load}.
 *
 * <pre>{@code
 * Waybill waybill = Load.from("orders.csv").to("shop.duckdb").mode(Mode.APPEND).run();
 * }</pre>
 */
public final class Load {
  /** The target of a load that names none. */
  public static final String DEFAULT_TARGET = "waybill.duckdb";

  private final LoadSettings settings;
  private Cancellation cancellation = new Cancellation();
  private @Nullable ProgressListener listener;
  private boolean rowsTaken;

  private Load(List<Location> sources) {
    settings = new LoadSettings(sources);
  }

  /** Reads files, folders, globs, {@code -} for standard input, or one database. */
  public static Load from(String... sources) {
    return new Load(Arrays.stream(sources).map(Location::of).toList());
  }

  public static Load from(Path source) {
    return from(source.toString());
  }

  /** Reads the rest of an Arrow reader, once, and leaves it open. */
  public static Load from(ArrowReader reader) {
    return from(new ArrowRows(reader));
  }

  /**
   * Reads Java records, with a column for each component. Unless they are a collection, they are
   * iterated once. Other threads may do that, one at a time.
   */
  public static <R extends Record> Load from(Iterable<? extends R> records, Class<R> type) {
    return from(new RecordRows(records, type));
  }

  /** Reads rows of the calling program, such as {@code JdbcRows.of(resultSet)}. */
  public static Load from(CallerRows rows) {
    Load load = from();
    load.settings.rows = rows;
    return load;
  }

  /** Reads the result of a query in DuckDB's SQL, which may name files and the target's tables. */
  public static Load query(String sql) {
    return from().withQuery(sql);
  }

  /** Reads the result of a query in the source's dialect. For MongoDB it is a filter. */
  public Load withQuery(String sql) {
    settings.query = sql;
    return this;
  }

  /**
   * Reads the tables that match {@code [SCHEMA.]NAME}, where {@code *} is any text. By default,
   * all.
   */
  public Load fromTable(String pattern) {
    settings.patterns.add(pattern);
    return this;
  }

  /** Leaves out the tables that match a pattern. */
  public Load exclude(String pattern) {
    settings.exclusions.add(pattern);
    return this;
  }

  /** Reads a database in parallel, by ranges of an expression in its dialect. */
  public Load splitBy(String expression) {
    settings.splitBy = expression;
    return this;
  }

  public Load to(String location) {
    settings.target = Location.of(location);
    settings.stream = null;
    return this;
  }

  public Load to(Path file) {
    return to(file.toString());
  }

  /**
   * Writes one table to a stream, in the format of the {@link #outputOptions}, and leaves it open.
   * The stream gets no byte until all rows are read and checked.
   */
  public Load to(OutputStream stream) {
    to("-").settings.stream = stream;
    return this;
  }

  /** Names the table as {@code [SCHEMA.]NAME}, which may hold tokens such as {@code {file}}. */
  public Load table(String name) {
    settings.table = name;
    return this;
  }

  public Load mode(Mode mode) {
    settings.mode = mode;
    return this;
  }

  /** Loads these columns or expressions, written as after SELECT. */
  public Load select(String columns) {
    settings.select = columns;
    return this;
  }

  /** Loads only the rows that meet a condition. The others do not count as read. */
  public Load where(String condition) {
    settings.where = condition;
    return this;
  }

  /** Gives a source column a type, such as {@code DECIMAL(12,2)}. */
  public Load type(String column, String type) {
    try {
      settings.types.put(column, DataType.parse(type));
    } catch (IllegalArgumentException e) {
      throw usage(
          "--type %s=%s: %s; name one such as VARCHAR, BIGINT, DECIMAL(12,2) or DATE"
              .formatted(column, type, e.getMessage()));
    }
    return this;
  }

  /** Adds a condition, in the target's dialect, that the new rows must meet before the commit. */
  public Load check(String condition) {
    settings.checks.add(condition);
    return this;
  }

  /** Says how to read files, where it is not to be worked out from them. */
  public Load fileOptions(FileOptions options) {
    settings.fileOptions = options;
    return this;
  }

  /** Changes some of the options for files. */
  public Load fileOptions(UnaryOperator<FileOptions.Builder> change) {
    return fileOptions(change.apply(settings.fileOptions.toBuilder()).build());
  }

  /** Says how to read a {@code rest:} source: its records, its headers and its pages. */
  public Load restOptions(RestOptions options) {
    settings.rest = options;
    return this;
  }

  /** Says how to write a target that is files. */
  public Load outputOptions(OutputOptions options) {
    settings.outputOptions = options;
    return this;
  }

  /** Writes the rows as Parquet to this folder, here or in a store, to publish them from there. */
  public Load via(String location) {
    settings.via = Location.of(location);
    return this;
  }

  /** Makes each table's files a view in the target. Without {@link #via}, the source's own. */
  public Load publishViews() {
    settings.publishedKind = Publication.Kind.VIEW;
    return this;
  }

  /** Copies each table's files into a table of the target. */
  public Load publishTables() {
    settings.publishedKind = Publication.Kind.TABLE;
    return this;
  }

  /** Puts the files in these folders below {@link #via}. They are the token {@code {subpath}}. */
  public Load subPath(String path) {
    settings.subPath = path;
    return this;
  }

  /** Says where a lake keeps its files, who makes its snapshot and why, or which one to read. */
  public Load lakeOptions(LakeOptions options) {
    settings.lake = options;
    return this;
  }

  /** Gives each new table the primary key that it has in the source, after its rows. */
  public Load keepKeys() {
    settings.flags.add(LoadRequest.Flag.KEEP_KEYS);
    return this;
  }

  /** Fails if the table is missing, instead of creating it. */
  public Load noCreate() {
    settings.flags.add(LoadRequest.Flag.NO_CREATE);
    return this;
  }

  /** Pairs the source's columns with those of an existing table by their order, not their names. */
  public Load byPosition() {
    settings.flags.add(LoadRequest.Flag.BY_POSITION);
    return this;
  }

  /** Leaves out, with a notice, the source's columns that an existing table lacks. */
  public Load skipExtraColumns() {
    settings.flags.add(LoadRequest.Flag.SKIP_EXTRA_COLUMNS);
    return this;
  }

  /** Reads the new rows back before the commit, and compares checksums of their values. */
  public Load verifyValues() {
    settings.flags.add(LoadRequest.Flag.VERIFY_VALUES);
    return this;
  }

  /** Compares only the counts of rows, even in a migration between systems. */
  public Load verifyRows() {
    settings.flags.add(LoadRequest.Flag.VERIFY_ROWS);
    return this;
  }

  /** Sets bad rows aside in a JSON Lines file, and loads the rest. */
  public Load rejects(Path file) {
    settings.rejectsFile = file;
    return this;
  }

  /** Refuses the load if there are more bad rows than this. By default there is no limit. */
  public Load maxRejects(long rows) {
    settings.maxRejects = rows;
    return this;
  }

  /** Refuses the load if more than this share of a table's rows are bad, from 0 to 100. */
  public Load maxRejectsPercent(double percent) {
    settings.maxRejectsPercent = percent;
    return this;
  }

  /**
   * {@code waybill sync}: makes each table equal to its source, with its inserts, updates, deletes
   * and columns. The mode is a merge, unless it is {@link Mode#SCD2}.
   */
  public Load sync() {
    settings.flags.add(LoadRequest.Flag.SYNC);
    return this;
  }

  /** A {@link #sync} that takes the changes from the log of PostgreSQL, MySQL or MariaDB. */
  public Load log() {
    settings.log = new LogOptions(null, false, null);
    return sync();
  }

  /** The same, with a name of your own for what it makes in the source. */
  public Load log(String name) {
    settings.log = new LogOptions(name, false, null);
    return sync();
  }

  /**
   * {@code waybill migrate}: makes each table with its keys, indexes, defaults and all else that an
   * application runs on. With {@link #log}, each later run is a sync, until {@link #cutOver}.
   */
  public Load migrate() {
    settings.flags.add(LoadRequest.Flag.MIGRATE);
    return this;
  }

  /** Has a migration between systems keep the names that need quotes in the target. */
  public Load keepNames() {
    settings.flags.add(LoadRequest.Flag.KEEP_NAMES);
    return this;
  }

  /**
   * Ends a migration with {@link #log}, once nothing writes to its source: takes the last changes,
   * sets the sequences, adds the triggers and frees the source's log.
   */
  public Load cutOver() {
    settings.flags.add(LoadRequest.Flag.CUT_OVER);
    return settings.log == null ? migrate().log() : migrate();
  }

  /** What a merge does with the stored rows that the source no longer has. */
  public Load deletes(Deletes rule) {
    settings.deletes = rule;
    return this;
  }

  /**
   * Of the rows of one key, in the source or the table, has the one with the greatest value win.
   */
  public Load latestBy(String column) {
    settings.latestBy = column;
    return this;
  }

  /** Has a merge add the rows with new keys, and update none. */
  public Load insertOnly() {
    settings.flags.add(LoadRequest.Flag.INSERT_ONLY);
    return this;
  }

  /** Replaces only the rows that meet a condition in the target's dialect, as all new ones must. */
  public Load replaceWhere(String condition) {
    settings.replaceWhere = condition;
    return this;
  }

  /** What {@link #newFiles} does with a file that has changed. By default it refuses the load. */
  public Load changedFiles(ChangedFiles rule) {
    settings.changedFiles = rule;
    return this;
  }

  /** Names the columns that identify a row. By default, the table's primary key or the source's. */
  public Load key(String... columns) {
    settings.key = List.of(columns);
    return this;
  }

  /** {@code --absent}: what a merge does with a stored value that the new row lacks. */
  public Load absent(Absent rule) {
    settings.absent = rule;
    return this;
  }

  /** Reads only the rows that are new by this column, whose last value commits with the rows. */
  public Load cursor(String column) {
    settings.cursor = column;
    return this;
  }

  /** Reads this far below the cursor again, for rows that commit late: {@code 10m}, {@code 500}. */
  public Load lookback(String amount) {
    settings.lookback = amount;
    return this;
  }

  /** Names the cursor, where several sources load one table or a source has moved. */
  public Load cursorName(String name) {
    settings.cursorName = name;
    return this;
  }

  /** Appends the rows in this range of the cursor that the table lacks, and stores no cursor. */
  public Load cursorRange(CursorRange range) {
    settings.cursorRange = range;
    return this;
  }

  /** Reads only the files that no load into the table has read with this option. */
  public Load newFiles() {
    settings.flags.add(LoadRequest.Flag.NEW_FILES);
    return this;
  }

  /** Names the load. If one of this name has committed, this one does nothing. */
  public Load loadId(String id) {
    settings.loadId = id;
    return this;
  }

  /** Adds the columns that the table lacks, and changes those that a value does not fit. */
  public Load evolve() {
    settings.flags.add(LoadRequest.Flag.EVOLVE);
    return this;
  }

  /**
   * Keeps each finished file or table in the target, out of sight, so that the same load can go on
   * from there after a failure.
   */
  public Load resume() {
    settings.flags.add(LoadRequest.Flag.RESUME);
    return this;
  }

  /**
   * Has MotherDuck read the files from their store, so that no byte passes through this machine.
   */
  public Load remote() {
    settings.flags.add(LoadRequest.Flag.REMOTE);
    return this;
  }

  /** Keeps the store's credentials in MotherDuck, for the path that it has to read. */
  public Load sendCredentials() {
    settings.flags.add(LoadRequest.Flag.SEND_CREDENTIALS);
    return this;
  }

  /** Plans only: the waybill has the DDL and the type mapping, and nothing is written. */
  public Load dryRun() {
    settings.flags.add(LoadRequest.Flag.DRY_RUN);
    return this;
  }

  /** Lets a replace, or a merge that deletes, empty the table when the source has no rows. */
  public Load allowEmpty() {
    settings.flags.add(LoadRequest.Flag.ALLOW_EMPTY);
    return this;
  }

  /** Lets a replace truncate, which is faster than deleting but blocks the table's readers. */
  public Load truncate() {
    settings.flags.add(LoadRequest.Flag.TRUNCATE);
    return this;
  }

  /** How many threads or connections work at once. By default, as many as there are cores. */
  public Load jobs(int jobs) {
    settings.jobs = jobs;
    return this;
  }

  /** Has a cluster read and write the rows. {@link #jobs} is then the most tasks to run at once. */
  public Load on(Cluster cluster) {
    settings.cluster = cluster;
    return this;
  }

  /** The memory to use outside the Java heap. By default, half the machine's, up to 4 GB. */
  public Load memory(long bytes) {
    settings.memory = bytes;
    return this;
  }

  public Load tempDir(Path folder) {
    settings.tempDir = folder;
    return this;
  }

  /** The most that the load may keep in scratch space at one time. By default there is no limit. */
  public Load tempLimit(long bytes) {
    settings.tempLimit = bytes;
    return this;
  }

  /** The zone of times that need one and have none. By default UTC, never the machine's. */
  public Load timeZone(ZoneId zone) {
    settings.timeZone = zone;
    return this;
  }

  /** Calls a listener a few times a second, from another thread. */
  public Load onProgress(Consumer<Progress> listener) {
    this.listener =
        (rows, fraction, elapsed) -> listener.accept(new Progress(rows, fraction, elapsed));
    return this;
  }

  /** Looks for the files that a DuckDB query names in this folder, not in the working one. */
  public Load queryFolder(Path folder) {
    settings.folder = folder;
    return this;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Lets another thread stop the load. */
  public Load cancellation(Cancellation cancellation) {
    this.cancellation = cancellation;
    return this;
  }

  /**
   * Runs the load, on the calling thread and {@link #jobs} others.
   *
   * @throws LoadException if it stopped; see there for the state of the target
   */
  public Waybill run() {
    takeRows();
    return settings.flags.contains(LoadRequest.Flag.CUT_OVER)
        ? new CutOver(settings, listener, cancellation).run()
        : LoadRun.run(request(settings.mode()), listener, cancellation);
  }

  /**
   * Runs the load again and again, until it is cancelled. After the first run, a failure that may
   * pass, such as a lost connection, only goes to {@code onFailure}, and the pauses then grow.
   *
   * @param interval from the start of one run to that of the next
   * @param onRun with {@link #log}, hears only of the runs that commit
   */
  public void follow(
      Duration interval, Consumer<Waybill> onRun, Consumer<LoadException> onFailure) {
    if (settings.loadId != null || settings.flags.contains(LoadRequest.Flag.DRY_RUN)) {
      throw usage(
          "--follow repeats a load, and --load-id and --dry-run are for one; leave them out");
    }
    if (settings.flags.contains(LoadRequest.Flag.MIGRATE)
        && (settings.log == null || settings.flags.contains(LoadRequest.Flag.CUT_OVER))) {
      throw usage(
          "only a migration with --log goes on, and only until its cut-over; run this one once");
    }
    Follower follower = new Follower(interval, cancellation);
    LogOptions log = settings.log;
    if (log == null) {
      follower.repeat(this::run, onRun, onFailure);
      return;
    }
    LogRuns runs = new LogRuns(log.name());
    try {
      follower.repeat(
          () -> {
            settings.log = runs.next();
            return run();
          },
          waybill -> {
            if (waybill.status() == Waybill.Status.COMMITTED) {
              runs.note(waybill);
              onRun.accept(waybill);
            }
          },
          onFailure);
    } catch (LoadException e) {
      // After a cut-over the tables are there, and have no position.
      boolean isCutOver =
          settings.flags.contains(LoadRequest.Flag.MIGRATE)
              && e.code() == ErrorCode.TABLE_EXISTS
              && runs.hasCommitted();
      if (!isCutOver) {
        throw e;
      }
    } finally {
      settings.log = log;
    }
  }

  /**
   * The same each minute; with {@link #log} into a database, where commits are cheap, each second.
   */
  public void follow(Consumer<Waybill> onRun, Consumer<LoadException> onFailure) {
    boolean isQuick = settings.log != null && Connectors.isDatabase(settings.target);
    follow(isQuick ? Duration.ofSeconds(1) : Duration.ofMinutes(1), onRun, onFailure);
  }

  /**
   * Loads nothing, but removes what this sync with {@link #log} has made in its source, and has its
   * tables forget their positions.
   *
   * @return what was removed, such as {@code slot waybill_shop}
   */
  public List<String> dropLog() {
    if (settings.log == null || settings.flags.contains(LoadRequest.Flag.DRY_RUN)) {
      throw usage("--drop-log is for a sync with --log, and has no dry run");
    }
    return StateRun.dropLog(request(settings.mode()));
  }

  /**
   * Loads nothing, but compares what this load would write with what the target holds, value by
   * value and in any order of rows.
   */
  public List<Comparison> verify() {
    takeRows();
    settings.flags.add(LoadRequest.Flag.COMPARE);
    try {
      return ComparisonRun.run(request(Mode.APPEND), cancellation);
    } finally {
      settings.flags.remove(LoadRequest.Flag.COMPARE);
    }
  }

  /** Throws what {@link #run} would for options that do not go together. Opens nothing. */
  public void validate() {
    request(settings.mode());
  }

  Waybill runWithin(JointCommit joint) {
    takeRows();
    return LoadRun.run(request(), listener, cancellation, joint);
  }

  LoadRequest request() {
    return request(settings.mode());
  }

  /** Refuses a second run over rows that can be read only once, which would load just the rest. */
  private void takeRows() {
    CallerRows rows = settings.rows;
    if (rows != null
        && !rows.isRepeatable()
        && !settings.flags.contains(LoadRequest.Flag.DRY_RUN)) {
      if (rowsTaken) {
        throw usage(
            "%s can be read only once; run a new load on fresh rows".formatted(rows.description()));
      }
      rowsTaken = true;
    }
  }

  Waybill runInto(Query.Receiver receiver) {
    takeRows();
    settings.flags.add(LoadRequest.Flag.HAND_OVER);
    try {
      LoadRequest request = request(settings.mode());
      return LoadRun.run(
          request,
          context -> ResultTarget.open(request, receiver, context),
          listener,
          cancellation);
    } finally {
      settings.flags.remove(LoadRequest.Flag.HAND_OVER);
    }
  }

  private static LoadException usage(String message) {
    return new LoadException(ErrorCode.INVALID_OPTION, message);
  }

  LoadRequest request(Mode mode) {
    return settings.request(mode);
  }
}
