package dev.waybill;

import dev.waybill.api.Absent;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Waybill;
import dev.waybill.api.connector.Publishing;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.options.RestOptions;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.api.run.Resources;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Publication;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.LoadRun;
import dev.waybill.engine.caller.RecordRows;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OptionRules;
import dev.waybill.engine.request.RepeatOptions;
import dev.waybill.engine.stage.ProgressListener;
import dev.waybill.files.format.arrow.ArrowRows;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

  private final List<Location> sources;
  private final Map<String, DataType> types = new LinkedHashMap<>();
  private final List<String> patterns = new ArrayList<>();
  private final List<String> exclusions = new ArrayList<>();
  private final List<String> checks = new ArrayList<>();
  private final Set<LoadRequest.Flag> flags = EnumSet.noneOf(LoadRequest.Flag.class);
  private Location target = Location.of(DEFAULT_TARGET);
  private Mode mode = Mode.CREATE;
  private FileOptions fileOptions = FileOptions.DEFAULT;
  private RestOptions rest = RestOptions.DEFAULT;
  private OutputOptions outputOptions = OutputOptions.DEFAULT;
  private LakeOptions lake = LakeOptions.DEFAULT;
  private Cancellation cancellation = new Cancellation();
  private @Nullable String query;
  private @Nullable String splitBy;
  private @Nullable String table;
  private @Nullable String select;
  private @Nullable String where;
  private List<String> key = List.of();
  private @Nullable Absent absent;
  private @Nullable String cursor;
  private @Nullable String lookback;
  private @Nullable String cursorName;
  private @Nullable String loadId;
  private @Nullable Path rejectsFile;
  private @Nullable Long maxRejects;
  private @Nullable Integer jobs;
  private @Nullable Long memory;
  private @Nullable Location via;
  private Publication.@Nullable Kind publishedKind;
  private @Nullable String subPath;
  private @Nullable Path tempDir;
  private long tempLimit = ScratchBudget.UNLIMITED;
  private @Nullable ZoneId timeZone;
  private @Nullable ProgressListener listener;

  private @Nullable Cluster cluster;
  private @Nullable CallerRows rows;
  private boolean rowsTaken;
  private Path folder = Path.of("");

  private Load(List<Location> sources) {
    this.sources = sources;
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
    load.rows = rows;
    return load;
  }

  /** Reads the result of a query in DuckDB's SQL, which may name files and the target's tables. */
  public static Load query(String sql) {
    return from().withQuery(sql);
  }

  /** Reads the result of a query in the source's dialect. For MongoDB it is a filter. */
  public Load withQuery(String sql) {
    query = sql;
    return this;
  }

  /**
   * Reads the tables that match {@code [SCHEMA.]NAME}, where {@code *} is any text. By default,
   * all.
   */
  public Load fromTable(String pattern) {
    patterns.add(pattern);
    return this;
  }

  /** Leaves out the tables that match a pattern. */
  public Load exclude(String pattern) {
    exclusions.add(pattern);
    return this;
  }

  /** Reads a database in parallel, by ranges of an expression in its dialect. */
  public Load splitBy(String expression) {
    splitBy = expression;
    return this;
  }

  public Load to(String location) {
    target = Location.of(location);
    return this;
  }

  public Load to(Path file) {
    return to(file.toString());
  }

  /** Names the table as {@code [SCHEMA.]NAME}, which may hold tokens such as {@code {file}}. */
  public Load table(String name) {
    table = name;
    return this;
  }

  public Load mode(Mode mode) {
    this.mode = mode;
    return this;
  }

  /** Loads these columns or expressions, written as after SELECT. */
  public Load select(String columns) {
    select = columns;
    return this;
  }

  /** Loads only the rows that meet a condition. The others do not count as read. */
  public Load where(String condition) {
    where = condition;
    return this;
  }

  /** Gives a source column a type, such as {@code DECIMAL(12,2)}. */
  public Load type(String column, String type) {
    try {
      types.put(column, DataType.parse(type));
    } catch (IllegalArgumentException e) {
      throw usage(
          "--type %s=%s: %s; name one such as VARCHAR, BIGINT, DECIMAL(12,2) or DATE"
              .formatted(column, type, e.getMessage()));
    }
    return this;
  }

  /** Adds a condition, in the target's dialect, that the new rows must meet before the commit. */
  public Load check(String condition) {
    checks.add(condition);
    return this;
  }

  /** Says how to read files, where it is not to be worked out from them. */
  public Load fileOptions(FileOptions options) {
    fileOptions = options;
    return this;
  }

  /** Says how to read a {@code rest:} source: its records, its headers and its pages. */
  public Load restOptions(RestOptions options) {
    rest = options;
    return this;
  }

  /** Says how to write a target that is files. */
  public Load outputOptions(OutputOptions options) {
    outputOptions = options;
    return this;
  }

  /** Writes the rows as Parquet to this folder, here or in a store, to publish them from there. */
  public Load via(String location) {
    via = Location.of(location);
    return this;
  }

  /** Makes each table's files a view in the target. Without {@link #via}, the source's own. */
  public Load publishViews() {
    publishedKind = Publication.Kind.VIEW;
    return this;
  }

  /** Copies each table's files into a table of the target. */
  public Load publishTables() {
    publishedKind = Publication.Kind.TABLE;
    return this;
  }

  /** Puts the files in these folders below {@link #via}. They are the token {@code {subpath}}. */
  public Load subPath(String path) {
    subPath = path;
    return this;
  }

  /** Says where a lake keeps its files, who makes its snapshot and why, or which one to read. */
  public Load lakeOptions(LakeOptions options) {
    lake = options;
    return this;
  }

  /** Gives each new table the primary key that it has in the source, after its rows. */
  public Load keepKeys() {
    flags.add(LoadRequest.Flag.KEEP_KEYS);
    return this;
  }

  /** Fails if the table is missing, instead of creating it. */
  public Load noCreate() {
    flags.add(LoadRequest.Flag.NO_CREATE);
    return this;
  }

  /** Pairs the source's columns with those of an existing table by their order, not their names. */
  public Load byPosition() {
    flags.add(LoadRequest.Flag.BY_POSITION);
    return this;
  }

  /** Leaves out, with a notice, the source's columns that an existing table lacks. */
  public Load skipExtraColumns() {
    flags.add(LoadRequest.Flag.SKIP_EXTRA_COLUMNS);
    return this;
  }

  /** Reads the new rows back before the commit, and compares checksums of their values. */
  public Load verifyValues() {
    flags.add(LoadRequest.Flag.VERIFY_VALUES);
    return this;
  }

  /** Sets bad rows aside in a JSON Lines file, and loads the rest. */
  public Load rejects(Path file) {
    rejectsFile = file;
    return this;
  }

  /** Refuses the load if there are more bad rows than this. By default there is no limit. */
  public Load maxRejects(long rows) {
    maxRejects = rows;
    return this;
  }

  /** Names the columns that identify a row. By default, the table's primary key or the source's. */
  public Load key(String... columns) {
    key = List.of(columns);
    return this;
  }

  /** {@code --absent}: what a merge does with a stored value that the new row lacks. */
  public Load absent(Absent rule) {
    absent = rule;
    return this;
  }

  /** Reads only the rows that are new by this column, whose last value commits with the rows. */
  public Load cursor(String column) {
    cursor = column;
    return this;
  }

  /** Reads this far below the cursor again, for rows that commit late: {@code 10m}, {@code 500}. */
  public Load lookback(String amount) {
    lookback = amount;
    return this;
  }

  /** Names the cursor, where several sources load one table or a source has moved. */
  public Load cursorName(String name) {
    cursorName = name;
    return this;
  }

  /** Reads only the files that no load into the table has read with this option. */
  public Load newFiles() {
    flags.add(LoadRequest.Flag.NEW_FILES);
    return this;
  }

  /** Names the load. If one of this name has committed, this one does nothing. */
  public Load loadId(String id) {
    loadId = id;
    return this;
  }

  /** Adds the columns that the table lacks, and widens those that a value does not fit. */
  public Load evolve() {
    flags.add(LoadRequest.Flag.EVOLVE);
    return this;
  }

  /**
   * Keeps each finished file or table in the target, out of sight, so that the same load can go on
   * from there after a failure.
   */
  public Load resume() {
    flags.add(LoadRequest.Flag.RESUME);
    return this;
  }

  /**
   * Has MotherDuck read the files from their store, so that no byte passes through this machine.
   */
  public Load remote() {
    flags.add(LoadRequest.Flag.REMOTE);
    return this;
  }

  /** Keeps the store's credentials in MotherDuck, for the path that it has to read. */
  public Load sendCredentials() {
    flags.add(LoadRequest.Flag.SEND_CREDENTIALS);
    return this;
  }

  /** Plans only: the waybill has the DDL and the type mapping, and nothing is written. */
  public Load dryRun() {
    flags.add(LoadRequest.Flag.DRY_RUN);
    return this;
  }

  /** Lets a replace empty the table when the files hold no rows. */
  public Load allowEmpty() {
    flags.add(LoadRequest.Flag.ALLOW_EMPTY);
    return this;
  }

  /** Lets a replace truncate, which is faster than deleting but blocks the table's readers. */
  public Load truncate() {
    flags.add(LoadRequest.Flag.TRUNCATE);
    return this;
  }

  /** How many threads or connections work at once. By default, as many as there are cores. */
  public Load jobs(int jobs) {
    this.jobs = jobs;
    return this;
  }

  /** Has a cluster read and write the rows. {@link #jobs} is then the most tasks to run at once. */
  public Load on(Cluster cluster) {
    this.cluster = cluster;
    return this;
  }

  /** The memory to use outside the Java heap. By default, half the machine's, up to 4 GB. */
  public Load memory(long bytes) {
    memory = bytes;
    return this;
  }

  public Load tempDir(Path folder) {
    tempDir = folder;
    return this;
  }

  /** The most that the load may keep in scratch space at one time. By default there is no limit. */
  public Load tempLimit(long bytes) {
    tempLimit = bytes;
    return this;
  }

  /** The zone of times that need one and have none. By default UTC, never the machine's. */
  public Load timeZone(ZoneId zone) {
    timeZone = zone;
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
    this.folder = folder;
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
    return LoadRun.run(request(mode), listener, cancellation);
  }

  /**
   * Loads nothing, but compares what this load would write with what the target holds, value by
   * value and in any order of rows.
   */
  public List<Comparison> verify() {
    takeRows();
    flags.add(LoadRequest.Flag.COMPARE);
    try {
      return ComparisonRun.run(request(Mode.APPEND), cancellation);
    } finally {
      flags.remove(LoadRequest.Flag.COMPARE);
    }
  }

  /** Throws what {@link #run} would for options that do not go together. Opens nothing. */
  public void validate() {
    request(mode);
  }

  /** A second run would find what the first one left, and take it for the whole. */
  private void takeRows() {
    if (rows != null && !rows.isRepeatable() && !flags.contains(LoadRequest.Flag.DRY_RUN)) {
      if (rowsTaken) {
        throw usage(
            "%s can be read only once; run a new load on fresh rows".formatted(rows.description()));
      }
      rowsTaken = true;
    }
  }

  Waybill runInto(Query.Receiver receiver) {
    takeRows();
    flags.add(LoadRequest.Flag.HAND_OVER);
    try {
      LoadRequest request = request(mode);
      return LoadRun.run(
          request,
          context -> ResultTarget.open(request, receiver, context),
          listener,
          cancellation);
    } finally {
      flags.remove(LoadRequest.Flag.HAND_OVER);
    }
  }

  LoadRequest request(Mode requestMode) {
    LoadRequest request =
        new LoadRequest(
            sources,
            rows,
            new TableSelection(List.copyOf(patterns), List.copyOf(exclusions), query, splitBy),
            fileOptions,
            rest,
            target,
            outputOptions,
            Publishing.of(via, publishedKind, subPath, sources),
            lake,
            table,
            requestMode,
            select,
            where,
            Map.copyOf(types),
            List.copyOf(checks),
            rejectsFile,
            maxRejects == null ? Long.MAX_VALUE : maxRejects,
            new RepeatOptions(key, cursor, lookback, cursorName, loadId, absent),
            Set.copyOf(flags),
            Resources.of(ownJobs(), memory, tempDir, timeZone)
                .withTempLimit(tempLimit)
                .withQueryFolder(folder),
            way(cluster, jobs == null ? 0 : jobs));
    new OptionRules(request, mode).check();
    return request;
  }

  /** A driver has two at least, since a source with one reader shares its view with no other. */
  private @Nullable Integer ownJobs() {
    if (cluster == null || (jobs != null && jobs < 1)) {
      return jobs;
    }
    int cores = Resources.of(null, memory, tempDir, timeZone).jobs();
    return Math.max(2, jobs == null ? cores : Math.min(cores, jobs));
  }

  private static @Nullable Supplier<ClusterConnection> way(@Nullable Cluster to, int tasks) {
    return to == null ? null : () -> to.connect(tasks);
  }

  private static LoadException usage(String message) {
    return new LoadException(ErrorCode.INVALID_OPTION, message);
  }
}
