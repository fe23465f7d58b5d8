package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Waybill;
import dev.waybill.cli.options.Converters;
import dev.waybill.cli.options.DatabaseOptions;
import dev.waybill.cli.options.RejectOptions;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.options.SafetyOptions;
import dev.waybill.cli.options.SourceOptions;
import dev.waybill.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill migrate}. */
@Command(
    name = "migrate",
    synopsisHeading = "",
    customSynopsis = {
      "Examples:",
      "  waybill migrate mysql://ann@old/shop --to postgresql://ann@new/shop --dry-run",
      "  waybill migrate sqlite:app.db --to postgresql://ann@new/app",
      "  waybill migrate postgresql://ann@old/shop --to postgresql://ann@new/shop --log",
      "",
      "Usage: waybill migrate SOURCE --to TARGET [OPTION...]"
    },
    description = {
      "Move a database, with its keys, indexes, defaults, sequences and views.",
      "What the target cannot hold is listed, with its definition and the reason."
    })
public final class MigrateCommand implements Subcommand {

  @Parameters(paramLabel = "SOURCE", hidden = true)
  List<String> sources = new ArrayList<>();

  @Mixin(name = "The new database")
  final NewDatabase target = new NewDatabase();

  @Mixin(name = "While the application runs, from PostgreSQL, MySQL and MariaDB")
  final Log log = new Log();

  @Mixin(name = "Databases")
  final DatabaseOptions databases = new DatabaseOptions();

  @Mixin(name = "Safety")
  final Safety safety = new Safety();

  @Mixin(name = "Running")
  final RunOptions running = new RunOptions();

  @Mixin(name = "Output")
  final WaybillOutput output = new WaybillOutput();

  static final class NewDatabase {
    @Option(
        names = "--to",
        paramLabel = "TARGET",
        description = "PostgreSQL, MySQL, SQLite or DuckDB.")
    String location = Load.DEFAULT_TARGET;

    @Option(names = "--keep-names", description = "Keep names that will need quotes.")
    boolean keepNames;

    @Option(
        names = "--type",
        paramLabel = "COLUMN=TYPE",
        description = "Give the columns of a name a type. Repeatable.")
    List<String> types = new ArrayList<>();

    @Option(names = "--resume", description = "Keep finished tables if the migration fails.")
    boolean resume;
  }

  static final class Log extends LogFlags {
    @Option(
        names = "--cut-over",
        description = "Take the last changes, set the sequences, and end.")
    boolean cutOver;
  }

  static final class Safety extends RejectOptions {
    @Option(
        names = "--verify",
        paramLabel = "rows|values",
        converter = Converters.ToVerify.class,
        completionCandidates = Converters.ToVerify.class,
        description = "Default: values between systems, and rows within one.")
    SafetyOptions.@Nullable Verify verify;
  }

  /** Builds a migration from arguments that a program, not a user, has put together. */
  public static Load parse(List<String> arguments) {
    return Parsers.filled(new MigrateCommand(), arguments).load();
  }

  private Load load() {
    Load load = Load.from(sources.toArray(String[]::new)).to(target.location).migrate();
    log.applyTo(load, log.cutOver);
    SourceOptions.applyTypes(target.types, load);
    databases.applyTo(load);
    safety.applyTo(load);
    running.applyTo(load);
    if (log.cutOver) {
      load.cutOver();
    }
    if (target.keepNames) {
      load.keepNames();
    }
    if (target.resume) {
      load.resume();
    }
    if (safety.verify == SafetyOptions.Verify.VALUES) {
      load.verifyValues();
    } else if (safety.verify == SafetyOptions.Verify.ROWS) {
      load.verifyRows();
    }
    return load;
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    Load load = load().cancellation(cancellation);
    if (log.drop) {
      output.printDropped(load.dropLog(), terminal);
    } else if (log.on && !log.cutOver && !safety.isDryRun()) {
      follow(load, terminal);
    } else {
      output.run(load, terminal);
    }
  }

  private void follow(Load load, Terminal terminal) {
    Consumer<Waybill> lines = output.lines(terminal);
    load.follow(
        waybill -> {
          if (waybill.schema() == null) {
            lines.accept(waybill);
            return;
          }
          output.print(waybill, terminal);
          output.hint(
              "following the log; once nothing writes to the source, run the same command with --cut-over",
              terminal);
        },
        output.failures(terminal));
  }
}
