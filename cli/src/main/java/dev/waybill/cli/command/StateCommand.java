package dev.waybill.cli.command;

import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.State;
import dev.waybill.TableMemory;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.cli.options.ConsoleOptions;
import dev.waybill.cli.output.Terminal;
import dev.waybill.cli.output.TextMemory;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill state}. */
@Command(
    name = "state",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill state shop.duckdb",
      "  waybill state shop.duckdb --table orders --set-cursor 2026-03-01",
      "  waybill state shop.duckdb --table orders --reset",
      "",
      "Usage: waybill state [TARGET] [OPTION...]"
    },
    description = "Show, set or reset what tables remember of earlier loads.")
public final class StateCommand implements Subcommand {
  @Parameters(paramLabel = "TARGET", arity = "0..1", hidden = true)
  String target = Load.DEFAULT_TARGET;

  @Mixin(name = "The table")
  final Choice choice = new Choice();

  @Mixin(name = "Output")
  final Output output = new Output();

  static final class Choice {
    @Option(
        names = "--table",
        paramLabel = "[SCHEMA.]NAME",
        description = "Default: show every table.")
    @Nullable String table;

    @Option(
        names = "--set-cursor",
        paramLabel = "VALUE",
        description = "Have the next load read from this value on.")
    @Nullable String cursor;

    @Option(names = "--reset", description = "Have the next load read its whole source.")
    boolean reset;

    @Option(names = "--drained", description = "Let loads go on when they find the table emptied.")
    boolean drained;

    @Option(
        names = "--cursor-name",
        paramLabel = "NAME",
        description = "The one of several cursors to set or reset.")
    @Nullable String cursorName;
  }

  static final class Output extends ConsoleOptions {
    @Option(names = "--json", description = "Print the state, or the failure, as JSON.")
    boolean json;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    List<TableMemory> tables = apply();
    if (output.json) {
      terminal.print(JsonWaybill.ofMemories(tables));
    } else if (!tables.isEmpty()) {
      terminal.print(TextMemory.of(tables));
    } else if (!output.quiet) {
      terminal.tell("no table of %s remembers anything".formatted(Location.of(target)));
    }
  }

  private List<TableMemory> apply() {
    if (Collections.frequency(List.of(choice.cursor != null, choice.reset, choice.drained), true)
        > 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--set-cursor, --reset and --drained exclude each other; give one");
    }
    State state = State.of(target);
    Optional.ofNullable(choice.table).ifPresent(state::table);
    Optional.ofNullable(choice.cursorName).ifPresent(state::cursorName);
    if (choice.cursor != null) {
      return List.of(state.setCursor(choice.cursor));
    }
    return choice.reset
        ? List.of(state.reset())
        : choice.drained ? List.of(state.drained()) : state.show();
  }
}
