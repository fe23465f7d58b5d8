package dev.waybill.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.testkit.storage.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merges into tables that Iceberg's own library has written, and reads back with it. */
class IcebergMergeTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "shop", Types.StringType.get()),
          optional(3, "v", Types.StringType.get()));

  private final TestCatalog catalog;

  IcebergMergeTest(@TempDir Path folder) {
    catalog = new TestCatalog(folder);
  }

  private Load merge(String rows) {
    return Load.query("FROM (VALUES %s) AS r(id, v)".formatted(rows))
        .to(catalog.location())
        .table("t")
        .mode(Mode.MERGE)
        .key("id");
  }

  private static DataFile append(Table table, String shop, int... ids) {
    return Rows.append(
        table,
        Arrays.stream(ids).mapToObj(id -> Rows.of(SCHEMA, id, shop, "old")).toArray(Record[]::new));
  }

  private List<FileScanTask> files() {
    return Rows.files(catalog.table("t"), Expressions.alwaysTrue());
  }

  @ParameterizedTest
  @CsvSource({
    "1, merge-on-read,",
    "2, copy-on-write,",
    "2, merge-on-read, PARQUET",
    "3, merge-on-read, PUFFIN"
  })
  void rowsAreDeletedAsTheTableHasIt(int version, String mode, @Nullable FileFormat deletes)
      throws IOException {
    Table table =
        catalog.create(
            "t", SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("shop").build(), version);
    table.updateProperties().set(TableProperties.MERGE_MODE, mode).commit();
    DataFile north = append(table, "north", 1, 2, 3, 4, 5);
    append(table, "south", 6);
    DataFile far = append(table, "far", 100);
    table.updateSpec().removeField("shop").addField(Expressions.bucket("id", 1)).commit();
    boolean hasFive = version == 1;
    if (!hasFive) {
      Rows.deleteAt(table, north, 4);
    }

    assertThat(
            merge("(1, 'new'), (4, 'old'), (6, 'new'), (7, 'new')").run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(1, 2, 1));
    assertThat(merge("(2, 'newer'), (5, 'newer')").run().tables().get(0).merged())
        .isEqualTo(hasFive ? new MergeCounts(0, 2, 0) : new MergeCounts(1, 1, 0));

    assertThat(catalog.values("t", "v"))
        .containsExactly("new", "newer", "old", "old", "newer", "new", "new", "old");
    assertThat(catalog.values("t", "shop"))
        .containsExactly(
            "north", "north", "north", "north", hasFive ? "north" : null, "south", null, "far");
    assertThat(files()).extracting(task -> task.file().location()).contains(far.location());
    assertThat(
            files().stream()
                .flatMap(task -> task.deletes().stream())
                .filter(ContentFileUtil::isFileScoped)
                .map(DeleteFile::format))
        .containsExactlyElementsOf(Stream.ofNullable(deletes).toList());
    // The other writer's delete file is for a whole partition, and so must stay.
    int total = (version == 2 ? 1 : 0) + (deletes == null ? 0 : 1);
    assertThat(catalog.table("t").currentSnapshot().summary())
        .containsEntry("total-delete-files", Integer.toString(total));
  }

  @Test
  void rowsThatEqualityDeletesRemovedStayRemovedAndANewColumnIsFilled() throws IOException {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 2);
    append(table, "north", 1, 2, 3);
    Schema key = SCHEMA.select("id");
    Rows.deleteEqual(table, null, key, Rows.of(key, 2), Rows.of(key, 3));

    assertThat(
            merge("(1, 'old'), (2, 'new')")
                .select("*, 7 AS n")
                .evolve()
                .run()
                .tables()
                .get(0)
                .merged())
        .isEqualTo(new MergeCounts(1, 1, 0));
    assertThat(catalog.values("t", "shop")).containsExactly("north", null);
    assertThat(catalog.values("t", "n")).containsExactly("7", "7");
  }

  @Test
  void aCompactionBeforeTheCommitStopsAMergeThatDeletesRows() {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 2);
    DataFile old = append(table, "north", 1, 2);
    AtomicBoolean compacted = new AtomicBoolean();
    catalog.meddler =
        (request, response, server) -> {
          if (TestCatalog.isCommit(request) && !compacted.getAndSet(true)) {
            Path copy = Files.copy(Path.of(old.location()), Path.of(old.location() + ".2"));
            table
                .newRewrite()
                .deleteFile(old)
                .addFile(
                    DataFiles.builder(table.spec()).copy(old).withPath(copy.toString()).build())
                .commit();
          }
          server.run();
        };

    assertThatThrownBy(merge("(1, 'new')")::run).hasMessageContaining("compacted");
    assertThat(catalog.values("t", "v")).containsExactly("old", "old");
  }

  @Test
  void aTableInAStoreIsMergedAndAFileThatLosesAllRowsGoes() {
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      TestCatalog remote = TestCatalog.in(bucket);
      remote.create("t", SCHEMA, PartitionSpec.unpartitioned(), 3);
      merge("(1, 'old'), (2, 'old')").run();

      merge("(1, 'new')").run();
      assertThat(remote.values("t", "v")).containsExactly("new", "old");
      merge("(2, 'new')").run();
      assertThat(remote.values("t", "v")).containsExactly("new", "new");
      assertThat(remote.table("t").currentSnapshot().summary())
          .containsEntry("total-data-files", "2")
          .containsEntry("total-delete-files", "0");
    }
  }

  private Load mergeRecords(Path folder, String... records) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("in.jsonl"), String.join("\n", records).replace('\'', '"'));
    return Load.from(file).to(catalog.location()).table("t").mode(Mode.MERGE).key("id");
  }

  @Test
  void aNewRowThatLacksARequiredValueIsSetAside(@TempDir Path folder) throws IOException {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 2);
    append(table, "north", 1, 2);
    table.updateSchema().allowIncompatibleChanges().requireColumn("shop").commit();
    String[] records = {"{'id':1,'v':'new'}", "{'id':3,'v':'bad'}", "{'id':4,'shop':'west'}"};
    Path rejects = folder.resolve("bad.jsonl");

    assertThatThrownBy(mergeRecords(folder, records)::run).hasMessageContaining("needs a value");
    mergeRecords(folder, records).rejects(rejects).verifyValues().run();

    assertThat(catalog.values("t", "shop")).containsExactly("north", "north", "west");
    assertThat(catalog.values("t", "v")).containsExactly("new", "old", null);
    assertThat(Files.readAllLines(rejects))
        .singleElement()
        .asString()
        .contains("bad", "\"column\":\"shop\"");
  }

  @Test
  void aNewRowGetsTheDefaultOnlyOfAColumnThatEveryRowLacks(@TempDir Path folder)
      throws IOException {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 3);
    table
        .updateSchema()
        .updateColumnDefault("shop", Literal.of("main"))
        .updateColumnDefault("v", Literal.of("none"))
        .commit();

    mergeRecords(folder, "{'id':1,'v':'given'}", "{'id':2}").run();

    assertThat(catalog.values("t", "shop")).containsExactly("main", "main");
    assertThat(catalog.values("t", "v")).containsExactly("given", null);
  }

  @Test
  void aColumnThatCannotBeWrittenStopsAMerge() {
    Table table = catalog.create("t", SCHEMA, PartitionSpec.unpartitioned(), 2);
    append(table, "north", 1);
    table.updateSchema().addColumn("hash", Types.FixedType.ofLength(2)).commit();

    assertThatThrownBy(merge("(1, 'new')")::run).hasMessageContainingAll("hash", "would lose");
  }
}
