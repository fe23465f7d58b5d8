package dev.waybill.cli.command;

import static java.util.Objects.requireNonNull;

import dev.waybill.Load;
import dev.waybill.Query;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputFormat;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.Converters;
import dev.waybill.cli.options.LakeReadingFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.output.ResultFormat;
import dev.waybill.cli.output.ResultPrinter;
import dev.waybill.cli.output.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** {@code waybill query}. */
@Command(
    name = "query",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill query 'SELECT count(*) FROM orders'",
      "  waybill query shop.duckdb 'FROM sales.orders' --format csv > orders.csv",
      "  waybill query \"SELECT max(total) FROM 'orders.csv'\"",
      "",
      "Usage: waybill query [TARGET] SQL [OPTION...]"
    },
    description = {
      "Print the result of a query.",
      "TARGET is only read. By default it is ./waybill.duckdb, if that exists."
    })
public final class QueryCommand implements Subcommand {
  @Parameters(paramLabel = "SQL", hidden = true)
  List<String> words = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  @Mixin(name = "Lakes")
  final LakeReadingFlags lake = new LakeReadingFlags();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Output extends ConsoleOptions {
    @Option(
        names = "--format",
        paramLabel = "NAME",
        converter = Converters.ToResultFormat.class,
        completionCandidates = Converters.ToResultFormat.class,
        description = "table (the default), csv, jsonl, parquet, arrow, feather or xlsx.")
    ResultFormat format = ResultFormat.TABLE;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    for (String word : words) {
      if (word.startsWith("-") && !word.contains("\n")) {
        throw new UnmatchedArgumentException(requireNonNull(spec).commandLine(), List.of(word));
      }
    }
    if (words.isEmpty() || words.size() > 2) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "query takes the SQL as one argument; put it in quotes, as in waybill query 'SELECT 1'");
    }
    Load load = source().withQuery(words.get(words.size() - 1));
    running.applyTo(load);
    load.lakeOptions(lake.options());
    try {
      print(load, output.format, output.quiet, terminal, cancellation);
    } catch (LoadException e) {
      String message = String.valueOf(e.getMessage());
      if (words.size() == 1 && !hasDefault() && message.matches("table .* does not exist.*;.*")) {
        throw new LoadException(
            e.code(),
            "%s, and there is no ./%s; name the database before the SQL"
                .formatted(message.substring(0, message.lastIndexOf(';')), Load.DEFAULT_TARGET),
            e);
      }
      throw e;
    }
  }

  static void print(
      Load load, ResultFormat format, boolean quiet, Terminal terminal, Cancellation cancellation) {
    OutputFormat written = format.written();
    if (written != null) {
      send(load.outputOptions(OutputOptions.of(written)), quiet, terminal, cancellation);
      return;
    }
    ResultPrinter printer = format.printer(terminal);
    // A reader that has stopped reading, such as a pager, must not hold up a cancellation.
    try (Cancellation.Registration registration = cancellation.onCancel(terminal::closeOutput)) {
      TableReport report = Query.run(load.cancellation(cancellation), printer);
      printer.finish();
      if (!quiet) {
        terminal.tellNotices("", report.notices());
      }
    }
  }

  private static void send(Load load, boolean quiet, Terminal terminal, Cancellation cancellation) {
    Waybill waybill;
    try {
      waybill =
          load.to(terminal.takeOutputForRows(cancellation))
              .allowEmpty()
              .cancellation(cancellation)
              .run();
    } catch (LoadException e) {
      throw terminal.isReaderOfRowsGone() ? new Terminal.ReaderGoneException() : e;
    }
    if (!quiet) {
      waybill.tables().forEach(table -> terminal.tellNotices("", table.notices()));
    }
  }

  private Load source() {
    if (words.size() == 2) {
      return Load.from(words.get(0));
    }
    return hasDefault() ? Load.from(Load.DEFAULT_TARGET) : Load.from();
  }

  private static boolean hasDefault() {
    return Files.exists(Path.of(Load.DEFAULT_TARGET));
  }
}
