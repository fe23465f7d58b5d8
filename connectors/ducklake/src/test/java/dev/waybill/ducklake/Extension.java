package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ducklake.catalog.CatalogDialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The official extension, in the {@code duckdb} command that WAYBILL_DUCKDB names. */
record Extension(TestLake lake) {
  static final String VARIABLE = "WAYBILL_DUCKDB";

  /** Runs statements in the lake, and returns their rows with a bar between the values. */
  List<String> run(String sql) {
    try {
      Path errors = lake.data().resolveSibling("errors.txt");
      Path script =
          Files.writeString(
              lake.data().resolveSibling("script.sql"),
              "SET TimeZone = 'UTC'; ATTACH %s AS lake; USE lake;\n%s;\n"
                  .formatted(literal(lake.attachString()), sql));
      Process duckDb =
          new ProcessBuilder(System.getenv(VARIABLE), "-batch", "-bail", "-list", "-noheader")
              .redirectInput(script.toFile())
              .redirectError(errors.toFile())
              .start();
      String rows = new String(duckDb.getInputStream().readAllBytes(), UTF_8);
      assertThat(duckDb.waitFor()).as("%s: %s", sql, Files.readString(errors)).isZero();
      return rows.lines().toList();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The catalogs that it is tried on, which WAYBILL_DUCKDB_CATALOGS may narrow. */
  static List<CatalogDialect> catalogs() {
    return Stream.of(
            System.getenv()
                .getOrDefault(VARIABLE + "_CATALOGS", "DUCKDB,SQLITE,POSTGRESQL")
                .split(",", -1))
        .map(CatalogDialect::valueOf)
        .toList();
  }
}
