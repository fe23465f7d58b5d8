package dev.waybill.cli.command;

import static java.util.stream.Collectors.joining;

import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.Converters;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.TextHistory;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill history}. */
@Command(
    name = "history",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill history",
      "  waybill history postgresql://ann@localhost/shop --json",
      "",
      "Usage: waybill history [TARGET] [OPTION...]"
    },
    description = "List the loads into a target, newest first.")
public final class HistoryCommand implements Subcommand {
  @Parameters(paramLabel = "TARGET", arity = "0..1", hidden = true)
  String target = Load.DEFAULT_TARGET;

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print the whole waybills, as a JSON array.")
    boolean json;

    @Option(
        names = "--limit",
        paramLabel = "N",
        converter = Converters.ToCount.class,
        description = "The most loads to list. Default: 100.")
    int limit = 100;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    List<String> waybills = History.of(target, output.limit);
    if (output.json) {
      terminal.print(waybills.stream().map(Texts::printable).collect(joining(",\n", "[", "]\n")));
    } else if (!waybills.isEmpty()) {
      terminal.print(TextHistory.of(waybills));
    } else if (!output.quiet) {
      terminal.tell("no load into %s is on record".formatted(Location.of(target)));
    }
  }
}
