package dev.waybill.ducklake;

import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lakes that the official extension wrote. */
class FixturesTest {
  private static final Path FIXTURES = Path.of("src/test/resources/lakes");

  @TempDir Path folder;

  private Path unpack(String file) throws IOException {
    Path catalog = folder.resolve("theirs.ducklake");
    try (InputStream bytes = new GZIPInputStream(Files.newInputStream(FIXTURES.resolve(file)))) {
      Files.copy(bytes, catalog);
    }
    return catalog;
  }

  /** A copy whose paths do not depend on the working folder. */
  private String open(String name) throws IOException {
    Path catalog = unpack(name + "/lake.ducklake.gz");
    try (Stream<Path> files = Files.walk(FIXTURES.resolve(name))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(FIXTURES.resolve(name).relativize(file));
        Files.createDirectories(requireNonNull(copy.getParent()));
        Files.copy(file, copy);
      }
    }
    TestLake.query(
        "jdbc:duckdb:" + catalog,
        "UPDATE ducklake_metadata SET value = %1$s || value WHERE key = 'data_path'; UPDATE ducklake_data_file SET path = %1$s || path WHERE NOT path_is_relative"
            .formatted(literal(folder + "/")));
    return "ducklake:" + catalog;
  }

  private String csv(Load load) throws IOException {
    Path copy = folder.resolve(UUID.randomUUID() + ".duckdb");
    Path csv = folder.resolve("out.csv");
    load.to(copy).table("t").run();
    TestLake.query(
        "jdbc:duckdb:" + copy, "COPY (FROM t ORDER BY id) TO " + literal(csv.toString()));
    return Files.readString(csv);
  }

  @ParameterizedTest
  @ValueSource(strings = {"types", "changes", "compacted", "partitioned"})
  void eachSnapshotReadsAsInTheExtensionAndEachTableTakesAnAppend(String name) throws IOException {
    String lake = open(name);
    try (Stream<Path> files = Files.list(folder.resolve("expected"))) {
      for (Path expected : files.toList()) {
        String[] parts = expected.getFileName().toString().split("@|\\.csv", -1);
        assertThat(
                csv(
                    Load.from(lake)
                        .fromTable(parts[0])
                        .lakeOptions(new LakeOptions(null, null, null, parts[1]))))
            .as(expected.getFileName().toString())
            .isEqualTo(Files.readString(expected));
      }
    }
    for (Lake.Table table : Lake.at(lake).tables(List.of())) {
      String twice =
          csv(Load.from(lake).withQuery("FROM %1$s UNION ALL FROM %1$s".formatted(table.name())));
      Load.from(lake)
          .fromTable(table.name().toString())
          .to(lake)
          .mode(Mode.APPEND)
          .verifyValues()
          .run();
      assertThat(csv(Load.from(lake).fromTable(table.name().toString()))).isEqualTo(twice);
    }
  }

  @Test
  void aMergeChangesInlinedRowsAndFilesThatHaveDeletes() throws IOException {
    String lake = open("changes");
    String changed =
        "SELECT * REPLACE (CASE WHEN id % 2 = 0 THEN 'even' ELSE label END AS label), CASE WHEN id % 2 = 0 THEN 1 END AS extra FROM t";
    String expected = csv(Load.from(lake).withQuery(changed));
    Load.query(changed).to(lake).table("t").mode(Mode.MERGE).key("id").evolve().run();
    assertThat(csv(Load.from(lake).fromTable("t"))).isEqualTo(expected);
    Lake.at(lake).options(new LakeOptions(null, null, null, "6")).restore(List.of());
    assertThat(csv(Load.from(lake).fromTable("t")))
        .isEqualTo(Files.readString(folder.resolve("expected/main.t@6.csv")));
  }

  private void assertSameRows(String... queries) {
    for (String query : queries) {
      assertThat(
              TestLake.query(
                  "jdbc:duckdb:" + folder.resolve("ours.ducklake"), query + " ORDER BY ALL"))
          .as(query)
          .isNotEmpty()
          .isEqualTo(
              TestLake.query(
                  "jdbc:duckdb:" + folder.resolve("theirs.ducklake"), query + " ORDER BY ALL"));
    }
  }

  @Test
  void aNewTableHasTheExtensionsCatalogRows() throws IOException {
    Load.from(open("types"))
        .to("ducklake:" + folder.resolve("ours.ducklake"))
        .lakeOptions(new LakeOptions(null, "Data Engineer", "Add every type", "1"))
        .run();
    assertSameRows(
        "SELECT table_name, column_index, column_name, data_type, is_nullable FROM duckdb_columns() WHERE NOT internal AND table_name NOT LIKE 'ducklake_inlined_data_2%'",
        "SELECT * EXCLUDE (snapshot_time) FROM ducklake_snapshot WHERE snapshot_id < 2",
        "FROM ducklake_snapshot_changes WHERE snapshot_id < 2",
        "SELECT * EXCLUDE (schema_uuid) FROM ducklake_schema",
        "SELECT * EXCLUDE (table_uuid) FROM ducklake_table",
        "FROM ducklake_column",
        "FROM ducklake_schema_versions",
        "SELECT * EXCLUDE (end_snapshot, path, file_size_bytes, footer_size) FROM ducklake_data_file WHERE data_file_id = 0",
        // Their DuckDB gave no bounds for a long text.
        "SELECT * EXCLUDE (column_size_bytes) FROM ducklake_file_column_stats WHERE data_file_id = 0 AND column_id <> 11");
  }

  @Test
  void partitionedAndRegisteredFilesHaveTheExtensionsCatalogRows() throws IOException {
    String ours = "ducklake:" + folder.resolve("ours.ducklake");
    Load.from(open("partitioned"))
        .fromTable("sales")
        .to(ours)
        .outputOptions(new OutputOptions(List.of("region", "year(day)"), null, null))
        .run();
    Load.from("ducklake:" + folder.resolve("theirs.ducklake"))
        .fromTable("readings")
        .where("false")
        .to(ours)
        .run();
    Lake.at(ours).register(List.of(folder.resolve("jan.parquet").toString()), "readings", false);
    assertSameRows(
        "FROM ducklake_partition_column",
        "SELECT regexp_replace(path, '[^/]*$', ''), record_count, partition_id, partition_key_index, partition_value FROM ducklake_data_file JOIN ducklake_file_partition_value USING (data_file_id)",
        "FROM ducklake_table_column_stats",
        "SELECT * EXCLUDE (file_size_bytes) FROM ducklake_table_stats",
        "FROM ducklake_column_mapping",
        "FROM ducklake_name_mapping",
        "SELECT * EXCLUDE (begin_snapshot, path) FROM ducklake_data_file WHERE table_id = 3",
        "FROM ducklake_file_column_stats WHERE table_id = 3");
  }

  @Test
  void anOlderLakeIsRefusedUnchanged() throws IOException {
    Path catalog = folder.resolve("old.ducklake");
    // Only this table, as the others differ by version and must not be read.
    TestLake.query(
        "jdbc:duckdb:" + catalog,
        """
        CREATE TABLE ducklake_metadata (key VARCHAR NOT NULL, value VARCHAR NOT NULL, scope VARCHAR, scope_id BIGINT);
        INSERT INTO ducklake_metadata (key, value) VALUES ('version', '0.3'), ('data_path', 'data/'), ('encrypted', 'false')""");
    byte[] before = Files.readAllBytes(catalog);
    assertThatThrownBy(Load.query("SELECT 1").table("t").to("ducklake:" + catalog)::run)
        .hasMessageContainingAll("0.3", "AUTOMATIC_MIGRATION");
    assertThat(catalog).hasBinaryContent(before);
  }
}
