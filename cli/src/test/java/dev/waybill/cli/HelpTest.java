package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.command.LoadCommand;
import dev.waybill.cli.command.Parsers;
import dev.waybill.cli.testkit.Outcome;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.OptionSpec;

class HelpTest {
  static String help(String subject) {
    return Outcome.of("help", subject).succeeded().out().replace("\r", "");
  }

  private static Stream<String> topics() {
    return Stream.of(HelpTopic.values()).map(HelpTopic::word);
  }

  static Stream<String> pages() {
    return Stream.concat(WaybillCommand.names().stream(), topics());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void pageStartsWithExamplesAndFitsAScreen(String subject) {
    assertThat(help(subject)).startsWith("Examples:\n  ");
    assertThat(help(subject).lines())
        .hasSizeLessThanOrEqualTo(HelpPages.LINES)
        .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(HelpPages.COLUMNS));
  }

  @Test
  void everyOptionOfLoadIsInATopic() {
    String all = String.join("", topics().map(HelpTest::help).toList());
    for (OptionSpec option : Parsers.of(new LoadCommand()).getCommandSpec().options()) {
      assertThat(all.replace("[no-]", ""))
          .containsPattern("(?m)^  (-h,|   ) " + option.longestName() + "[= \n]");
    }
  }

  @Test
  void examplesOfTopicsAreValidCommands() {
    Pattern word = Pattern.compile("'[^']*'|[^\\s']+");
    for (HelpTopic topic : HelpTopic.values()) {
      for (String line : topic.examples.replace("\\\n", "").split("\n", 0)) {
        List<String> arguments =
            word.matcher(line.substring(line.indexOf("waybill load") + "waybill load".length()))
                .results()
                .map(match -> match.group().replace("'", ""))
                .toList();
        assertThat(
                Parsers.of(new LoadCommand())
                    .parseArgs(arguments.toArray(String[]::new))
                    .matchedPositionals())
            .as(line)
            .hasSize(1);
      }
    }
  }

  @Test
  void helpMayBeAskedForInEitherOrder() {
    assertThat(Outcome.of("load", "--help", "text")).isEqualTo(Outcome.of("help", "text"));
    assertThat(Outcome.of("--help", "query")).isEqualTo(Outcome.of("query", "--help"));
    assertThat(Outcome.of("load", "a.csv", "-h")).isEqualTo(Outcome.of("help", "load"));
    assertThat(Outcome.of("help")).isEqualTo(Outcome.of("--help"));
  }

  @Test
  void startUpPreparesOnlyWhatIsAskedFor() {
    assertThat(WaybillCommand.parser(List.of("load", "a.csv")).getSubcommands())
        .containsOnlyKeys("load");
    assertThat(WarmUp.mayNeedThem(List.of("load", "a.csv"))).isTrue();
    assertThat(WarmUp.mayNeedThem(List.of("load", "--help"))).isFalse();
    assertThat(WarmUp.mayNeedThem(List.of("help", "text"))).isFalse();
  }

  @Test
  void startUpLeavesDuckDbOutWhereTextGoesStraightToAServer() {
    assertThat(WarmUp.mayNeedDuckDb(List.of("load", "a.csv", "--to", "postgresql://db/shop")))
        .isFalse();
    assertThat(WarmUp.mayNeedDuckDb(List.of("load", "--to=sqlite:a.db", "a.csv"))).isFalse();
    assertThat(WarmUp.mayNeedDuckDb(List.of("load", "a.parquet", "--to", "mysql://db/shop")))
        .isTrue();
    assertThat(WarmUp.mayNeedDuckDb(List.of("load", "postgresql://db/shop", "--to", "out/")))
        .isTrue();
    assertThat(WarmUp.mayNeedDuckDb(List.of("load", "a.csv"))).isTrue();
  }
}
