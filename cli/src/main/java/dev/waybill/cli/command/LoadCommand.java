package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.options.CursorOptions;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.FileTargetOptions;
import dev.waybill.cli.options.LakeFlags;
import dev.waybill.cli.options.MergeOptions;
import dev.waybill.cli.options.MotherDuckOptions;
import dev.waybill.cli.options.PublishingOptions;
import dev.waybill.cli.options.RepeatingOptions;
import dev.waybill.cli.options.RestFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.options.SafetyOptions;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.options.TargetOptions;
import dev.waybill.cli.options.TextFileOptions;
import dev.waybill.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin(name = "Merging")
  final MergeOptions merging = new MergeOptions();

  @Mixin(name = "Cursors")
  final CursorOptions cursor = new CursorOptions();

  @Mixin(name = "Repeating")
  final RepeatingOptions repeating = new RepeatingOptions();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Clusters")
  final ClusterOptions cluster = new ClusterOptions();

  @Mixin(name = "Output")
  final WaybillOutput output = new WaybillOutput();

  /** Builds a load from arguments that a program, not a user, has put together. */
  public static Load parse(List<String> arguments) {
    return Parsers.filled(new LoadCommand(), arguments).load();
  }

  /** The load that the options describe. */
  Load load() {
    Load load = Load.from(sources.toArray(String[]::new));
    target.applyTo(load);
    new ReadingOptions(source, databases, textFiles, rest).applyTo(load);
    fileTarget.applyTo(load);
    load.lakeOptions(lake.options());
    publishing.applyTo(load);
    motherDuck.applyTo(load);
    safety.applyTo(load);
    merging.applyTo(load);
    cursor.applyTo(load);
    repeating.applyTo(load);
    running.applyTo(load);
    cluster.applyTo(load);
    return load;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    Load load = load().cancellation(cancellation);
    if (target.isStandardOutput()) {
      load.to(terminal.takeOutputForRows(cancellation));
    }
    output.run(load, terminal);
  }
}
