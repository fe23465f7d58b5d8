package dev.waybill.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.waybill.api.ErrorCode;
import dev.waybill.cli.HelpTopic;
import dev.waybill.cli.WaybillCommand;
import dev.waybill.cli.testkit.CommandProcess;
import dev.waybill.cli.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the manual to the product: its links, commands, messages and modules. */
class ManualTest {
  private static final String STRING = "\"(?:[^\"\\\\\n]++|\\\\.)*+\"";

  @ParameterizedTest
  @MethodSource("dev.waybill.dist.ManualPage#all")
  void linksAndAnchorsResolve(ManualPage page) {
    List<String> broken = new ArrayList<>();
    for (String link : matches("]\\((?!https?:)([^)]+)\\)", page.prose())) {
      String[] parts = link.split("#", 2);
      Path file = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
      if (!Files.exists(file) || (parts.length > 1 && !anchors(file).contains(parts[1]))) {
        broken.add(link);
      }
    }
    assertThat(broken).as(page.name()).isEmpty();
  }

  @Test
  void theManualHoldsTheRealHelp() throws IOException {
    Path file = Path.of("../docs/cli.md");
    String manual = Files.readString(file);
    String expected = manual;
    Map<String, String> pages = new LinkedHashMap<>();
    for (String command : WaybillCommand.parser(List.of()).getSubcommands().keySet()) {
      pages.put("## waybill " + command, command);
    }
    for (HelpTopic topic : HelpTopic.values()) {
      pages.put("### waybill help " + topic.word(), topic.word());
    }
    for (Map.Entry<String, String> page : pages.entrySet()) {
      String help = Outcome.of("help", page.getValue()).succeeded().out().replace("\r", "");
      assertThat(help).startsWith("Examples:");
      String heading = "\n" + page.getKey() + "\n\n```text\n";
      assertThat(manual).contains(heading);
      int start = expected.indexOf(heading) + heading.length();
      expected =
          expected.substring(0, start) + help + expected.substring(expected.indexOf("```", start));
    }
    if (Boolean.getBoolean("manual.update")) {
      Files.writeString(file, expected);
    }
    assertThat(file).as("-Dmanual.update rewrites it").content(UTF_8).isEqualTo(expected);
  }

  @Test
  void readmeLinksToEveryPage() throws IOException {
    assertThat(matches("]\\(([^)#]+)", ManualPage.of("README.md").prose() + "](README.md)"))
        .containsAll(ManualPage.all().stream().map(ManualPage::name).toList());
  }

  /** Only the README's and the recipes' commands are run, but none may name a lost option. */
  @ParameterizedTest
  @MethodSource("dev.waybill.dist.ManualPage#all")
  void commandsParse(ManualPage page, @TempDir Path folder) throws IOException {
    for (ManualPage.Block block : page.blocks()) {
      for (String command : block.language().equals("sh") ? block.commands() : List.<String>of()) {
        if (command.startsWith("waybill ")) {
          String beforePipe = command.replaceFirst(" \\|( .*)?$", "");
          String[] words =
              CommandProcess.words(beforePipe.substring(command.indexOf(' ')), folder)
                  .toArray(String[]::new);
          assertThatCode(() -> WaybillCommand.parser(List.of()).parseArgs(words))
              .as("%s: %s", page, command)
              .doesNotThrowAnyException();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delta",
        "duckdb",
        "ducklake",
        "iceberg",
        "jdbc",
        "mongodb",
        "motherduck",
        "mysql",
        "oracle",
        "postgresql",
        "rest",
        "sqlite",
        "sqlserver"
      })
  void connectorsPagesHaveOneShape(String name) {
    assertThat(String.join("; ", ManualPage.of("docs/" + name + ".md").headings("##")))
        .matches(
            "Connecting; Reading; (Writing; )?Types; What a crash leaves; (Limits; )?What is tested");
  }

  @Test
  void architectureNamesEveryModule() throws IOException {
    List<String> modules =
        matches("<module>(.+)</module>", Files.readString(ManualPage.ROOT.resolve("pom.xml")));
    assertThat(
            matches("(?m)^\\| `([a-z0-9/-]+)` \\|", ManualPage.of("docs/architecture.md").prose()))
        .containsExactlyInAnyOrderElementsOf(modules);
  }

  @Test
  void troubleshootingHasAMessageForEveryErrorCode() {
    String page = ManualPage.of("docs/troubleshooting.md").prose();
    for (ErrorCode code : ErrorCode.values()) {
      String section = "(?ms)^## Status %s:(.*?)(?=^## )".formatted(code.category().exitStatus());
      assertThat(matches(section, page))
          .singleElement()
          .asString()
          .contains("` | `" + code + "` |");
    }
  }

  /** The fixed parts of a message must stand, in their order, in the strings of one class. */
  @Test
  void troubleshootingQuotesRealMessages() throws IOException {
    List<String> classes = stringsOfEachClass();
    List<String> messages =
        matches("(?m)^\\| `([^`]+)` \\|", ManualPage.of("docs/troubleshooting.md").prose());
    assertThat(messages).hasSizeGreaterThan(ErrorCode.values().length);
    assertThat(messages)
        .filteredOn(
            message -> {
              Pattern parts =
                  Pattern.compile(
                      Stream.of(message.split("…", -1))
                          .map(String::strip)
                          .filter(part -> !part.isEmpty())
                          .map(Pattern::quote)
                          .collect(Collectors.joining(".*?")));
              return classes.stream().noneMatch(parts.asPredicate());
            })
        .as("messages that the product no longer has")
        .isEmpty();
  }

  private static List<String> stringsOfEachClass() throws IOException {
    List<String> classes = new ArrayList<>();
    for (String top :
        List.of(
            "api", "sql", "files", "engine", "kits", "connectors", "storage", "cli", "compat")) {
      try (Stream<Path> files = Files.walk(ManualPage.ROOT.resolve(top))) {
        for (Path file : files.filter(ManualTest::isProductSource).toList()) {
          String code = Files.readString(file).replaceAll("\"\\s+\\+ \"", "");
          classes.add(String.join("", matches("(" + STRING + ")", code)));
        }
      }
    }
    return classes;
  }

  private static boolean isProductSource(Path file) {
    String name = ManualPage.ROOT.relativize(file).toString();
    return name.endsWith(".java") && name.contains("/src/main/") && !name.contains("testkit");
  }

  /** The anchors that GitHub gives a page's headings. */
  private static List<String> anchors(Path file) {
    return ManualPage.of(file.toString()).headings("#+").stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map((MatchResult match) -> match.group(1))
        .toList();
  }
}
