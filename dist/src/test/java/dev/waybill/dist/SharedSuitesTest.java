package dev.waybill.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Ability;
import dev.waybill.api.connector.Abilities;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each system of the product has a class that runs the shared suites for each of its roles. */
class SharedSuitesTest {
  private static final Pattern CONFORMANCE_CLASS =
      Pattern.compile(
          "@SystemUnderTest\\(\"(.+?)\"\\)(.*?)class \\w+\\s+extends (\\w+)Conformance",
          Pattern.DOTALL);

  /** It takes SQL, but a location has only one table, and most of those cases need several. */
  private static final String ONE_TABLE = "Delta Lake";

  /** A system, the kind of conformance that a class has for it, and a route that this takes. */
  private record Covered(String system, String kind, Route route) {}

  @Test
  void everyTargetAndEverySourceRunsItsSuitesByBothRoutes() throws IOException {
    Stream<Covered> targets =
        MatrixTest.systems(Ability.WRITE)
            .flatMap(system -> byBothRoutes(system.system(), "Target"));
    Stream<Covered> sources =
        MatrixTest.systems(Ability.READ)
            .flatMap(
                system -> byBothRoutes(system.system(), takesSql(system) ? "SqlSource" : "Source"));

    assertThat(covered()).containsAll(Stream.concat(targets, sources).toList());
  }

  private static Stream<Covered> byBothRoutes(String system, String kind) {
    return Stream.of(Route.BATCHES, Route.SQL).map(route -> new Covered(system, kind, route));
  }

  private static Stream<Covered> coveredBy(MatchResult declaration) {
    String annotations = declaration.group(2);
    return byBothRoutes(declaration.group(1), declaration.group(3))
        .filter(
            covered ->
                !annotations.contains("@OneRoute")
                    || annotations.contains("Route." + covered.route()));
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
          .flatMap(SharedSuitesTest::coveredBy)
          .forEach(covered::add);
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
