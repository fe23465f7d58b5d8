package dev.waybill.cli.command;

import dev.waybill.api.Nearest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line that could not be parsed. */
final class UsageErrors {
  private UsageErrors() {}

  static String describe(ParameterException wrong) {
    CommandSpec command = wrong.getCommandLine().getCommandSpec();
    String help = "see " + command.qualifiedName() + " --help";
    if (!(wrong instanceof UnmatchedArgumentException unmatched)) {
      String cause = String.valueOf(wrong.getMessage());
      return Character.toLowerCase(cause.charAt(0)) + cause.substring(1) + "; " + help;
    }
    // Not shortened, so that a password in it is still found and hidden.
    String word = unmatched.getUnmatched().get(0);
    boolean beforeCommand = command.parent() == null;
    if (word.startsWith("-")) {
      String option = word.split("=", 2)[0];
      List<String> known = new ArrayList<>(command.optionsMap().keySet());
      known.addAll(command.negatedOptionsMap().keySet());
      return "unknown option %s%s; %s%s"
          .formatted(
              option,
              Nearest.hint(option, known),
              beforeCommand ? "put options after the command, or " : "",
              help);
    }
    if (!beforeCommand) {
      return "unexpected argument %s; %s".formatted(word, help);
    }
    return word.matches("(?s).*[./:].*")
        ? "unknown command %s; to load it, start with waybill load".formatted(word)
        : "unknown command %s%s; %s"
            .formatted(word, Nearest.hint(word, command.subcommands().keySet()), help);
  }
}
