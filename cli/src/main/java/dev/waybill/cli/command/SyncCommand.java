package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.cli.options.Converters;
import dev.waybill.cli.options.CursorOptions;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.options.LakeFlags;
import dev.waybill.cli.options.MergeOptions;
import dev.waybill.cli.options.RestFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.options.SafetyOptions;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.options.TextFileOptions;
import dev.waybill.cli.output.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill sync}. */
@Command(
    name = "sync",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill sync postgresql://ann@localhost/shop --to copy.duckdb",
      "  waybill sync mysql://ann@localhost/shop --from-table orders --deletes soft",
      "  waybill sync postgresql://ann@localhost/shop --mode scd2 --log --follow",
      "",
      "Usage: waybill sync SOURCE... [OPTION...]"
    },
    description = {
      "Make a copy equal to its source, reading only what has changed.",
      "Rows that the source no longer has are deleted, and columns follow its own."
    })
public final class SyncCommand implements Subcommand {
  @Parameters(paramLabel = "SOURCE", hidden = true)
  List<String> sources = new ArrayList<>();

  @Mixin(name = "The copy")
  final Copy copy = new Copy();

  @Mixin(name = "Change capture, from PostgreSQL, MySQL and MariaDB")
  final LogFlags log = new LogFlags();

  @Mixin(name = "Merging")
  final MergeOptions merging = new MergeOptions();

  @Mixin(name = "Cursors, for the tables that have the column")
  final CursorOptions cursor = new CursorOptions();

  @Mixin(name = "What to read, as for waybill load")
  final SourceOptions source = new SourceOptions();

  @Mixin(name = "Databases")
  final DatabaseOptions databases = new DatabaseOptions();

  @Mixin(name = "Text files")
  final TextFileOptions textFiles = new TextFileOptions();

  @Mixin(name = "Web APIs")
  final RestFlags rest = new RestFlags();

  @Mixin(name = "Files as a target")
  final FileTargetOptions fileTarget = new FileTargetOptions();

  @Mixin(name = "Lakes")
  final LakeFlags lake = new LakeFlags();

  @Mixin(name = "Safety")
  final SafetyOptions safety = new SafetyOptions();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Output")
  final WaybillOutput output = new WaybillOutput();

  static final class Copy extends TableOptions {
    @Option(
        names = "--mode",
        paramLabel = "merge|scd2",
        converter = Converters.ToMode.class,
        description = "With scd2, keep each version of a row.")
    Mode mode = Mode.MERGE;

    @Option(names = "--keep-keys", description = "Give new tables the source's primary keys.")
    boolean keepKeys;

    @Option(names = "--follow", description = "Sync again and again, until stopped.")
    boolean follow;

    @Option(
        names = "--interval",
        paramLabel = "TIME",
        converter = Converters.ToDuration.class,
        description = "Default: 1m, or 1s from a log into a database.")
    @Nullable Duration interval;
  }

  /** Builds a sync from arguments that a program, not a user, has put together. */
  public static Load parse(List<String> arguments) {
    return Parsers.filled(new SyncCommand(), arguments).load();
  }

  private Load load() {
    if (copy.mode == Mode.CREATE || (copy.interval != null && !copy.follow)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          copy.mode == Mode.CREATE
              ? "a sync's --mode is merge or scd2; leave it out"
              : "--interval belongs to --follow; add that");
    }
    Load load = Load.from(sources.toArray(String[]::new)).sync().mode(copy.mode);
    log.applyTo(load, false);
    copy.applyTo(load);
    if (copy.keepKeys) {
      load.keepKeys();
    }
    merging.applyTo(load);
    cursor.applyTo(load);
    new ReadingOptions(source, databases, textFiles, rest).applyTo(load);
    fileTarget.applyTo(load);
    load.lakeOptions(lake.options());
    safety.applyTo(load);
    running.applyTo(load);
    return load;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    Load load = load().cancellation(cancellation);
    if (log.drop) {
      output.printDropped(load.dropLog(), terminal);
    } else if (copy.follow) {
      follow(load, terminal);
    } else {
      output.run(load, terminal);
    }
  }

  private void follow(Load load, Terminal terminal) {
    Consumer<Waybill> onRun =
        log.on ? output.lines(terminal) : waybill -> output.print(waybill, terminal);
    Consumer<LoadException> onFailure = output.failures(terminal);
    if (copy.interval == null) {
      load.follow(onRun, onFailure);
    } else {
      load.follow(copy.interval, onRun, onFailure);
    }
  }
}
