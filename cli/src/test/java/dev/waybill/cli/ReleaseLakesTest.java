package dev.waybill.cli;

import static dev.waybill.testkit.ReleaseFixture.query;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.LakeReader;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.ReleaseFixture;
import dev.waybill.testkit.ReleaseResumeSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The DuckLakes that a release has made, on each kind of catalog. */
class ReleaseLakesTest {
  abstract static class LakeSuite extends ReleaseResumeSuite {
    private String jdbcUrl;

    LakeSuite(String catalog) {
      super("ducklake-" + catalog);
    }

    /**
     * @param place of the catalog, a digest of which is in the names of the kept parts' folders
     */
    String open(String catalog, String url, String place) throws IOException {
      jdbcUrl = url;
      String prefix = ".waybill-kept-" + ReleaseFixture.digest(place).substring(0, 8);
      for (Path kept : keptFolders()) {
        String table = kept.getFileName().toString().substring(prefix.length());
        Files.move(kept, kept.resolveSibling(prefix + table));
      }
      return "ducklake:" + catalog;
    }

    private List<Path> keptFolders() throws IOException {
      try (Stream<Path> paths = Files.list(fixture.path("data"))) {
        return paths.filter(path -> path.toString().contains("/.waybill-kept-")).toList();
      }
    }

    @Override
    protected long keptTables() throws IOException {
      return keptFolders().size();
    }

    @Override
    protected List<String> values(String table) {
      String rows = new LakeReader(jdbcUrl, fixture.path("data")).rows(table);
      return query("jdbc:duckdb:", "SELECT v FROM (%s) ORDER BY id".formatted(rows));
    }

    private List<String> prices(Object... options) {
      Path copy = fixture.path("copy.duckdb");
      Stream<Object> load =
          Stream.of("load", target, "--from-table", "prices", "--to", copy, "--mode", "replace");
      Outcome.of(Stream.concat(load, Stream.of(options)).toArray()).succeeded();
      return query("jdbc:duckdb:" + copy, "SELECT v FROM prices ORDER BY id");
    }

    @Test
    void aTableWithDeletedRowsIsReadAtEachSnapshotAndMergedInto() throws IOException {
      String created =
          query(jdbcUrl, "SELECT begin_snapshot FROM ducklake_table WHERE table_name = 'prices'")
              .get(0);
      assertThat(prices()).containsExactly("one", "due", "tri");

      Files.writeString(fixture.path("in/prices.csv"), "id,v,changed\n3,tre,50\n4,for,50\n");
      load("prices.csv", "prices").mode(Mode.MERGE).key("id").run();

      assertThat(values("prices")).containsExactly("one", "due", "tre", "for");
      assertThat(prices("--at", created)).containsExactly("one", "two", "tri");
    }

    @Test
    void keptFilesEnterTheirPartitions() throws IOException {
      query(
          jdbcUrl,
          "INSERT INTO ducklake_metadata VALUES ('data_inlining_row_limit', '0', NULL, NULL)");
      disguise("parts/1.csv", "one", "ONE");
      disguise("parts/3.csv", "bad", "for");

      resumed("parts", "sales")
          .mode(Mode.APPEND)
          .select("id, v")
          .rejects(fixture.path("rejects.jsonl"))
          .run();

      assertThat(values("sales")).containsExactly("one", "one", "two", "two", "tri", "for");
      assertThat(query(jdbcUrl, "SELECT partition_value FROM ducklake_file_partition_value"))
          .containsExactlyInAnyOrderElementsOf(values("sales"));
    }
  }

  /** Each has 100 rows, a merge, one row that the extension deleted, and another merge. */
  @ParameterizedTest
  @CsvSource({"overlapping, 1", "chained, 6"})
  void deleteFilesAreReadRightlyAndMendedByMaintain(
      String table, long created, @TempDir Path folder) throws IOException {
    ReleaseFixture fixture = new ReleaseFixture("ducklake-deletes", folder);
    String lake = "ducklake:" + fixture.path("lake.duckdb");
    LakeReader reader =
        new LakeReader("jdbc:duckdb:" + fixture.path("lake.duckdb"), fixture.path("data"));
    List<String> expected = List.of("100 0", "100 20", "99 20", "99 40");
    Function<LongFunction<String>, String> summaries =
        rows ->
            LongStream.range(created, created + 4)
                .mapToObj(
                    snapshot ->
                        "SELECT count(*) || ' ' || sum(v) AS summary FROM " + rows.apply(snapshot))
                .collect(joining(" UNION ALL "));
    String asWaybill =
        summaries.apply(snapshot -> "%s AT (VERSION => %s)".formatted(table, snapshot));
    assertThat(
            Outcome.of("query", lake, asWaybill, "--format", "csv")
                .succeeded()
                .out()
                .lines()
                .skip(1))
        .containsExactlyInAnyOrderElementsOf(expected);

    Outcome.of("lake", "maintain", lake, "--older-than", "36500d").succeeded();

    assertThat(
            reader.column(
                "SELECT data_file_id FROM ducklake_delete_file GROUP BY 1 HAVING count(*) > 1"))
        .isEmpty();
    assertThat(reader.column("SELECT arg_min(snapshot_id, snapshot_time) FROM ducklake_snapshot"))
        .containsExactly("0");
    assertThat(
            query(
                "jdbc:duckdb:",
                summaries.apply(snapshot -> "(" + reader.rowsAt(table, snapshot) + ")")))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Nested
  class DuckDb extends LakeSuite {
    DuckDb() {
      super("duckdb");
    }

    @Override
    protected String restore() throws IOException {
      String file = fixture.path("lake.duckdb").toString();
      return open(file, "jdbc:duckdb:" + file, file);
    }
  }

  @Nested
  class Sqlite extends LakeSuite {
    Sqlite() {
      super("sqlite");
    }

    @Override
    protected String restore() throws IOException {
      String file = fixture.path("lake.sqlite").toString();
      return open("sqlite:" + file, "jdbc:sqlite:" + file, file);
    }
  }

  @Nested
  class Postgresql extends LakeSuite {
    private PostgresServer.Database database;

    Postgresql() {
      super("postgresql");
    }

    @Override
    protected String restore() throws IOException {
      ReleaseFixture.Postgres server = fixture.postgresql();
      database = server.database();
      return open(
          server.url(),
          database.jdbcUrl(),
          "127.0.0.1:%s/%s/public".formatted(database.port(), database.name()));
    }

    @AfterEach
    void dropDatabase() {
      database.drop();
    }
  }
}
