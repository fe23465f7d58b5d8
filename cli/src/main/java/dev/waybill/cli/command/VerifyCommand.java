package dev.waybill.cli.command;

import dev.waybill.Comparison;
import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.LakeReadingFlags;
import dev.waybill.cli.options.RestFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.options.TextFileOptions;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.TextComparison;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill verify}. */
@Command(
    name = "verify",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill verify orders.csv --to shop.duckdb",
      "  waybill verify postgresql://ann@localhost/shop --to copy.duckdb",
      "",
      "Usage: waybill verify SOURCE... [OPTION...]"
    },
    description = "Compare a source with its copy, value by value.")
public final class VerifyCommand implements Subcommand {
  @Parameters(paramLabel = "SOURCE", hidden = true)
  List<String> sources = new ArrayList<>();

  @Mixin(name = "The copy")
  final Copy copy = new Copy();

  @Mixin(name = "What to read, as for waybill load")
  final SourceOptions source = new SourceOptions();

  @Mixin(name = "Databases")
  final DatabaseOptions databases = new DatabaseOptions();

  @Mixin(name = "Text files")
  final TextFileOptions textFiles = new TextFileOptions();

  @Mixin(name = "Web APIs")
  final RestFlags rest = new RestFlags();

  @Mixin(name = "Lakes")
  final LakeReadingFlags lake = new LakeReadingFlags();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Copy extends TableOptions {
    @Option(
        names = "--key",
        paramLabel = "COLUMNS",
        split = ",",
        hideParamSyntax = true,
        description = "What to name differing rows by. Default: the primary key.")
    List<String> key = new ArrayList<>();
  }

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print the result, or the failure, as JSON.")
    boolean json;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    Load load = Load.from(sources.toArray(String[]::new)).cancellation(cancellation);
    copy.applyTo(load);
    load.key(copy.key.stream().map(String::strip).toArray(String[]::new));
    new ReadingOptions(source, databases, textFiles, rest).applyTo(load);
    running.applyTo(load);
    load.lakeOptions(lake.options());
    List<Comparison> comparisons = load.verify();
    long differing = comparisons.stream().filter(comparison -> !comparison.equal()).count();
    try {
      if (output.json) {
        terminal.print(JsonWaybill.ofComparisons(comparisons));
      }
      for (Comparison comparison : output.json ? List.<Comparison>of() : comparisons) {
        if (!output.quiet || !comparison.equal()) {
          terminal.print(TextComparison.of(comparison));
          terminal.tellNotices(comparison.table() + ": ", comparison.notices());
        }
      }
    } catch (Terminal.ReaderGoneException e) {
      // The exit status must still tell of a difference.
    }
    if (differing > 0 && output.json) {
      throw new ReportedFailure(ErrorCode.VALUES_DIFFER);
    }
    if (differing > 0) {
      throw new LoadException(
          ErrorCode.VALUES_DIFFER,
          "%s of %s %s"
              .formatted(
                  differing,
                  Texts.count(comparisons.size(), "table"),
                  differing == 1 ? "differs" : "differ"));
    }
  }
}
