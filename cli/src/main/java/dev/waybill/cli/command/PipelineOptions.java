package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.pipeline.PipelineFile;
import dev.waybill.cli.pipeline.Step;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Parses a pipeline's loads with the commands' own parsers, so the two agree. */
public final class PipelineOptions implements PipelineFile.LoadOptions {
  private final Cancellation cancellation;

  public PipelineOptions(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  @Override
  public CommandSpec all(Step.Kind kind) {
    Subcommand command =
        switch (kind) {
          case SYNC -> new SyncCommand();
          case MIGRATE -> new MigrateCommand();
          case LOAD, SQL, CHECK -> new LoadCommand();
        };
    return new CommandLine(command).getCommandSpec();
  }

  @Override
  public CommandSpec resources() {
    return CommandSpec.forAnnotatedObject(new RunOptions());
  }

  @Override
  public Load parse(Step.Kind kind, List<String> arguments) {
    Load load =
        switch (kind) {
          case SYNC -> SyncCommand.parse(arguments);
          case MIGRATE -> MigrateCommand.parse(arguments);
          case LOAD, SQL, CHECK -> LoadCommand.parse(arguments);
        };
    return load.cancellation(cancellation);
  }
}
