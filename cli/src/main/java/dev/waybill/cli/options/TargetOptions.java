package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the rows go. */
public final class TargetOptions {
  @Option(
      names = "--to",
      paramLabel = "TARGET",
      description =
          "A DuckDB file, a postgresql:// URL, a folder/, - for a pipe, or a .parquet, .csv, .jsonl, .xlsx or .arrow file. Default: waybill.duckdb.")
  String target = Load.DEFAULT_TARGET;

  @Option(
      names = "--table",
      paramLabel = "[SCHEMA.]NAME",
      description =
          "The table to write. Default: the source's name. With {file} in it, each file makes a table.")
  @Nullable String table;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      converter = Converters.ToMode.class,
      completionCandidates = Converters.ToMode.class,
      description =
          "create (the default), append, replace, recreate, merge, which updates or inserts by --key, or scd2, which keeps each version.")
  Mode mode = Mode.CREATE;

  @Option(
      names = "--replace-where",
      paramLabel = "CONDITION",
      description = "Replace only the rows that meet this, as all new ones must.")
  @Nullable String replaceWhere;

  @Option(names = "--truncate", description = "Replace faster, but block the table's readers.")
  boolean truncate;

  @Option(names = "--keep-keys", description = "Give new tables the source's primary keys.")
  boolean keepKeys;

  @Option(names = "--no-create", description = "Fail if the table is missing.")
  boolean noCreate;

  @Option(names = "--by-position", description = "Pair columns by their order, not their names.")
  boolean byPosition;

  @Option(names = "--skip-extra-columns", description = "Leave out columns that the table lacks.")
  boolean skipExtraColumns;

  public boolean isStandardOutput() {
    return Location.of(target).isStandardStream();
  }

  public void applyTo(Load load) {
    if (noCreate) {
      load.noCreate();
    }
    if (byPosition) {
      load.byPosition();
    }
    if (skipExtraColumns) {
      load.skipExtraColumns();
    }
    if (keepKeys) {
      load.keepKeys();
    }
    load.to(target).mode(mode);
    Optional.ofNullable(table).ifPresent(load::table);
    Optional.ofNullable(replaceWhere).ifPresent(load::replaceWhere);
    if (truncate) {
      load.truncate();
    }
  }
}
