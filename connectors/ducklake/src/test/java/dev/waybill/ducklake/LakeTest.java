package dev.waybill.ducklake;

import static dev.waybill.ducklake.TestLake.read;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LakeTest {
  private static final TableName TABLE = new TableName(null, "t");

  @TempDir Path folder;

  private TestLake lake() {
    return new TestLake(CatalogDialect.SQLITE, folder);
  }

  private static Load ids(String lake, int from, int to) {
    return Load.query("SELECT range AS id FROM range(%s, %s)".formatted(from, to))
        .to(lake)
        .table("t")
        .mode(Mode.APPEND);
  }

  @Test
  void aDeletedValueIsNotRefused() {
    String lake = lake().location();
    Load.query("SELECT range AS id, if(range = 1, 'bad', '7') AS v FROM range(3)")
        .to(lake)
        .table("t")
        .run();
    Load.query("SELECT 1::BIGINT AS id, '8' AS v")
        .to(lake)
        .table("t")
        .mode(Mode.MERGE)
        .key("id")
        .run();
    for (Load load : List.of(Load.from(lake), Load.from(lake).withQuery("FROM t"))) {
      assertThat(read(load.type("v", "INTEGER").select("v")))
          .containsExactlyInAnyOrder("7", "7", "8");
    }
  }

  @Test
  void statisticsSpareFilesAndAMissingOneIsNamed() throws IOException {
    String lake = lake().location();
    ids(lake, 0, 3).run();
    ids(lake, 10, 13).run();
    String first = Lake.at(lake).files(List.of()).get(0).path();
    Files.delete(Path.of(first));
    assertThat(read(Load.from(lake).withQuery("SELECT id FROM t WHERE id BETWEEN 9 AND 10")))
        .containsExactly("10");
    assertThat(read(Load.from(lake).where("id >= 12 AND id < 99"))).containsExactly("12");
    assertThat(ids(lake, 12, 14).mode(Mode.MERGE).key("id").run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(1, 0, 1));
    assertThatThrownBy(() -> read(Load.from(lake).withQuery("FROM t WHERE id = 10 OR id = 1")))
        .hasMessageContainingAll(first, "missing");
  }

  @Test
  void aDatabaseMigratesAsOneSnapshotAndCommentsFollowTheirColumns() {
    Path shop = folder.resolve("shop.duckdb");
    TestLake.query(
        "jdbc:duckdb:" + shop,
        "CREATE SCHEMA s; CREATE TABLE s.a AS SELECT 1 AS id, 2 AS qty, 'x'::ENUM('x') AS e; COMMENT ON COLUMN s.a.id IS 'the key'; COMMENT ON COLUMN s.a.qty IS 'pieces'; CREATE TABLE b (n INTEGER); CREATE VIEW v AS SELECT id + 1 AS next FROM s.a");
    String lake = lake().location();
    assertThat(Load.from(shop).to(lake).run().snapshot()).isEqualTo(1);
    assertThat(read(Load.from(lake).withQuery("FROM v"))).containsExactly("2");
    assertThat(read(Load.from(lake).withQuery("SHOW TABLES"))).contains("b", "v");
    Load.from(lake)
        .withQuery("SELECT id AS code, qty * 2 AS qty FROM s.a")
        .to(lake)
        .table("silver")
        .run();
    assertThat(
            lake()
                .catalog(
                    "SELECT column_id, value FROM ducklake_column_tag WHERE begin_snapshot = 2"))
        .containsExactly("1|the key");
    Load.from(lake).to(folder.resolve("back.duckdb")).run();
    assertThat(TestLake.query("jdbc:duckdb:" + folder.resolve("back.duckdb"), "FROM v"))
        .containsExactly("2");
    Lake.at(lake).drop(List.of("s.a"), false);
    assertThatThrownBy(() -> lake().select("FROM v"))
        .hasMessageContaining("view main.v cannot be read");
  }

  @Test
  void registeringReadsNoValuesAndRefusesWhatDoesNotFit() throws IOException {
    Path files = folder.resolve("in");
    Path odd = folder.resolve("odd.parquet");
    TestLake.query(
        "jdbc:duckdb:",
        "COPY (SELECT range AS id, range %% 2 AS p FROM range(4)) TO %s (FORMAT parquet, PARTITION_BY p); COPY (SELECT 'x' AS id) TO %s"
            .formatted(literal(files.toString()), literal(odd.toString())));
    Path damaged = files.resolve("p=0/data_0.parquet");
    byte[] bytes = Files.readAllBytes(damaged);
    Arrays.fill(bytes, 23, 33, (byte) -1);
    Files.write(damaged, bytes);
    Lake lake = Lake.at(lake().location());
    assertThat(lake.register(List.of(files.toString()), "t", true).rows()).isEqualTo(4);
    assertThat(read(Load.from(lake().location()).withQuery("SELECT id FROM t WHERE p = 1")))
        .containsExactly("1", "3");
    assertThatThrownBy(() -> lake.register(List.of(odd.toString()), "t", false))
        .hasMessageContainingAll("odd.parquet", "VARCHAR");
    assertThatThrownBy(() -> lake.register(List.of(files.toString()), "t", false))
        .hasMessageContaining("already belongs");
    assertThat(lake.snapshots()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "REPLACE"})
  void anAppendMeanwhileConflictsOnlyWithALoadThatDependsOnTheRows(Mode mode) {
    String lake = lake().location();
    ids(lake, 0, 1).run();
    Iterable<Row> rows =
        () -> {
          ids(lake, 1, 2).run();
          return List.of(new Row(7)).iterator();
        };
    Load slower = Load.from(rows, Row.class).to(lake).table("t").mode(mode);
    if (mode == Mode.APPEND) {
      assertThat(slower.run().snapshot()).isEqualTo(3);
    } else {
      assertThatThrownBy(slower::run).hasMessageContaining("snapshot 2 changed table main.t");
    }
    assertThat(lake().values(TABLE, "id", DataType.BIGINT)).hasSize(mode == Mode.APPEND ? 3 : 2);
    assertThat(lake().tables()).containsExactly("t");
  }

  record Row(long id) {}

  @Test
  void lakesInTwoSchemasOfOneDatabaseDoNotTakeEachOthersFilesForLeftovers() {
    try (LoadScope session =
        new LoadScope(Resources.of(1, null, null, null), false, new Cancellation())) {
      List<String> identities =
          Stream.of("", "?currentSchema=public", "?currentSchema=other")
              .map(end -> Location.of("ducklake:postgresql://localhost/lakes" + end))
              .map(location -> new CatalogAddress(location, session.context()).identity())
              .toList();
      assertThat(identities.get(0)).isEqualTo(identities.get(1)).isNotEqualTo(identities.get(2));
    }
  }

  /** The extension's table for the rows of table 1, with its first column and one more. */
  private void inline(String column) {
    lake()
        .execute(
            "CREATE TABLE ducklake_inlined_data_1_1 (row_id BIGINT, begin_snapshot BIGINT, end_snapshot BIGINT, id BIGINT, %s VARCHAR)"
                .formatted(column));
    lake()
        .execute(
            "INSERT INTO ducklake_inlined_data_tables VALUES (1, 'ducklake_inlined_data_1_1', 1)");
  }

  private Load row(String columns) {
    return Load.query("SELECT " + columns).to(lake().location()).table("t").mode(Mode.APPEND);
  }

  @Test
  void tasksReadATablesFilesAndItsInlinedRows() {
    row("range AS id, 'a' AS v FROM range(3)").run();
    row("1::BIGINT AS id, 'b' AS v").mode(Mode.MERGE).key("id").run();
    LocalCluster cluster = new LocalCluster(2);
    Load.from(lake().location()).to(folder + "/copy/").on(cluster).run();
    assertThat(
            TestLake.query(
                "jdbc:duckdb:",
                "SELECT id, v FROM '%s/copy/t/*.parquet' ORDER BY id".formatted(folder)))
        .containsExactly("0|a", "1|b", "2|a");
    assertThat(cluster.tasks()).isPositive();
  }

  @Test
  void aColumnNamedAsThoseOfInlinedRowsTurnsInliningOff() {
    row("1::BIGINT AS id, 'a' AS v").run();
    inline("v");
    row("2 AS id, 'b' AS v, 7 AS Row_Id").evolve().run();
    row("1 AS end_snapshot").table("u").run();
    assertThat(read(Load.from(lake().location()).withQuery("SELECT row_id FROM t ORDER BY id")))
        .containsExactly("null", "7");
    assertThat(lake().catalog("SELECT * FROM ducklake_metadata WHERE scope IS NOT NULL"))
        .containsExactly("data_inlining_row_limit|0|table|1", "data_inlining_row_limit|0|table|2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nowhere", "inlined", "in a file without statistics"})
  void aColumnWithoutBoundsGetsThemOnlyIfItHadNoValues(String values) {
    row("1::BIGINT AS id, NULL::DOUBLE AS v").run();
    if (values.equals("inlined")) {
      inline("v");
      lake().execute("INSERT INTO ducklake_inlined_data_1_1 VALUES (1, 1, NULL, 1, 'nan')");
    } else if (!values.equals("nowhere")) {
      lake().execute("DELETE FROM ducklake_file_column_stats WHERE column_id = 2");
    }
    row("2 AS id, 1.5::DOUBLE AS v").run();
    assertThat(
            lake().catalog("SELECT max_value FROM ducklake_table_column_stats WHERE column_id = 2"))
        .isEqualTo(values.equals("nowhere") ? List.of("1.5") : List.of());
  }

  @Test
  void aRegisteredFolderSpellsNullAsDuckDbReadsIt() {
    row("0::BIGINT AS id, 5 AS n, 'x' AS s").run();
    Path files = folder.resolve("in");
    TestLake.query(
        "jdbc:duckdb:",
        "COPY (SELECT 1::BIGINT AS id, 'NULL' AS n, 'NULL' AS s) TO %s (FORMAT parquet, PARTITION_BY (n, s))"
            .formatted(literal(files.toString())));
    Lake.at(lake().location()).register(List.of(files.toString()), "t", false);
    assertThat(read(Load.from(lake().location()).withQuery("SELECT s FROM t WHERE n IS NULL")))
        .containsExactly("NULL");
  }

  @Test
  void partsKeptFromOneSnapshotDoNotStandInForAnother() {
    String lake = lake().location();
    ids(lake, 0, 1).run();
    ids(lake, 1, 2).run();
    Function<String, Load> copy =
        at ->
            Load.from(lake)
                .to(folder.resolve("copy.duckdb"))
                .lakeOptions(new LakeOptions(null, null, null, at))
                .check("count(*) = 2")
                .resume();
    assertThatThrownBy(copy.apply("1")::run).hasMessageContaining("count(*) = 2");
    assertThatThrownBy(copy.apply("2")::run).hasMessageContainingAll("--at", "without --resume");
  }

  /** One of the processes that append at once. */
  static final class Appender {
    private Appender() {}

    public static void main(String[] arguments) {
      int first = Integer.parseInt(arguments[1]);
      IntStream.range(first, first + 3).forEach(id -> ids(arguments[0], id, id + 1).jobs(1).run());
    }
  }

  @Test
  @Timeout(180)
  void eightProcessesAppendToOneTable() throws IOException, InterruptedException {
    TestLake lake = new TestLake(CatalogDialect.POSTGRESQL, folder);
    ids(lake.location(), 0, 1).run();
    List<Process> processes = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      processes.add(
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-Xmx128m",
                  "--add-opens=java.base/java.nio=ALL-UNNAMED",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Appender.class.getName(),
                  lake.location(),
                  "" + (1 + 3 * i))
              .redirectErrorStream(true)
              .start());
    }
    for (Process process : processes) {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    }
    assertThat(lake.values(TABLE, "id", DataType.BIGINT))
        .isEqualTo(IntStream.range(0, 25).mapToObj(Integer::toString).toList());
    assertThat(lake.summary("count(DISTINCT rowid)")).isEqualTo("25");
    assertThat(lake.snapshots()).hasSize(26);
  }

  @Test
  void aLockedOrEncryptedCatalogIsRefused() throws SQLException {
    ids(lake().location(), 0, 1).run();
    try (Connection other =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("lake.ducklake"));
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN EXCLUSIVE");
      assertThatThrownBy(ids(lake().location(), 1, 2)::run).hasMessageContaining("is locked");
    }
    lake().execute("UPDATE ducklake_metadata SET value = 'true' WHERE key = 'encrypted'");
    assertThatThrownBy(ids(lake().location(), 1, 2)::run).hasMessageContaining("is encrypted");
    assertThat(lake().catalog("SELECT max(snapshot_id) FROM ducklake_snapshot"))
        .containsExactly("1");
  }

  @Test
  void filesLiveInAnObjectStore() {
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      String lake = lake().location();
      LakeOptions options = new LakeOptions(bucket.url("data/"), null, null, null);
      ids(lake, 0, 2).lakeOptions(options).run();
      Lake.at(lake)
          .options(options)
          .register(List.of(bucket.url(copyOfOnlyObject(bucket))), "t", false);
      assertThat(read(Load.from(lake).lakeOptions(options).withQuery("FROM t ORDER BY id")))
          .containsExactly("0", "0", "1", "1");
      assertThat(lake().catalog("SELECT value FROM ducklake_metadata WHERE key = 'data_path'"))
          .containsExactly("s3://" + bucket.name() + "/data/");
    }
  }

  private static String copyOfOnlyObject(S3Server.Bucket bucket) {
    assertThat(bucket.keys()).singleElement().asString().startsWith("data/main/t/ducklake-");
    bucket.put("in/copy.parquet", bucket.get(bucket.keys().get(0)));
    return "in/copy.parquet";
  }

  @Test
  void nanosecondTimesAreKeptAsTextWhichTheExtensionReads() {
    assertThat(row("1 AS id, '01:02:03.123456789'::TIME_NS AS v").run().tables().get(0).notices())
        .singleElement()
        .asString()
        .contains("TIME(9)");
    assertThat(lake().summary("any_value(typeof(v)), min(v)"))
        .isEqualTo("VARCHAR|01:02:03.123456789");
  }
}
