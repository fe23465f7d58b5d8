package dev.waybill.compat.fasttransfer;

import static dev.waybill.compat.fasttransfer.FastTransferFlags.usage;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.compat.LoadArguments;
import dev.waybill.sql.analysis.ForeignQuery;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which rows are read, and by how many jobs. A method never changes the rows: only the values of
 * {@code --datadrivenquery} do.
 */
final class SourceArguments {
  private static final int DEFAULT_DEGREE = -4;
  private static final int MOST_DEGREE = 1024;
  private static final int MOST_JOBS = 256;
  private static final Pattern TIME_KEY =
      Pattern.compile(
          "(?is)\\s*\\(\\s*(.+?)\\s*,\\s*year\\s*(?:,\\s*(?:week|month(?:\\s*,\\s*day)?)\\s*)?\\)\\s*");

  private enum Method {
    NONE,
    RANDOM,
    RANGE_ID,
    NTILE,
    DATA_DRIVEN,
    TIME_PARTITION,
    DB_PARTITION,
    PHYSICAL,
    CTID,
    ROWID,
    PHYSLOC;

    boolean takesKey() {
      return compareTo(RANDOM) >= 0 && compareTo(TIME_PARTITION) <= 0;
    }

    boolean appliesTo(DatabaseKind kind) {
      return switch (this) {
        case CTID -> kind == DatabaseKind.POSTGRESQL;
        case ROWID -> kind == DatabaseKind.ORACLE;
        case PHYSLOC -> kind == DatabaseKind.SQL_SERVER;
        case PHYSICAL -> kind != DatabaseKind.DUCKDB && kind != DatabaseKind.MYSQL;
        default -> true;
      };
    }
  }

  private final FastTransferFlags flags;
  private final Endpoint source;
  private final HostEnvironment machine;
  private final List<String> warnings;
  private final Method method;
  private final @Nullable String query;
  private final @Nullable String key;
  private final @Nullable String condition;

  SourceArguments(
      FastTransferFlags flags, Endpoint source, HostEnvironment machine, List<String> warnings) {
    this.flags = flags;
    this.source = source;
    this.machine = machine;
    this.warnings = warnings;
    method = flags.choice(Flag.METHOD, Method.NONE);
    query = query(flags, machine);
    if (!method.appliesTo(source.kind())) {
      throw usage(
          "the method %s does not apply to a source of type %s; use Ntile, RangeId or DataDriven"
              .formatted(flags.get(Flag.METHOD), flags.get(Flag.SOURCE_TYPE)));
    }
    if (query == null && (source.location() == null || !flags.has(Flag.SOURCE_TABLE))) {
      throw usage(
          "there is nothing to read; give --query or --fileinput, or a database's --sourcetable");
    }
    key = key();
    condition = condition(key);
  }

  private static @Nullable String query(FastTransferFlags flags, HostEnvironment machine) {
    String file = flags.get(Flag.FILE_INPUT);
    if (file == null) {
      return flags.get(Flag.QUERY);
    }
    if (flags.has(Flag.QUERY)) {
      throw usage("--fileinput holds the query, and so does --query; give one or the other");
    }
    try {
      return Files.readString(machine.workingFolder().resolve(file)).replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw usage("--fileinput %s is not UTF-8; save it as that".formatted(Texts.quote(file)));
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.INVALID_OPTION, "cannot read --fileinput " + Texts.quote(file), e);
    }
  }

  void addTo(LoadArguments arguments) {
    if (source.location() != null) {
      arguments.source(source.location().text());
    }

    if (query != null) {
      arguments.option(
          "--query", condition == null ? query : new ForeignQuery(query).where(condition));
    } else {
      arguments.option("--from-table", table());
      if (condition != null) {
        arguments.option("--where", condition);
      }
    }
    int jobs = jobs();
    String splitKey = jobs > 1 ? splitKey(key) : null;
    if (splitKey != null) {
      arguments.option("--split-by", splitKey);
    }
    arguments.option("--jobs", Integer.toString(jobs));
  }

  /** Whether {@code --datadrivenquery} chooses among the files by their names. */
  boolean choosesFiles() {
    return condition != null && key != null && isFileName(key);
  }

  private boolean isFileName(String column) {
    return source.kind() == DatabaseKind.DUCKDB && column.equalsIgnoreCase("filename");
  }

  private String table() {
    String name =
        new TableName(flags.get(Flag.SOURCE_SCHEMA), flags.require(Flag.SOURCE_TABLE)).toString();
    if (name.contains("*")) {
      throw usage(
          "the source table %s has a * in its name; use --query".formatted(Texts.quote(name)));
    }
    return name;
  }

  private @Nullable String key() {
    if (!method.takesKey()) {
      warnIfGiven(Flag.KEY);
      return null;
    }
    String key = flags.require(Flag.KEY).strip();
    if (method != Method.TIME_PARTITION) {
      return key;
    }
    Matcher parts = TIME_KEY.matcher(key);
    if (!parts.matches()) {
      throw usage(
          "%s %s is no key for Timepartition; write (COLUMN,year), (COLUMN,year,month), (COLUMN,year,month,day) or (COLUMN,year,week)"
              .formatted(Flag.KEY, Texts.quote(key)));
    }
    return parts.group(1);
  }

  private @Nullable String condition(@Nullable String key) {
    String text = flags.get(Flag.DATA_DRIVEN_QUERY);
    if (text == null || key == null || method != Method.DATA_DRIVEN) {
      warnIfGiven(Flag.DATA_DRIVEN_QUERY);
      return null;
    }
    ForeignQuery values = new ForeignQuery(text);
    boolean byFile = isFileName(key);
    if (query != null) {
      ForeignQuery rows = new ForeignQuery(query);
      // Finding out that every key is listed would read the source a second time.
      if (values.listsEvery(key, rows) || (byFile && values.listsFilesOf(rows))) {
        return null;
      }
    }
    String listed = values.unordered();
    if (byFile && machine.isWindows()) {
      // Waybill's names of files have forward slashes on every system.
      listed =
          "SELECT replace(path, '\\', '/') FROM (%s) paths(path)"
              .formatted(ForeignQuery.closed(listed));
    }
    return source.kind().isListed(key, listed);
  }

  private void warnIfGiven(Flag flag) {
    if (flags.has(flag)) {
      warnings.add(
          "%s has no effect with the method %s".formatted(flag, FastTransferFlags.spell(method)));
    }
  }

  private int jobs() {
    int degree = flags.number(Flag.DEGREE, DEFAULT_DEGREE, -MOST_DEGREE, MOST_DEGREE);
    if (method == Method.NONE) {
      warnIfGiven(Flag.DEGREE);
      return 1;
    }
    int cores = machine.cores();
    int jobs = degree < 0 ? cores / -degree : degree == 0 || degree > 2 * cores ? cores : degree;
    return Math.max(1, Math.min(MOST_JOBS, jobs));
  }

  /** Null where the source is best left to divide itself. */
  private @Nullable String splitKey(@Nullable String key) {
    DatabaseKind kind = source.kind();
    if (kind == DatabaseKind.DUCKDB) {
      if (key != null && !flags.has(Flag.DATA_DRIVEN_QUERY)) {
        warnings.add(Flag.KEY + " is not needed: the source is read once, and feeds all writers");
      }
      return null;
    }
    // Only PostgreSQL is divided by other keys than numbers.
    boolean divides =
        kind == DatabaseKind.POSTGRESQL || (method != Method.NTILE && method != Method.DATA_DRIVEN);
    if (key != null && divides && (query == null || new ForeignQuery(query).canBeSplitBy(key))) {
      return method == Method.TIME_PARTITION ? kind.splitKeyOfDate(key) : key;
    }
    if (query != null) {
      warnings.add("this query is read by one connection, which feeds all writers");
    } else if (kind != DatabaseKind.POSTGRESQL) {
      warnings.add(
          "the table is divided as waybill load does it, not by the method "
              + FastTransferFlags.spell(method));
    }
    return null;
  }
}
