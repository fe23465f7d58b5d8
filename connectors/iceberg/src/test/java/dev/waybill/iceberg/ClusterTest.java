package dev.waybill.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.testkit.LocalCluster;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster's tasks read and write tables, and each is run twice. */
class ClusterTest {
  private static final Schema ORDERS =
      new Schema(
          optional(1, "id", Types.IntegerType.get()), optional(2, "shop", Types.StringType.get()));

  @TempDir Path folder;
  private final LocalCluster cluster = new LocalCluster(4).repeating();

  /** Copies a table with both kinds of deletes to another of the same catalog. */
  private Load copy(TestCatalog catalog) throws IOException {
    Table table =
        catalog.create("t", ORDERS, PartitionSpec.builderFor(ORDERS).identity("shop").build(), 2);
    DataFile north = Rows.append(table, Rows.of(ORDERS, 1, "north"), Rows.of(ORDERS, 2, "north"));
    DataFile south = Rows.append(table, Rows.of(ORDERS, 2, "south"), Rows.of(ORDERS, 3, "south"));
    Rows.append(table, Rows.of(ORDERS, 4, "west"));
    Rows.deleteEqual(
        table, north.partition(), ORDERS.select("id"), Rows.of(ORDERS.select("id"), 2));
    Rows.deleteAt(table, south, 1);
    return Load.from(catalog.location())
        .fromTable("t")
        .to(catalog.location())
        .table("copy")
        .outputOptions(new OutputOptions(List.of("shop"), null, null))
        .on(cluster);
  }

  private List<Path> copiedFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().matches(".*/copy[^/]*/.*\\.(parquet|part)"))
          .toList();
    }
  }

  @Test
  void eachLiveRowArrivesOnceInOneSnapshot() throws IOException {
    TestCatalog catalog = new TestCatalog(folder);
    copy(catalog).verifyValues().check("count(*) = 3").run();
    assertThat(cluster.tasks()).isEqualTo(3);
    assertThat(catalog.values("copy", "shop")).containsExactly("north", "south", "west");
    assertThat(catalog.table("copy").snapshots()).hasSize(1);
    assertThat(copiedFiles()).hasSize(3);
  }

  @Test
  void aReplaceCountsTheRowsThatItRemoves() throws IOException {
    Load copy = copy(new TestCatalog(folder)).mode(Mode.REPLACE);
    copy.run();
    assertThat(copy.run().tables().get(0).rowsRemoved()).isEqualTo(3);
  }

  @Test
  void tasksReachAStoreWithTheCatalogsKeys() throws IOException {
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      TestCatalog catalog = TestCatalog.in(bucket);
      Load.query("FROM (VALUES (1, 'north'), (2, 'south'), (3, 'west')) AS v(id, shop)")
          .to(catalog.location())
          .table("t")
          .outputOptions(new OutputOptions(List.of("shop"), null, null))
          .run();
      Load.from(catalog.location())
          .to(catalog.location())
          .table("copy")
          .check("count(*) = 3")
          .on(cluster)
          .run();
      assertThat(catalog.values("copy", "shop")).containsExactly("north", "south", "west");
      assertThat(bucket.keys()).filteredOn(key -> key.matches(".*/copy.*parquet")).hasSize(3);
    }
  }

  @Test
  void aFailedCheckLeavesNoFile() throws IOException {
    TestCatalog catalog = new TestCatalog(folder);
    assertThatThrownBy(copy(catalog).check("max(id) < 4")::run)
        .hasMessageContaining("does not hold");
    assertThat(catalog.tables()).containsExactly("t");
    assertThat(copiedFiles()).isEmpty();
  }
}
