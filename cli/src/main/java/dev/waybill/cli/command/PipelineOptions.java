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
    return new CommandLine(kind == Step.Kind.SYNC ? new SyncCommand() : new LoadCommand())
        .getCommandSpec();
  }

  @Override
  public CommandSpec resources() {
    return CommandSpec.forAnnotatedObject(new RunOptions());
  }

  @Override
  public Load parse(Step.Kind kind, List<String> arguments) {
    return (kind == Step.Kind.SYNC ? SyncCommand.parse(arguments) : LoadCommand.parse(arguments))
        .cancellation(cancellation);
  }
}
