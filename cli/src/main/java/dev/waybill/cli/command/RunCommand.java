package dev.waybill.cli.command;

import dev.waybill.api.Cancellation;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.output.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill run}. */
@Command(
    name = "run",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill run pipeline.yaml",
      "  waybill run pipeline.yaml --only orders --dry-run",
      "",
      "Usage: waybill run PIPELINE.yaml [OPTION...]"
    },
    description = "Run the loads, SQL and checks of a file, in order.")
public final class RunCommand implements Subcommand {
  @Parameters(paramLabel = "PIPELINE.yaml", hidden = true)
  public Path file = Path.of("");

  @Mixin(name = "Steps")
  final Choice choice = new Choice();

  @Mixin(name = "Output")
  public final Output output = new Output();

  static final class Choice {
    @Option(names = "--only", paramLabel = "STEP", description = "Run just this step. Repeatable.")
    List<String> only = new ArrayList<>();

    @Option(names = "--dry-run", description = "Check the file and plan the loads; write nothing.")
    boolean dryRun;
  }

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print what became of each step as JSON.")
    boolean json;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    new PipelineRun(this, System.getenv(), terminal, cancellation).run();
  }
}
