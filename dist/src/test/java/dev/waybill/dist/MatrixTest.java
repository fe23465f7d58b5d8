package dev.waybill.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Ability;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tables of docs/matrix.md are what the connectors declare. */
class MatrixTest {
  private static final List<Location> SYSTEMS =
      Stream.of(
              "shop.duckdb",
              "md:shop",
              "postgresql://host/shop",
              "mysql://host/shop",
              "sqlite:shop.db",
              "sqlserver://host/shop",
              "oracle://host/shop",
              "jdbc:h2:shop",
              "ducklake:shop.ducklake",
              "iceberg:https://host/catalog",
              "exports/",
              "orders.parquet",
              "delta:orders",
              "mongodb://host/shop",
              "rest:https://host/orders")
          .map(Location::of)
          .toList();

  private record Feature(String title, Ability ability) {}

  private static final List<Feature> OF_TARGETS =
      List.of(
          new Feature("`--mode merge`", Ability.MERGE),
          new Feature("`--replace-where`", Ability.REPLACE_SOME),
          new Feature("`--evolve`", Ability.EVOLVE),
          new Feature("`--resume`", Ability.RESUME),
          new Feature("History", Ability.HISTORY),
          new Feature("`migrate`", Ability.MIGRATE),
          new Feature("Views", Ability.VIEWS),
          new Feature("SQL steps", Ability.SQL_STEPS),
          new Feature("`--publish`", Ability.PUBLISH),
          new Feature("`--spark`", Ability.CLUSTER_WRITE));

  private static final List<Feature> OF_SOURCES =
      List.of(
          new Feature("`--from-table`", Ability.TABLES),
          new Feature("`--new-files`", Ability.FILES),
          new Feature("`--log`", Ability.LOG),
          new Feature("`migrate`", Ability.SCHEMA),
          new Feature("`--at`", Ability.TIME_TRAVEL),
          new Feature("`--resume`", Ability.REREAD),
          new Feature("`--spark`", Ability.CLUSTER_READ));

  /** What every target has, unless its system forbids it. */
  private static final List<Feature> EXPECTED = OF_TARGETS.subList(0, 5);

  /** The systems that have an ability. */
  static Stream<Abilities> systems(Ability ability) {
    return SYSTEMS.stream()
        .map(location -> Connector.find(location).abilities(location))
        .filter(system -> system.has(ability));
  }

  @Test
  void everyConnectorIsListed() {
    assertThat(SYSTEMS.stream().map(location -> Connector.find(location).getClass().getName()))
        .containsAll(
            ServiceLoader.load(Connector.class).stream()
                .map(provider -> provider.type().getName())
                .filter(name -> !name.contains("testkit"))
                .toList());
  }

  @Test
  void onlyFilesLackAnything() {
    assertThat(
            systems(Ability.WRITE)
                .filter(system -> !EXPECTED.stream().map(Feature::ability).allMatch(system::has)))
        .extracting(Abilities::system)
        .containsExactly("Folder", "One file");
  }

  @Test
  void thePageFollowsTheAbilities() throws IOException {
    Path file = ManualPage.ROOT.resolve("docs/matrix.md");
    String expected = Files.readString(file);
    expected = withTable(expected, "| Target |", table("Target", Ability.WRITE, OF_TARGETS));
    expected = withTable(expected, "| Missing |", holes());
    expected = withTable(expected, "| Source |", table("Source", Ability.READ, OF_SOURCES));
    if (Boolean.getBoolean("manual.update")) {
      Files.writeString(file, expected);
    }
    assertThat(file).as("-Dmanual.update rewrites it").content(UTF_8).isEqualTo(expected);
  }

  private static String withTable(String page, String head, String table) {
    int start = page.indexOf(head);
    int end = page.indexOf("\n\n", start);
    return page.substring(0, start) + table + (end < 0 ? "\n" : page.substring(end));
  }

  private static String table(String title, Ability role, List<Feature> features) {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(row(title, features.stream().map(Feature::title)));
    lines.add("|---|" + "---|".repeat(features.size()));
    systems(role)
        .forEach(
            system ->
                lines.add(
                    row(
                        system.system(),
                        features.stream()
                            .map(feature -> system.has(feature.ability()) ? "yes" : "no"))));
    return lines.toString();
  }

  private static String holes() {
    StringJoiner lines =
        new StringJoiner("\n").add("| Missing | In | Which |").add("|---|---|---|");
    systems(Ability.WRITE)
        .forEach(
            system ->
                EXPECTED.stream()
                    .filter(feature -> !system.has(feature.ability()))
                    .forEach(
                        feature -> {
                          assertThat(system.obstacles())
                              .as(system.system())
                              .containsKey(feature.ability());
                          lines.add(
                              row(
                                  feature.title(),
                                  Stream.of(
                                      system.system(), system.obstacles().get(feature.ability()))));
                        }));
    return lines.toString();
  }

  private static String row(String first, Stream<String> others) {
    return others.collect(joining(" | ", "| " + first + " | ", " |"));
  }
}
