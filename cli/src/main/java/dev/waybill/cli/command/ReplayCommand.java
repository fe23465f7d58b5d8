package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.Replay;
import dev.waybill.api.Cancellation;
import dev.waybill.cli.options.SafetyOptions;
import dev.waybill.cli.output.Terminal;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill replay}. */
@Command(
    name = "replay",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill replay bad.jsonl --to shop.duckdb",
      "  waybill replay bad.jsonl --to shop.duckdb --rejects still-bad.jsonl",
      "",
      "Usage: waybill replay REJECTS [OPTION...]"
    },
    description = {
      "Load the rows of a rejects file, once they are mended.",
      "Mend each line's \"raw\". The rows are loaded with the options of their own load."
    })
public final class ReplayCommand implements Subcommand {
  @Parameters(paramLabel = "REJECTS", hidden = true)
  Path rejects = Path.of("");

  @Mixin(name = "The rows")
  final Rows rows = new Rows();

  @Mixin(name = "Safety")
  final SafetyOptions safety = new SafetyOptions();

  @Mixin(name = "Output")
  final WaybillOutput output = new WaybillOutput();

  static final class Rows extends TableOptions {
    @Option(
        names = "--from-table",
        paramLabel = "NAME",
        description = "Take only this table's rows.")
    @Nullable String fromTable;

    @Option(names = "--select", paramLabel = "COLUMNS", description = "In place of their load's.")
    @Nullable String select;

    @Option(
        names = "--date-format",
        paramLabel = "FORMAT",
        description = "Where the few rows leave it in doubt.")
    @Nullable String dateFormat;

    @Option(names = "--timestamp-format", paramLabel = "FORMAT", description = "Likewise.")
    @Nullable String timestampFormat;

    @Option(names = "--decimal-comma", negatable = true, description = "Likewise.")
    @Nullable Boolean decimalComma;

    @Option(names = "--evolve", description = "Change the table's columns to take the rows.")
    boolean evolve;

    @Override
    void applyTo(Load load) {
      super.applyTo(load);
      Optional.ofNullable(select).ifPresent(load::select);
      load.fileOptions(
          options -> {
            Optional.ofNullable(dateFormat).ifPresent(options::dateFormat);
            Optional.ofNullable(timestampFormat).ifPresent(options::timestampFormat);
            Optional.ofNullable(decimalComma).ifPresent(options::decimalComma);
            return options;
          });
      if (evolve) {
        load.evolve();
      }
    }
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    Replay replay = Replay.of(rejects);
    Optional.ofNullable(rows.fromTable).ifPresent(replay::fromTable);
    output.print(
        replay.run(
            load -> {
              rows.applyTo(load.cancellation(cancellation));
              safety.applyTo(load);
            }),
        terminal);
  }
}
