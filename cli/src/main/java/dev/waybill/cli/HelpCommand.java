package dev.waybill.cli;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Nearest;
import dev.waybill.cli.command.Subcommand;
import dev.waybill.cli.output.Terminal;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill help}. */
@Command(name = "help", description = "Explain a command, or a topic of waybill load.")
final class HelpCommand implements Subcommand {
  @Parameters(paramLabel = "TOPIC", arity = "0..1", completionCandidates = Subjects.class)
  @Nullable String subject;

  @Option(
      names = {"-h", "--help"},
      hidden = true)
  boolean help;

  static final class Subjects implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return subjects().iterator();
    }
  }

  private static List<String> subjects() {
    return Stream.concat(
            WaybillCommand.names().stream(), Stream.of(HelpTopic.values()).map(HelpTopic::word))
        .toList();
  }

  @Override
  public void run(Terminal terminal, Cancellation cancellation) {
    if (subject == null) {
      Main.execute(List.of(), terminal, cancellation);
    } else {
      explain(subject, terminal, cancellation);
    }
  }

  static void explain(String subject, Terminal terminal, Cancellation cancellation) {
    if (WaybillCommand.names().contains(subject)) {
      Main.execute(List.of(subject, "--help"), terminal, cancellation);
      return;
    }
    HelpTopic topic =
        HelpTopic.named(subject)
            .orElseThrow(
                () ->
                    new LoadException(
                        ErrorCode.INVALID_OPTION,
                        "there is no help on %s%s; waybill load --help lists the topics"
                            .formatted(subject, Nearest.hint(subject, subjects()))));
    terminal.print(HelpPages.of(topic));
  }
}
