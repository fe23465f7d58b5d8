package dev.waybill.cli.command;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Nearest;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.options.LakeFlags;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.output.LakeListings;
import dev.waybill.cli.output.Terminal;
import dev.waybill.ducklake.Lake;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill lake}. */
@Command(
    name = "lake",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill lake snapshots ducklake:shop.ducklake",
      "  waybill lake register ducklake:shop.ducklake exports/ --table orders --create",
      "  waybill lake register ducklake:shop.ducklake iceberg:warehouse/sales/orders",
      "  waybill lake restore ducklake:shop.ducklake --at 12",
      "",
      "Usage: waybill lake snapshots|tables|files|restore LAKE [OPTION...]",
      "       waybill lake register LAKE FILES... --table NAME [OPTION...]",
      "       waybill lake register LAKE iceberg:LOCATION [OPTION...]"
    },
    description =
        "Look into a DuckLake, register files or Iceberg tables in it, or restore a snapshot.")
public final class LakeCommand implements Subcommand {
  private static final List<String> ACTIONS =
      List.of("snapshots", "tables", "files", "register", "restore");

  @Parameters(paramLabel = "ACTION", hidden = true)
  List<String> words = new ArrayList<>();

  @Mixin(name = "Tables")
  final Tables tables = new Tables();

  @Mixin(name = "The lake")
  final LakeFlags flags = new LakeFlags();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Tables {
    @Option(
        names = "--table",
        paramLabel = "[SCHEMA.]NAME",
        description =
            "The table to register in. Otherwise repeatable, with * for any text. Default: every table.")
    List<String> names = new ArrayList<>();

    @Option(
        names = "--from-table",
        paramLabel = "PATTERN",
        description =
            "The Iceberg tables to register; repeatable, with * for any text. Default: all.")
    List<String> patterns = new ArrayList<>();

    @Option(names = "--create", description = "Make a missing table from the files to register.")
    boolean create;
  }

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print the result, or the failure, as JSON.")
    boolean json;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    String action = words.isEmpty() ? "" : words.get(0);
    boolean registers = action.equals("register");
    boolean commits = registers || action.equals("restore");
    require(
        ACTIONS.contains(action) && words.size() >= 2,
        "name one of snapshots, tables, files, register and restore%s, and then the lake"
            .formatted(Nearest.hint(action, ACTIONS)));
    require(registers == (words.size() > 2), "register, and only it, takes files after the lake");
    boolean adopts = words.size() > 2 && Location.of(words.get(2)).scheme().equals("iceberg");
    require(
        adopts ? words.size() == 3 : tables.patterns.isEmpty(),
        "register takes one iceberg: location, and only that takes --from-table");
    require(
        registers ? tables.names.size() == 1 || (adopts && tables.names.isEmpty()) : !tables.create,
        "register takes one --table, and only it takes --create");
    require(
        commits || (flags.author == null && flags.message == null),
        "--author and --message are for register and restore");
    require(
        flags.at == null || !(registers || action.equals("snapshots")),
        "--at is for tables, files and restore");
    require(tables.names.isEmpty() || !action.equals("snapshots"), "snapshots takes no --table");
    Lake lake =
        Lake.at(words.get(1))
            .options(flags.options())
            .resources(running.resources())
            .cancellation(cancellation);
    switch (action) {
      case "snapshots" -> terminal.print(LakeListings.snapshots(lake.snapshots(), output.json));
      case "tables" -> terminal.print(LakeListings.tables(lake.tables(tables.names), output.json));
      case "files" -> terminal.print(LakeListings.files(lake.files(tables.names), output.json));
      case "restore" -> report(lake.restore(tables.names), terminal);
      default ->
          report(
              adopts
                  ? lake.registerTables(
                      words.get(2),
                      tables.patterns,
                      tables.names.isEmpty() ? null : tables.names.get(0))
                  : lake.register(
                      words.subList(2, words.size()), tables.names.get(0), tables.create),
              terminal);
    }
  }

  private void report(Lake.Change change, Terminal terminal) {
    try {
      if (output.json || !output.quiet) {
        terminal.print(LakeListings.change(change, output.json));
      }
    } catch (LoadException e) {
      // A failing exit status would make a script try again.
      terminal.tell("waybill: the change is committed, but could not be printed");
    }
    if (!output.quiet) {
      terminal.tellNotices("", change.notices());
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new LoadException(ErrorCode.INVALID_OPTION, message + "; see waybill lake --help");
    }
  }
}
