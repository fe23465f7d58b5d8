package dev.waybill.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.Resources;
import dev.waybill.kit.file.upkeep.Upkeep;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps up tables that Iceberg's own library has written, and reads back with it. */
class IcebergUpkeepTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()), optional(2, "shop", Types.StringType.get()));
  private static final UpkeepOptions NOW = UpkeepOptions.DEFAULT.withOlderThan(Duration.ZERO);

  private final Path folder;
  private TestCatalog catalog;

  IcebergUpkeepTest(@TempDir Path folder) {
    this.folder = folder;
    catalog = new TestCatalog(folder);
  }

  private UpkeepReport run(UpkeepOptions options, UpkeepRequest.Step... steps) {
    Location location = Location.of(catalog.location());
    return Upkeep.of(location)
        .run(
            new UpkeepRequest(
                location,
                Set.of(steps),
                options,
                LakeOptions.DEFAULT,
                Resources.of(1, null, null, null),
                new Cancellation()));
  }

  private UpkeepReport maintain(UpkeepOptions options) {
    return run(options, UpkeepRequest.Step.values());
  }

  private static DataFile append(Table table, String shop, int... ids) {
    return Rows.append(
        table, Arrays.stream(ids).mapToObj(id -> Rows.of(SCHEMA, id, shop)).toArray(Record[]::new));
  }

  private Load upTo(int end) {
    return Load.query("SELECT range AS id FROM range(%s)".formatted(end))
        .to(catalog.location())
        .table("t")
        .mode(Mode.APPEND)
        .cursor("id")
        .cursorName("ids");
  }

  private List<String> files() {
    return Rows.files(catalog.table("t"), Expressions.alwaysTrue()).stream()
        .map(task -> task.file().location())
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void eachPartitionBecomesOneFileWithoutItsDeletedRows(int version) throws IOException {
    Table table =
        catalog.create(
            "t", SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("shop").build(), version);
    DataFile first = append(table, "north", 1, 2);
    append(table, "north", 3);
    DataFile alone = append(table, "south", 4);
    Rows.deleteAt(table, first, 0);
    List<String> before = files();
    assertThat(maintain(NOW.asDryRun()).expiredSnapshots()).isEqualTo(3);
    assertThat(files()).isEqualTo(before);

    UpkeepReport report = maintain(NOW);

    assertThat(report.written().files()).isEqualTo(1);
    assertThat(report.deleted()).containsKey(first.location());
    assertThat(Path.of(first.location())).doesNotExist();
    assertThat(catalog.table("t").snapshots()).hasSize(1);
    assertThat(files()).hasSize(2).contains(alone.location());
    assertThat(catalog.values("t", "id")).containsExactly("2", "3", "4");
    if (version == 3) {
      String joined =
          files().stream().filter(file -> !before.contains(file)).findFirst().orElseThrow();
      assertThat(
              Judge.query(
                  "SELECT concat_ws('|', id, _row_id, _last_updated_sequence_number) FROM '%s' ORDER BY id"
                      .formatted(joined)))
          .containsExactly("2|1|1", "3|2|2");
    }
    assertThat(maintain(NOW)).isEqualTo(UpkeepReport.NOTHING);
  }

  @Test
  void cursorsAndLoadIdsOutliveTheirSnapshots() {
    upTo(2).loadId("monday").run();
    upTo(4).run();
    assertThat(maintain(UpkeepOptions.DEFAULT).expiredSnapshots()).isZero();
    assertThat(maintain(NOW).expiredSnapshots()).isEqualTo(2);

    upTo(9).loadId("monday").run();
    upTo(5).run();

    assertThat(catalog.values("t", "id")).containsExactly("0", "1", "2", "3", "4");
  }

  @Test
  void aDeleteThatOvertakesTheCompactionIsNotLost() {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 2);
    DataFile first = append(table, "north", 1, 2);
    append(table, "north", 3);
    AtomicBoolean overtakes = new AtomicBoolean(true);
    catalog.meddler =
        (request, response, server) -> {
          if (TestCatalog.isCommit(request) && overtakes.getAndSet(false)) {
            Rows.deleteAt(table, first, 0);
          }
          server.run();
        };

    maintain(NOW);

    assertThat(catalog.values("t", "id")).containsExactly("2", "3");
    assertThat(Judge.query("SELECT file FROM glob('%s/**/*.parquet')".formatted(folder)))
        .isEqualTo(files())
        .hasSize(1);
  }

  @Test
  void aFileOutsideTheTableIsDeletedOnlyByName() throws IOException {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 2);
    DataFile own = append(table, "north", 1);
    List<Path> added = new ArrayList<>();
    for (String name : List.of("a.parquet", "b.parquet")) {
      Path file = Files.copy(Path.of(own.location()), folder.resolve(name));
      table
          .newAppend()
          .appendFile(DataFiles.builder(table.spec()).copy(own).withPath(file.toString()).build())
          .commit();
      added.add(file);
    }

    assertThat(maintain(NOW.withDeleteRegistered(added.get(0).toString())).notices())
        .singleElement()
        .asString()
        .contains("b.parquet");

    assertThat(added).filteredOn(Files::exists).containsExactly(added.get(1));
    assertThat(catalog.values("t", "id")).containsExactly("1", "1", "1");
  }

  @Test
  void credentialsThatTheStoreRefusesAreRenewed() {
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      catalog = TestCatalog.in(bucket);
      for (int end : List.of(2, 4)) {
        // The table's first reply has keys that have run out.
        AtomicInteger replies = new AtomicInteger();
        catalog.vended =
            () -> replies.getAndIncrement() == 0 ? Map.of("s3.access-key-id", "EXPIRED") : Map.of();
        bucket.proxy().reset();
        upTo(end).run();
        assertThat(bucket.proxy().requests())
            .anyMatch(request -> request.contains("Credential=EXPIRED"));
      }
      maintain(NOW);
      assertThat(catalog.values("t", "id")).hasSize(4);
      assertThat(bucket.keys()).filteredOn(key -> key.endsWith(".parquet")).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRollbackToATagUndoesTheExpiredLoadsAfterItAndNoOthers(boolean expiresAgain) {
    upTo(2).loadId("monday").run();
    long tagged = catalog.table("t").currentSnapshot().snapshotId();
    catalog.table("t").manageSnapshots().createTag("monday", tagged).commit();
    Load other =
        Load.query("SELECT 9::BIGINT AS id").to(catalog.location()).table("t").mode(Mode.APPEND);
    other.run();
    maintain(NOW);
    assertThat(upTo(4).loadId("tuesday").run().rowsLoaded())
        .as("its snapshot is cut off, not undone")
        .isEqualTo(2);
    maintain(NOW);

    catalog.table("t").manageSnapshots().setCurrentSnapshot(tagged).commit();

    if (expiresAgain) {
      other.run();
      maintain(NOW);
    }

    assertThat(upTo(2).loadId("monday").run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    upTo(4).loadId("tuesday").run();
    assertThat(catalog.values("t", "id")).contains("2", "3");
  }

  @Test
  void aTagThatIsMadeDuringAnExpiryKeepsItsSnapshot() {
    upTo(2).run();
    long first = catalog.table("t").currentSnapshot().snapshotId();
    upTo(4).run();
    AtomicBoolean tags = new AtomicBoolean(true);
    catalog.meddler =
        (request, response, server) -> {
          server.run();
          if (request.getRequestURI().endsWith("/tables/t") && tags.getAndSet(false)) {
            catalog.table("t").manageSnapshots().createTag("kept", first).commit();
          }
        };

    assertThat(run(NOW, UpkeepRequest.Step.EXPIRE).expiredSnapshots()).isZero();

    assertThat(catalog.table("t").refs()).containsKey("kept");
  }

  @Test
  void aCompactionWhoseReplyIsLostFindsItsSnapshot() {
    upTo(2).run();
    upTo(4).run();
    catalog.meddler =
        (request, response, server) -> {
          if (TestCatalog.isCommit(request)) {
            catalog.serveUnheard(request, response);
            TestCatalog.answer(response, 504, "no answer");
          } else {
            server.run();
          }
        };
    assertThat(run(NOW, UpkeepRequest.Step.COMPACT).written().files()).isEqualTo(1);
    assertThat(catalog.values("t", "id")).containsExactly("0", "1", "2", "3");
  }

  record Row(long id) {}

  @Test
  void credentialsThatRunOutDuringALoadAreNotSent() {
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      catalog = TestCatalog.in(bucket);
      catalog.vended =
          () -> Map.of("s3.access-key-id", "EXPIRED", "s3.session-token-expires-at-ms", "1");
      Iterable<Row> slow =
          () -> {
            catalog.vended = Map::of;
            // They are asked for at most once a second.
            try {
              Thread.sleep(1100);
            } catch (InterruptedException e) {
              throw new IllegalStateException(e);
            }
            return List.of(new Row(7)).iterator();
          };

      Load.from(slow, Row.class).to(catalog.location()).table("t").run();

      assertThat(bucket.proxy().requests()).noneMatch(request -> request.contains("EXPIRED"));
      assertThat(catalog.values("t", "id")).containsExactly("7");
    }
  }
}
