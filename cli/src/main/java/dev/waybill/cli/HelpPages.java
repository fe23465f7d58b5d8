package dev.waybill.cli;

import static java.util.stream.Collectors.joining;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_PARAMETER_LIST;

import dev.waybill.cli.command.LoadCommand;
import dev.waybill.cli.command.Parsers;
import dev.waybill.cli.command.WaybillOutput;
import dev.waybill.cli.options.ConsoleOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lays out the help, a screen at a time. */
final class HelpPages {
  static final int LINES = 40;
  static final int COLUMNS = 80;

  private static final List<String> COMMON_LOAD_OPTIONS =
      List.of(
          "--to", "--table", "--mode", "--key", "--from-table", "--type", "--rejects", "--dry-run");

  private HelpPages() {}

  /** What {@code --help} prints for a command, or for {@code waybill} itself. */
  static String of(CommandLine command) {
    if (command.getParent() == null) {
      return command.getUsageMessage(Help.Ansi.OFF);
    }
    command.getHelpSectionMap().remove(SECTION_KEY_PARAMETER_LIST);
    command.getHelpSectionMap().remove(SECTION_KEY_OPTION_LIST);
    String head = command.getUsageMessage(Help.Ansi.OFF);
    CommandSpec spec = command.getCommandSpec();
    if (spec.userObject() instanceof LoadCommand) {
      List<OptionSpec> common = COMMON_LOAD_OPTIONS.stream().map(spec::findOption).toList();
      return head + options("Common options", common, spec) + topics();
    }
    // Groups that have a topic are only named, from the last, until the page fits.
    List<Map.Entry<String, CommandSpec>> groups = List.copyOf(spec.mixins().entrySet());
    for (int explained = groups.size(); ; explained--) {
      StringBuilder page = new StringBuilder(head);
      StringBuilder references = new StringBuilder();
      for (int i = 0; i < groups.size(); i++) {
        CommandSpec group = groups.get(i).getValue();
        Optional<HelpTopic> topic = HelpTopic.of(group.userObject());
        boolean isOwnOutput =
            group.userObject() instanceof ConsoleOptions
                && !(group.userObject() instanceof WaybillOutput);
        if (i < explained || topic.isEmpty() || isOwnOutput) {
          page.append(options(groups.get(i).getKey(), group.options(), spec));
        } else {
          references.append(reference(topic.get(), group));
        }
      }
      if (!references.isEmpty()) {
        page.append("\nAs for waybill load; see waybill help TOPIC:\n").append(references);
      }
      if (explained == 0 || page.toString().lines().count() <= LINES) {
        return page.toString();
      }
    }
  }

  /** What {@code waybill help TOPIC} prints. */
  static String of(HelpTopic topic) {
    CommandSpec load = Parsers.of(new LoadCommand()).getCommandSpec();
    StringBuilder page = new StringBuilder("Examples:\n" + topic.examples.indent(2));
    if (!topic.notes.isEmpty()) {
      page.append('\n').append(topic.notes);
    }
    load.mixins()
        .forEach(
            (heading, group) -> {
              if (HelpTopic.of(group.userObject()).equals(Optional.of(topic))) {
                page.append(options(heading, group.options(), load));
              }
            });
    return page.toString();
  }

  private static String topics() {
    return Stream.of(HelpTopic.values())
        .map(topic -> "  %-12s%s\n".formatted(topic.word(), topic.summary))
        .collect(joining("", "\nThe other options are in waybill help TOPIC:\n", ""));
  }

  private static String options(String heading, List<OptionSpec> options, CommandSpec command) {
    Help help = new Help(command, Help.defaultColorScheme(Help.Ansi.OFF));
    Help.Layout layout = help.createDefaultLayout(options, List.of(), help.colorScheme());
    return "\n%s:\n%s"
        .formatted(
            heading,
            help.optionListExcludingGroups(options, layout, null, help.parameterLabelRenderer()));
  }

  private static String reference(HelpTopic topic, CommandSpec group) {
    StringBuilder lines = new StringBuilder();
    String line = "  %-11s".formatted(topic.word());
    for (OptionSpec option : group.options()) {
      if (line.length() + option.longestName().length() >= COLUMNS) {
        lines.append(line).append('\n');
        line = " ".repeat(13);
      }
      line += " " + option.longestName();
    }
    return lines + line + "\n";
  }
}
