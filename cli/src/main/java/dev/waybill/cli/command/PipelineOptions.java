package dev.waybill.cli.command;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.cli.options.RunOptions;
import dev.waybill.cli.pipeline.PipelineFile;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Parses a pipeline's loads with the parser of {@code waybill load}, so the two agree. */
public final class PipelineOptions implements PipelineFile.LoadOptions {
  private final Cancellation cancellation;

  public PipelineOptions(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  @Override
  public CommandSpec all() {
    return new CommandLine(new LoadCommand()).getCommandSpec();
  }

  @Override
  public CommandSpec resources() {
    return CommandSpec.forAnnotatedObject(new RunOptions());
  }

  @Override
  public Load parse(List<String> arguments) {
    return LoadCommand.parse(arguments).cancellation(cancellation);
  }
}
