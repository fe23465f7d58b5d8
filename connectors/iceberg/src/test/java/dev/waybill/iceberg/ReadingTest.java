package dev.waybill.iceberg;

import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.ducklake.Lake;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.io.StoreSettings;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.storage.S3Server;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.avro.Schema.Parser;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.io.Encoder;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Iceberg's library wrote, as sources and as tables to register. */
class ReadingTest {
  private static final Schema ORDERS =
      new Schema(
          required(1, "id", Types.IntegerType.get()), optional(2, "shop", Types.StringType.get()));
  private static final PartitionSpec BY_SHOP =
      PartitionSpec.builderFor(ORDERS).identity("shop").build();
  private static final PartitionSpec WHOLE = PartitionSpec.unpartitioned();

  private final Path folder;
  private final TestCatalog catalog;
  private final DuckDbTestTarget copy;
  private final String lake;

  ReadingTest(@TempDir Path folder) {
    this.folder = folder;
    catalog = new TestCatalog(folder.resolve("warehouse"));
    copy = new DuckDbTestTarget(folder.resolve("copy.duckdb"));
    lake = "ducklake:" + folder.resolve("shop.ducklake");
  }

  private static Record order(int id, @Nullable String shop) {
    return Rows.of(ORDERS, id, shop);
  }

  private Load load(String source) {
    return Load.from(source).to(copy.location()).table("t").mode(Mode.REPLACE);
  }

  private List<@Nullable String> ids(Load load) {
    load.run();
    return copy.query("SELECT id FROM t ORDER BY id");
  }

  private static LoadException refusal(Runnable action) {
    return requireNonNull(catchThrowableOfType(LoadException.class, action::run));
  }

  private Lake.Change register() {
    return Lake.at(lake).registerTables(catalog.location(), List.of(), null);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void rowsDeletedByPositionStayOut(int formatVersion) throws IOException {
    Table table = catalog.create("t", ORDERS, BY_SHOP, formatVersion);
    DataFile north = Rows.append(table, order(1, "north"), order(2, "north"), order(3, "north"));
    Rows.append(table, order(4, "north"));
    Rows.deleteAt(table, north, 0, 2);

    assertThat(ids(load(catalog.location()))).containsExactly("2", "4");
    assertThat(refusal(this::register)).hasMessageContaining("deleted rows");
  }

  @Test
  void equalityDeletesRemoveOnlyOlderRowsOfTheirPartition() throws IOException {
    Types.StructType inner =
        Types.StructType.of(
            optional(4, "other", Types.IntegerType.get()),
            optional(5, "code", Types.IntegerType.get()));
    Schema schema =
        new Schema(ORDERS.findField(1), ORDERS.findField(2), optional(3, "item", inner));
    Table table =
        catalog.create("t", schema, PartitionSpec.builderFor(schema).identity("shop").build(), 2);
    BiFunction<Integer, String, Record> row =
        (id, shop) ->
            Rows.of(schema, id, shop, Rows.of(inner, 0, id == 3 ? null : (Object) (id % 2)));
    Schema code = schema.select("item.code");
    Types.StructType codeOnly = code.findType("item").asStructType();
    DataFile north =
        Rows.append(table, row.apply(1, "north"), row.apply(2, "north"), row.apply(3, "north"));
    Rows.append(table, row.apply(5, "south"), row.apply(6, "south"));
    Rows.deleteEqual(
        table,
        north.partition(),
        code,
        Rows.of(code, Rows.of(codeOnly, 1)),
        Rows.of(code, Rows.of(codeOnly)));
    Rows.append(table, row.apply(7, "north"));
    table.updateSpec().removeField("shop").commit();
    Rows.deleteEqual(table, null, schema.select("id"), Rows.of(schema.select("id"), 6));
    table.updateSchema().updateColumn("id", Types.LongType.get()).commit();

    assertThat(catalog.values("t", "id")).containsExactly("2", "5", "7");
    assertThat(ids(load(catalog.location()))).containsExactly("2", "5", "7");
    assertThat(refusal(this::register)).hasMessageContaining("deleted rows");
    table.updateSchema().deleteColumn("item").commit();
    assertThat(ids(load(catalog.location()).withQuery("SELECT id FROM t").table("t")))
        .containsExactly("2", "5", "7");
  }

  @Test
  void aRowThatIsDeletedByValueIsNeitherRefusedNorCounted() throws IOException {
    Table table = catalog.create("t", ORDERS, WHOLE, 2);
    Rows.append(table, order(1, "7"), order(2, "bad"), order(3, "8"));
    Rows.deleteEqual(table, null, ORDERS.select("id"), Rows.of(ORDERS.select("id"), 2));
    assertThat(ids(load(catalog.location()).type("shop", "INTEGER"))).containsExactly("1", "3");
    assertThat(ids(load(catalog.location()).where("shop::INTEGER > 7"))).containsExactly("3");
    Path rejects = folder.resolve("rejects.jsonl");
    load(catalog.location()).type("shop", "INTEGER").rejects(rejects).run();
    assertThat(Files.exists(rejects) ? Files.readString(rejects) : "").isEmpty();
  }

  @Test
  void aFileThatIsListedTwiceOrHasRowIdsIsLoadedButNotRegistered() {
    Table table = catalog.create("t", ORDERS, WHOLE, 3);
    DataFile file = Rows.append(table, order(1, "north"));
    table.newFastAppend().appendFile(file).commit();
    assertThat(catalog.values("t", "id")).containsExactly("1", "1");
    assertThat(ids(load(catalog.location()))).containsExactly("1", "1");
    assertThat(refusal(this::register)).hasMessageContaining("twice");

    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    Schema compacted = MetadataColumns.schemaWithRowLineage(ORDERS);
    Rows.append(table, compacted, null, List.of(Rows.of(compacted, 2, "south", 40L, 1L)));
    assertThat(ids(load(catalog.location()))).containsExactly("2");
    assertThat(refusal(this::register)).hasMessageContaining("row ids");
  }

  @Test
  void daysAreAsStoredWhateverCalendarTheFooterNames() {
    Schema schema = new Schema(ORDERS.findField(1), optional(2, "day", Types.DateType.get()));
    Table table = catalog.create("t", schema, WHOLE, 2);
    Path file = folder.resolve("migrated.parquet");
    copy.execute(
        "COPY (SELECT 1 AS id, DATE '1000-01-06' AS day) TO '%s' (FIELD_IDS {id: 1, day: 2}, KV_METADATA {'org.apache.spark.version': '2.4.8'})"
            .formatted(file));
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(WHOLE)
                .withPath(file.toString())
                .withFileSizeInBytes(file.toFile().length())
                .withRecordCount(1)
                .build())
        .commit();
    load(catalog.location()).run();
    assertThat(copy.query("SELECT day::VARCHAR FROM t"))
        .isEqualTo(catalog.values("t", "day"))
        .containsExactly("1000-01-06");
  }

  @Test
  void columnsAreFoundByIdThroughRenamesDropsAndNewSpecs() {
    Types.StructType size =
        Types.StructType.of(
            optional(5, "w", Types.FloatType.get()), optional(6, "h", Types.IntegerType.get()));
    Schema first =
        new Schema(
            required(1, "id", Types.IntegerType.get()),
            optional(2, "a", Types.StringType.get()),
            optional(3, "b", Types.StringType.get()),
            optional(4, "size", size));
    Table table = catalog.create("t", first, WHOLE, 2);
    Rows.append(table, Rows.of(first, 1, "dropped", "kept", Rows.of(size, 0.5f, 2)));
    table
        .updateSchema()
        .deleteColumn("a")
        .deleteColumn("size.h")
        .updateColumn("size.w", Types.DoubleType.get())
        .commit();
    table.updateSchema().renameColumn("b", "a").commit();
    table
        .updateSchema()
        .addColumn("b", Types.StringType.get())
        .addColumn("size", "h", Types.IntegerType.get())
        .commit();
    table.updateSpec().addField(Expressions.bucket("id", 4)).commit();
    Rows.append(table, Rows.of(table.schema(), 2, "new", null, "b"));
    String[] expected = {"1 kept {'w': 0.5, 'h': NULL}", "2 new b"};
    String rows = "SELECT concat_ws(' ', id, a, size, b) FROM t ORDER BY id";

    load(catalog.location()).run();
    assertThat(copy.query(rows)).containsExactly(expected);

    assertThat(register().notices()).singleElement().asString().contains("may delete them");
    assertThat(Lake.at(lake).files(List.of()))
        .extracting(Lake.DataFile::path)
        .allMatch(path -> path.contains("/warehouse/"))
        .hasSize(2);
    load(lake).where("a >= 'kept'").run();
    assertThat(copy.query(rows)).containsExactly(expected);
    assertThat(refusal(this::register).code()).isEqualTo(ErrorCode.TABLE_EXISTS);
  }

  @Test
  void aFileWithoutFieldIdsIsReadByItsFormerNamesOrRefused() {
    Table table = catalog.create("t", ORDERS, WHOLE, 2);
    Path file = folder.resolve("added.parquet");
    copy.execute("COPY (SELECT 1 AS id, 'north' AS shop) TO '%s'".formatted(file));
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(WHOLE)
                .withPath(file.toString())
                .withFileSizeInBytes(file.toFile().length())
                .withRecordCount(1)
                .build())
        .commit();
    table.updateSchema().renameColumn("shop", "branch").commit();

    load(catalog.location()).run();
    assertThat(copy.query("SELECT branch FROM t")).containsExactly("north");

    table.updateSchema().addColumn("shop", Types.StringType.get()).commit();
    assertThat(refusal(load(catalog.location()).table("u")::run))
        .hasMessageContainingAll("added.parquet", "schema.name-mapping.default");
  }

  @Test
  void whatAFileLacksComesFromItsPartitionOrADefault() {
    Table table = catalog.create("t", ORDERS, BY_SHOP, 3);
    Rows.append(
        table,
        ORDERS.select("id"),
        Rows.partition(table, order(1, "it's")),
        List.of(Rows.of(ORDERS.select("id"), 1)));
    assertThat(refusal(this::register)).hasMessageContainingAll("shop", "partition value");
    table
        .updateSchema()
        .addColumn(
            "since", Types.DateType.get(), Expressions.lit("1969-12-31").to(Types.DateType.get()))
        .commit();

    load(catalog.location()).run();

    assertThat(copy.query("SELECT concat_ws(' ', id, shop, since) FROM t"))
        .containsExactly("1 it's 1969-12-31");
  }

  @Test
  void everyTypeArrivesAsIcebergWroteIt() {
    VariantMetadata names = Variants.metadata("a");
    ShreddedObject object = Variants.object(names);
    object.put("a", Variants.of(7));
    Map<String, List<Object>> cases = new LinkedHashMap<>();
    cases.put(
        "decimal(20,3)",
        List.of(new BigDecimal("-12345678901234567.890"), "-12345678901234567.890"));
    cases.put("time", List.of(LocalTime.of(23, 59, 59, 999_999_000), "23:59:59.999999"));
    cases.put("timestamp", List.of(LocalDateTime.of(1, 1, 1, 0, 0), "0001-01-01 00:00:00"));
    cases.put(
        "timestamptz",
        List.of(OffsetDateTime.parse("2031-02-03T04:05:06+01:00"), "2031-02-03 03:05:06+00"));
    cases.put(
        "timestamp_ns",
        List.of(LocalDateTime.of(1969, 1, 1, 0, 0, 0, 9), "1969-01-01 00:00:00.000000009"));
    cases.put("uuid", List.of(new UUID(-1, 1), "ffffffff-ffff-ffff-0000-000000000001"));
    cases.put("fixed[2]", List.of(new byte[] {0, -1}, "\\x00\\xFF"));
    cases.put("variant", List.of(Variant.of(names, object), "{'a': 7}"));
    List<String> types = List.copyOf(cases.keySet());
    Schema schema =
        new Schema(
            IntStream.range(0, types.size())
                .mapToObj(i -> optional(i + 1, "c" + i, Types.fromTypeName(types.get(i))))
                .toList());
    Rows.append(
        catalog.create("t", schema, WHOLE, 3),
        Rows.of(schema, cases.values().stream().map(each -> each.get(0)).toArray()));

    load(catalog.location()).select("COLUMNS(*)::VARCHAR").run();

    assertThat(copy.query("SELECT unnest([*COLUMNS(*)]) FROM t"))
        .isEqualTo(cases.values().stream().map(each -> each.get(1)).toList());
  }

  @Test
  void whereLeavesFilesUnopenedAndAMissingOnePublishesNothing() throws IOException {
    Table table = catalog.create("t", ORDERS, BY_SHOP, 2);
    Rows.append(table, order(1, "north"), order(2, "north"));
    Rows.append(table, order(5, null));
    Files.delete(Path.of(Rows.append(table, order(8, "south")).location()));

    assertThat(ids(load(catalog.location()).where("id < 8"))).containsExactly("1", "2", "5");
    assertThat(ids(load(catalog.location()).where("shop = 'north' AND id > 1")))
        .containsExactly("2");
    assertThat(refusal(load(catalog.location())::run).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
    assertThat(copy.query("SELECT id FROM t")).containsExactly("2");
  }

  @Test
  void aFolderIsReadAtAnySnapshotAlsoAfterItHasMoved() throws IOException {
    Table table =
        new HadoopTables(new Configuration())
            .create(ORDERS, WHOLE, "file:" + folder.resolve("old place"));
    DataFile file = Rows.append(table, order(1, "a"), order(2, "b"));
    Snapshot first = table.currentSnapshot();
    table.manageSnapshots().createTag("audited", first.snapshotId()).commit();
    table.updateSchema().deleteColumn("shop").commit();
    Rows.deleteAt(table, file, 0);
    String moved = "iceberg:" + Files.move(folder.resolve("old place"), folder.resolve("orders"));

    assertThat(Load.from(moved).to(copy.location()).run().tables().get(0).columns()).hasSize(1);
    assertThat(copy.query("FROM orders")).containsExactly("2");
    for (String at :
        List.of(
            "audited",
            Long.toString(first.snapshotId()),
            Instant.ofEpochMilli(first.timestampMillis()).toString())) {
      load(moved).lakeOptions(new LakeOptions(null, null, null, at)).run();
      assertThat(copy.query("SELECT id || shop FROM t")).containsExactly("1a", "2b");
    }
    assertThat(ids(load(moved + "/metadata/v2.metadata.json"))).containsExactly("1", "2");
    assertThat(
            refusal(load(moved).lakeOptions(new LakeOptions(null, null, null, "2001-01-01"))::run))
        .hasMessageContaining("no snapshot at");
    assertThat(refusal(load("iceberg:" + folder)::run)).hasMessageContaining("has no metadata");

    Path metadata = folder.resolve("orders/metadata");
    Files.copy(metadata.resolve("v2.metadata.json"), metadata.resolve("00009-a.metadata.json"));
    assertThat(load(moved).run().tables().get(0).notices())
        .singleElement()
        .asString()
        .contains("only the catalog knows");
    Files.copy(metadata.resolve("v3.metadata.json"), metadata.resolve("00009-b.metadata.json"));
    assertThat(refusal(load(moved)::run)).hasMessageContaining("of one number");
  }

  @Test
  void aMovedTableIsReadHoweverItsOldPlaceIsSpelled() throws IOException {
    Path old = folder.resolve("old");
    Rows.append(
        new HadoopTables(new Configuration()).create(ORDERS, WHOLE, old.toString()), order(1, "a"));
    Path moved = Files.move(old, folder.resolve("orders"));
    editMetadata(moved, json -> json.put("location", "file://" + old));
    assertThat(ids(load("iceberg:" + moved))).containsExactly("1");

    try (LoadScope scope =
        new LoadScope(Resources.of(1, 256L << 20, folder, null), false, new Cancellation())) {
      StoreIo io = new StoreIo(scope.context(), new StoreSettings(Map.of(), Map.of()));
      for (String[] spelling : new String[][] {{"./t", "t/a"}, {"t", "./t/a"}, {"./t/", "./t/a"}}) {
        assertThat(io.moved(spelling[0], moved.toString()).resolve(spelling[1]))
            .isEqualTo(moved.resolve("a").toString());
      }
    }
  }

  @Test
  void aSnapshotOfVersionOneMayNameItsManifests() throws IOException {
    Path old = folder.resolve("old");
    Table table =
        new HadoopTables(new Configuration())
            .create(ORDERS, BY_SHOP, Map.of("format-version", "1"), old.toString());
    Rows.append(table, order(1, "north"));
    String manifest = table.currentSnapshot().allManifests(table.io()).get(0).path();
    Path moved = Files.move(old, folder.resolve("orders"));
    editMetadata(
        moved,
        json -> {
          ObjectNode snapshot = (ObjectNode) json.path("snapshots").get(0);
          snapshot.remove("manifest-list");
          snapshot.putArray("manifests").add(manifest);
        });
    assertThat(ids(load("iceberg:" + moved).where("shop = 'north'"))).containsExactly("1");

    editMetadata(
        moved,
        json -> json.withArray("partition-specs").addObject().put("spec-id", 1).putArray("fields"));
    assertThat(refusal(load("iceberg:" + moved)::run)).hasMessageContaining("no manifest list");
  }

  private static void editMetadata(Path table, Consumer<ObjectNode> edit) throws IOException {
    File file = table.resolve("metadata/v2.metadata.json").toFile();
    ObjectNode json = (ObjectNode) JsonUtil.mapper().readTree(file);
    edit.accept(json);
    JsonUtil.mapper().writeValue(file, json);
  }

  @Test
  void aPartitionMayBeOfTheTypeFixed() throws IOException {
    Schema schema =
        new Schema(ORDERS.findField(1), optional(2, "code", Types.FixedType.ofLength(2)));
    Table table =
        catalog.create("t", schema, PartitionSpec.builderFor(schema).identity("code").build(), 2);
    Schema id = schema.select("id");
    Rows.append(
        table,
        id,
        Rows.partition(table, Rows.of(schema, 1, new byte[] {'h', -1})),
        List.of(Rows.of(id, 1)));
    Rows.append(table, Rows.of(schema, 2, null));

    load(catalog.location()).run();
    assertThat(copy.query("SELECT hex(code) FROM t ORDER BY id")).containsExactly("68FF", null);

    for (ManifestFile manifest : table.currentSnapshot().allManifests(table.io())) {
      dropLengthsOfFixed(Path.of(manifest.path().replaceFirst("^file:", "")));
    }
    load(catalog.location()).run();
    assertThat(copy.query("SELECT hex(code) FROM t ORDER BY id")).containsExactly("68FF", null);
  }

  /**
   * Makes a manifest of the Java library's one that follows the specification, as PyIceberg's do.
   */
  private static void dropLengthsOfFixed(Path manifest) throws IOException {
    GenericDatumReader<Object> reader =
        new GenericDatumReader<>() {
          @Override
          public void setSchema(org.apache.avro.Schema stored) {
            super.setSchema(
                new Parser().parse(stored.toString().replace("\"size\":2", "\"size\":3")));
          }
        };
    GenericDatumWriter<Object> withoutLengths =
        new GenericDatumWriter<>() {
          @Override
          protected void writeFixed(org.apache.avro.Schema schema, Object value, Encoder out)
              throws IOException {
            out.writeFixed(((GenericFixed) value).bytes(), 1, 2);
          }
        };
    try (DataFileStream<Object> entries =
            new DataFileStream<>(new ByteArrayInputStream(Files.readAllBytes(manifest)), reader);
        DataFileWriter<Object> writer = new DataFileWriter<>(withoutLengths)) {
      entries.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> writer.setMeta(key, entries.getMeta(key)));
      writer.create(entries.getSchema(), manifest.toFile());
      for (Object entry : entries) {
        writer.append(entry);
      }
    }
  }

  @Test
  void aWholeLakeGoesToIcebergInAStoreAndBack() {
    String rows =
        "SELECT range AS id, range / 8 AS x, {l: [range], d: DATE '2031-02-03'} AS n FROM range(100)";
    Load.query(rows).to(lake).table("orders").run();
    Load.query(rows).to(lake).table("sales.returns").run();
    try (S3Server.Bucket bucket = S3Server.shared().newBucket()) {
      TestCatalog remote = TestCatalog.in(bucket);
      String back = "ducklake:" + folder.resolve("back.ducklake");

      Load.from(lake).to(remote.location()).run();
      assertThat(remote.values("sales.returns", "x")).hasSize(100).endsWith("12.375");
      Load.from(remote.location()).to(back).run();

      assertThat(Load.from(lake).to(back).verify())
          .hasSize(2)
          .allMatch(dev.waybill.Comparison::equal);
      assertThat(
              Lake.at("ducklake:" + folder.resolve("third.ducklake"))
                  .registerTables(remote.location(), List.of("sales.*"), "mine")
                  .rows())
          .isEqualTo(100);
      LoadException denied =
          refusal(
              load(remote.location()
                          + "?store.access_key_id="
                          + S3Server.KEY_ID
                          + "&store.secret_access_key=wr0ng")
                      .fromTable("orders")
                  ::run);
      assertThat(denied.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
      assertThat(denied).hasMessageNotContaining("wr0ng");
    }
  }
}
