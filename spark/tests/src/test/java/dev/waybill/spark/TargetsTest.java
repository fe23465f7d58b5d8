package dev.waybill.spark;

import static dev.waybill.spark.Loads.assertFails;
import static dev.waybill.spark.Loads.count;
import static dev.waybill.spark.Loads.download;
import static dev.waybill.spark.Loads.filesBelow;
import static dev.waybill.spark.Loads.orders;
import static dev.waybill.spark.Loads.sql;
import static dev.waybill.spark.Loads.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.storage.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever attempts tasks make, a target gets each row once, or none. */
class TargetsTest {
  enum Kind {
    FOLDER,
    STORE,
    LAKE,
    LAKE_IN_STORE
  }

  @TempDir Path folder;
  private final S3Server.Bucket bucket = S3Server.shared().newBucket();
  private final LocalCluster cluster = new LocalCluster(2);

  @AfterEach
  void removeBucket() {
    bucket.close();
  }

  private Load load(Kind kind) {
    Load load =
        Load.from(
                Files.exists(folder.resolve("orders")) ? folder.resolve("orders") : orders(folder))
            .on(cluster);
    String lake = "ducklake:" + folder.resolve("shop.ducklake");
    return switch (kind) {
      case FOLDER -> load.to(folder + "/out/");
      case STORE -> load.to(bucket.url("out/"));
      case LAKE -> load.to(lake).lakeOptions(new LakeOptions(folder + "/out", null, null, null));
      case LAKE_IN_STORE ->
          load.to(lake).lakeOptions(new LakeOptions(bucket.url("out/"), null, null, null));
    };
  }

  private Path stored() throws IOException {
    return download(bucket, folder).resolve("out");
  }

  @ParameterizedTest
  @EnumSource
  void repeatedTasksAddNoRows(Kind kind) throws IOException {
    cluster.repeating();
    Waybill waybill =
        load(kind)
            .outputOptions(new OutputOptions(List.of("shop"), null, null))
            .verifyValues()
            .check("count(*) = 30 AND count(DISTINCT shop) = 2")
            .run();
    assertThat(waybill.rowsLoaded()).isEqualTo(30);
    assertThat(count(stored())).isEqualTo(30);
    assertThat(filesBelow(stored())).hasSize(6);

    assertThat(load(kind).verify()).allMatch(Comparison::equal);
  }

  @ParameterizedTest
  @EnumSource
  void aFailedCheckLeavesNoFile(Kind kind) throws IOException {
    assertFails(load(kind).check("max(id) < 29"), ErrorCode.CHECK_FAILED, "30 rows");
    assertThat(filesBelow(stored())).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aTableWithoutRowsKeepsItsColumns(Kind kind) {
    assertThat(load(kind).where("id < 0").run().rowsLoaded()).isZero();
    assertThat(load(kind).mode(Mode.APPEND).run().tables().get(0).created()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void aReplaceCountsTheRowsThatItRemoves(Kind kind) {
    load(kind).where("id < 7").run();
    assertThat(load(kind).mode(Mode.REPLACE).run().tables().get(0).rowsRemoved()).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource(names = {"FOLDER", "STORE"})
  void anAttemptAfterTheCommitAddsNoRows(Kind kind) throws IOException {
    load(kind).run();
    assertThatThrownBy(() -> cluster.runLate(0)).isInstanceOf(IllegalStateException.class);
    assertThat(count(stored())).isEqualTo(30);
  }

  private String keyEnding(String end) {
    return bucket.keys().stream().filter(key -> key.endsWith(end)).findFirst().orElseThrow();
  }

  /** Does what a task does before it uploads a file, and returns the key of its note. */
  private String announce(String file) {
    String note =
        keyEnding(".open").replaceFirst("[^/]+$", Path.of(file).getFileName() + ".upload");
    bucket.put(note, file);
    return note;
  }

  @Test
  void aNoteThatOutlivesItsUploadCostsNoRows() throws IOException {
    cluster.after(() -> announce(keyEnding(".parquet")));
    load(Kind.STORE).run();
    assertThat(bucket.keysWithoutHistory()).hasSize(3);
    assertThat(count(stored())).isEqualTo(30);
  }

  @Test
  void anUploadThatOutlivesAKilledDriverAndTheNextLoadNeverCounts() throws IOException {
    Map<String, byte[]> left = new HashMap<>();
    List<String> late = new ArrayList<>();
    cluster.after(
        () -> {
          late.add(keyEnding(".parquet"));
          announce(late.get(0));
          bucket.keys().forEach(key -> left.put(key, bucket.get(key)));
          throw new IllegalStateException("killed");
        });
    assertFails(load(Kind.STORE), ErrorCode.CONNECTION_FAILED, "killed");
    left.forEach(
        (key, bytes) ->
            bucket.put(
                key,
                new String(bytes, ISO_8859_1)
                    .replaceFirst("(lease_seconds\":)\\d+", "$1 0")
                    .getBytes(ISO_8859_1)));
    cluster.after(() -> {});
    load(Kind.STORE).run();
    assertThat(bucket.keys()).doesNotContain(late.get(0)).noneMatch(key -> key.endsWith(".open"));

    bucket.put(late.get(0), left.get(late.get(0)));
    assertThat(load(Kind.STORE).verify()).singleElement().matches(Comparison::equal);
    load(Kind.STORE).mode(Mode.APPEND).run();
    assertThat(count(stored())).isEqualTo(60);
  }

  @Test
  void aResultOfAForeignClassIsNotRead() {
    ClusterConnection foreign =
        new ClusterConnection() {
          @Override
          public int slots() {
            return 1;
          }

          @Override
          public void run(
              byte[] job,
              int tasks,
              BiConsumer<Integer, byte[]> results,
              BooleanSupplier cancelled) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
              out.writeObject(new File("orders"));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            results.accept(0, bytes.toByteArray());
          }

          @Override
          public void close() {}
        };
    assertThatThrownBy(load(Kind.FOLDER).on(most -> foreign)::run)
        .hasRootCauseInstanceOf(InvalidClassException.class);
  }

  @Test
  void anUploadThatMayYetEndFindsItsKeyTaken() throws IOException {
    List<String> late = new ArrayList<>();
    cluster.after(
        () -> {
          late.add(keyEnding(".parquet").replace(".parquet", "9.parquet"));
          announce(late.get(0));
        });
    load(Kind.STORE).run();
    assertThat(bucket.keysWithoutHistory()).contains(late.get(0)).hasSize(4);
    assertThat(count(stored())).isEqualTo(30);
  }

  @ParameterizedTest
  @EnumSource(names = {"STORE", "LAKE_IN_STORE"})
  void aFileThatIsNotAsItsReceiptSaysStopsTheLoad(Kind kind) {
    cluster.after(() -> bucket.put(keyEnding(".parquet"), "cut"));
    assertFails(load(kind), ErrorCode.TARGET_FAILED, "is not as a task wrote it");
    assertThat(bucket.keys()).isEmpty();
  }

  @Test
  void aLakeGetsOneSnapshotWithItsHistoryAndNewFiles() {
    Waybill first = load(Kind.LAKE).newFiles().loadId("first").run();
    assertThat(load(Kind.LAKE).mode(Mode.APPEND).loadId("first").run().status())
        .isEqualTo(Waybill.Status.ALREADY_LOADED);
    Load again = load(Kind.LAKE).mode(Mode.APPEND).newFiles();
    write(folder.resolve("orders/later.csv"), "id,shop\n99,s9\n");
    Waybill second = again.run();
    assertThat(second.rowsLoaded()).isEqualTo(1);
    assertThat(second.snapshot()).isEqualTo(first.snapshot() + 1);
  }

  @Test
  void theNextLoadClearsWhatTheTasksOfAKilledDriverLeft() throws IOException {
    load(Kind.LAKE).run();
    Map<Path, byte[]> left = new HashMap<>();
    cluster.after(
        () -> {
          for (Path file : filesBelow(folder.resolve("out"))) {
            try {
              left.put(file, Files.readAllBytes(file));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
          throw new IllegalStateException("killed");
        });
    assertFails(
        load(Kind.LAKE).mode(Mode.APPEND),
        ErrorCode.CONNECTION_FAILED,
        "the cluster failed (killed)");
    for (Map.Entry<Path, byte[]> file : left.entrySet()) {
      Files.createDirectories(file.getKey().getParent());
      Files.write(file.getKey(), file.getValue());
    }
    assertThat(count(folder.resolve("out"))).isEqualTo(60);
    cluster.after(() -> {});
    load(Kind.LAKE).mode(Mode.APPEND).run();
    assertThat(filesBelow(folder.resolve("out")))
        .hasSize(6)
        .noneMatch(file -> file.toString().contains(".waybill"));
  }

  @Test
  void aValueInOneTaskWidensALakesColumn() {
    load(Kind.LAKE).type("id", "INTEGER").run();
    Load append = load(Kind.LAKE).mode(Mode.APPEND).evolve();
    write(folder.resolve("orders/later.csv"), "id,shop\n9000000000,s9\n");
    TableReport report = append.run().tables().get(0);
    assertThat(report.columns().get(0).typeName()).isEqualTo("BIGINT");
    assertThat(count(folder.resolve("out"))).isEqualTo(61);
  }

  @Test
  void duckDbIsLoadedThroughVia() {
    Path database = folder.resolve("shop.duckdb");
    Load.from(orders(folder))
        .to(database)
        .via(bucket.url("via/"))
        .publishTables()
        .on(cluster.repeating())
        .run();
    assertThat(cluster.tasks()).isEqualTo(3);
    assertThat(
            sql(
                "ATTACH '%s' AS shop; USE shop; ".formatted(database)
                    + "SELECT count(*) || ' ' || sum(id) FROM orders"))
        .containsExactly("30 435");
  }

  @Test
  void otherPairsAreRefusedWithTheReason() {
    Path source = orders(folder);
    Path database = folder.resolve("shop.duckdb");
    sql("ATTACH '%s' AS shop; CREATE TABLE shop.t AS SELECT 1 AS id".formatted(database));
    Map<Load, String> refused =
        Map.of(
            Load.from(source).to(database), "with --via and --publish",
            Load.from(source).to(folder + "/one.parquet"), "which tasks cannot write side by side",
            Load.from(source).to(PostgresServer.shared().newDatabase().url()),
                "which tasks cannot write",
            Load.from(database).to(folder + "/out/"), "which tasks cannot read in parts",
            Load.from("-").to(folder + "/out/"), "a pipe",
            Load.query("SELECT 1").to(folder + "/out/"), "a query",
            load(Kind.LAKE).mode(Mode.MERGE).key("id"), "need all rows in one place",
            load(Kind.LAKE).resume(), "Spark itself repeats");
    refused.forEach(
        (load, reason) ->
            assertFails(
                load.on(cluster), ErrorCode.INVALID_OPTION, "--spark does not work with", reason));
    assertThat(cluster.jobs()).isEmpty();
  }
}
