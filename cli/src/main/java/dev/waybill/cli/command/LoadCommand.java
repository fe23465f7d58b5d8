package dev.waybill.cli.command;

import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.options.LakeFlags;
import dev.waybill.cli.options.MotherDuckOptions;
import dev.waybill.cli.options.PublishingOptions;
import dev.waybill.cli.options.RepeatingOptions;
import dev.waybill.cli.options.RestFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.options.SafetyOptions;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.options.TargetOptions;
import dev.waybill.cli.options.TextFileOptions;
import dev.waybill.cli.output.ProgressBar;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.TextWaybill;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill load}. */
@Command(
    name = "load",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill load orders.csv",
      "  waybill load new.csv --to shop.duckdb --table orders --mode merge --key id",
      "  waybill load orders.parquet --to postgresql://ann@localhost/shop --dry-run",
      "",
      "Usage: waybill load SOURCE... [OPTION...]"
    },
    description = {
      "Load files, tables or a query into a database, a lake or files.",
      "SOURCE is a file, a folder, a glob, a URL, a database, or - for standard input."
    })
public final class LoadCommand implements Subcommand {
  @Parameters(paramLabel = "SOURCE", hidden = true)
  List<String> sources = new ArrayList<>();

  @Mixin(name = "Where to")
  final TargetOptions target = new TargetOptions();

  @Mixin(name = "What to read (SOURCE is a file, a folder, a glob, or - for standard input)")
  final SourceOptions source = new SourceOptions();

  @Mixin(name = "Databases (SOURCE is a DuckDB file or a URL)")
  final DatabaseOptions databases = new DatabaseOptions();

  @Mixin(name = "Text files (by default, worked out from the file)")
  final TextFileOptions textFiles = new TextFileOptions();

  @Mixin(name = "Web APIs (SOURCE is rest:URL; a PATH is a place in the reply)")
  final RestFlags rest = new RestFlags();

  @Mixin(name = "Files as a target")
  final FileTargetOptions fileTarget = new FileTargetOptions();

  @Mixin(name = "Publishing")
  final PublishingOptions publishing = new PublishingOptions();

  @Mixin(name = "MotherDuck as the target (md:DATABASE or md+pg://HOST/DATABASE)")
  final MotherDuckOptions motherDuck = new MotherDuckOptions();

  @Mixin(name = "Lakes (ducklake:FILE, ducklake:postgresql://..., delta:... or iceberg:...)")
  final LakeFlags lake = new LakeFlags();

  @Mixin(name = "Safety")
  final SafetyOptions safety = new SafetyOptions();

  @Mixin(name = "Repeating")
  final RepeatingOptions repeating = new RepeatingOptions();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Clusters")
  final ClusterOptions cluster = new ClusterOptions();

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print the waybill, or the failure, as JSON.")
    boolean json;
  }

  /** Builds a load from arguments that a program, not a user, has put together. */
  public static Load parse(List<String> arguments) {
    LoadCommand command = new LoadCommand();
    Parsers.of(command)
        // Their values are never options, whatever they look like.
        .setAllowOptionsAsOptionParameters(true)
        .parseArgs(arguments.toArray(String[]::new));
    return command.load();
  }

  /** The load that the options describe. */
  Load load() {
    Load load = Load.from(sources.toArray(String[]::new));
    target.applyTo(load);
    source.applyTo(load);
    databases.applyTo(load);
    load.fileOptions(textFiles.builder().format(source.format).build());
    load.restOptions(rest.options());
    fileTarget.applyTo(load);
    load.lakeOptions(lake.options());
    publishing.applyTo(load);
    motherDuck.applyTo(load);
    safety.applyTo(load);
    repeating.applyTo(load);
    running.applyTo(load);
    cluster.applyTo(load);
    return load;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    Load load = load().cancellation(cancellation);
    Waybill waybill;
    try (ProgressBar bar = new ProgressBar(terminal)) {
      if (terminal.isInteractive() && !output.quiet) {
        load.onProgress(bar);
      }
      waybill = load.run();
    }
    print(waybill, terminal);
    if (!output.quiet) {
      for (TableReport table : waybill.tables()) {
        terminal.tellNotices(
            waybill.tables().size() > 1 ? table.name() + ": " : "", table.notices());
      }
    }
  }

  private void print(Waybill waybill, Terminal terminal) {
    boolean committed = waybill.status() != Waybill.Status.DRY_RUN;
    try {
      if (output.json) {
        terminal.print(JsonWaybill.of(waybill));
      } else if (!output.quiet || !committed) {
        terminal.print(TextWaybill.of(waybill));
      }
    } catch (LoadException e) {
      if (!committed) {
        throw e;
      }
      // A failing exit status would make a script load the same rows again.
      terminal.tell("waybill: the load is committed, but its waybill could not be printed");
    }
  }
}
