package dev.waybill.ducklake;

import dev.waybill.ducklake.catalog.CatalogDialect;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every snapshot of a random history reads as the model has it, in every reader. */
class HistoriesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"SQLITE, 6, 16", "DUCKDB, 7, 7", "POSTGRESQL, 8, 7"})
  void waybillsOwnKeepTheRulesOfTheExtension(CatalogDialect catalog, long seed, int steps) {
    new RandomHistory(new TestLake(catalog, folder), null, seed).run(steps);
  }

  static Stream<Arguments> mixed() {
    int first = Integer.getInteger("lake.seed", 0);
    return IntStream.range(first, first + Integer.getInteger("lake.histories", 4))
        .mapToObj(
            seed ->
                Arguments.of(Extension.catalogs().get(seed % Extension.catalogs().size()), seed));
  }

  @ParameterizedTest
  @MethodSource("mixed")
  @EnabledIfEnvironmentVariable(named = Extension.VARIABLE, matches = ".+")
  void soDoThoseMixedWithTheExtensions(CatalogDialect catalog, int seed) {
    TestLake lake = new TestLake(catalog, folder);
    new RandomHistory(lake, new Extension(lake), seed).run(23);
  }
}
