package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Ability;
import dev.waybill.api.connector.Abilities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each system of the product has a class that runs the shared suites for each of its roles. */
class SharedSuitesTest {
  private static final Pattern CONFORMANCE_CLASS =
      Pattern.compile(
          "@SystemUnderTest\\(\"(.+?)\"\\).*?class \\w+\\s+extends (\\w+)Conformance",
          Pattern.DOTALL);

  /** It takes SQL, but a location has only one table, and most of those cases need several. */
  private static final String ONE_TABLE = "Delta Lake";

  /** A system, and the kind of conformance that its class has. */
  private record Covered(String system, String kind) {}

  @Test
  void everyTargetAndEverySourceRunsItsSuites() throws IOException {
    Stream<Covered> targets =
        MatrixTest.systems(Ability.WRITE).map(system -> new Covered(system.system(), "Target"));
    Stream<Covered> sources =
        MatrixTest.systems(Ability.READ)
            .map(system -> new Covered(system.system(), takesSql(system) ? "SqlSource" : "Source"));

    assertThat(covered()).containsAll(Stream.concat(targets, sources).toList());
  }

  private static boolean takesSql(Abilities system) {
    return system.has(Ability.TABLES)
        && !system.has(Ability.FILTER_QUERY)
        && !system.system().equals(ONE_TABLE);
  }

  /** The other modules' tests are not on the class path, so their sources are read. */
  private static List<Covered> covered() throws IOException {
    List<Covered> covered = new ArrayList<>();
    for (Path test : tests()) {
      CONFORMANCE_CLASS
          .matcher(Files.readString(test))
          .results()
          .forEach(match -> covered.add(new Covered(match.group(1), match.group(2))));
    }
    return covered;
  }

  private static List<Path> tests() throws IOException {
    List<Path> modules = new ArrayList<>(List.of(ManualPage.ROOT.resolve("library")));
    try (Stream<Path> connectors = Files.list(ManualPage.ROOT.resolve("connectors"))) {
      connectors.filter(module -> Files.exists(module.resolve("src/test"))).forEach(modules::add);
    }
    List<Path> tests = new ArrayList<>();
    for (Path module : modules) {
      try (Stream<Path> files = Files.walk(module.resolve("src/test"))) {
        files.filter(file -> file.toString().endsWith("Test.java")).forEach(tests::add);
      }
    }
    return tests;
  }
}
