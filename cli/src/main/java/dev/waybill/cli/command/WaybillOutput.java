package dev.waybill.cli.command;

import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.output.ProgressBar;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.TextWaybill;
import java.util.List;
import picocli.CommandLine.Option;

/** The options for printing a waybill, and the printing. */
final class WaybillOutput extends ConsoleOptions {
  @Option(names = "--json", description = "Print the waybill, or the failure, as JSON.")
  boolean json;

  /** Runs a load, and prints its waybill. */
  void run(Load load, Terminal terminal) {
    Waybill waybill;
    try (ProgressBar bar = new ProgressBar(terminal)) {
      if (terminal.isInteractive() && !quiet) {
        load.onProgress(bar);
      }
      waybill = load.run();
    }
    print(waybill, terminal);
  }

  void print(Waybill waybill, Terminal terminal) {
    boolean committed = waybill.status() != Waybill.Status.DRY_RUN;
    try {
      if (json) {
        terminal.print(JsonWaybill.of(waybill));
      } else if (!quiet || !committed) {
        terminal.print(TextWaybill.of(waybill));
      }
    } catch (LoadException e) {
      if (!committed) {
        throw e;
      }
      // A failing exit status would make a script load the same rows again.
      terminal.tell("waybill: the load is committed, but its waybill could not be printed");
    }
    for (TableReport table : quiet ? List.<TableReport>of() : waybill.tables()) {
      terminal.tellNotices(waybill.tables().size() > 1 ? table.name() + ": " : "", table.notices());
    }
  }
}
