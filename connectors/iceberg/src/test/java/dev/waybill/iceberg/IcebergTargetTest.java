package dev.waybill.iceberg;

import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.files.disk.Disk;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IcebergTargetTest extends TargetTestBase {
  private TestCatalog catalog;

  @BeforeEach
  void serveCatalog() {
    catalog = new TestCatalog(folder.resolve("warehouse"));
  }

  @Override
  protected TestTarget target() {
    return catalog;
  }

  private static OutputOptions partitionedBy(List<String> keys) {
    return new OutputOptions(keys, null, null);
  }

  @Test
  void aLoadIsOneSnapshotWhoseStatisticsLetIcebergSkipFiles() {
    String rows =
        "SELECT range::INTEGER AS id, range / 4 AS x, 'a long text that is cut ' || range AS s, {d: DATE '1969-12-30' + range::INTEGER} AS n, [range] AS l FROM range(%s)";
    load(rows.formatted("3")).run();
    Long snapshot = load(rows.formatted("5, 8")).mode(Mode.APPEND).run().snapshot();

    Table table = catalog.table("t");
    assertThat(table.snapshots()).hasSize(2);
    assertThat(snapshot).isEqualTo(table.currentSnapshot().snapshotId());
    for (Expression one :
        List.of(
            Expressions.equal("id", 2),
            Expressions.lessThan("x", 0.0001),
            Expressions.equal("n.d", "1969-12-30"))) {
      assertThat(Rows.files(table, one)).as("%s", one).hasSize(1);
      assertThat(Rows.read(table, one)).as("%s", one).hasSize(1);
    }
    assertThat(Rows.read(table, Expressions.equal("s", "a long text that is cut 7"))).hasSize(1);
    assertThat(Rows.files(table, Expressions.or(Expressions.isNull("id"), Expressions.isNaN("x"))))
        .isEmpty();
    assertThat(Rows.files(table, Expressions.startsWith("s", "b"))).isEmpty();
  }

  @Test
  void everyRowIsInThePartitionThatIcebergComputesForIt() {
    String rows =
        """
        SELECT id, id - 3 AS n, (id - 3.25)::DECIMAL(9,2) AS price, s, encode(s) AS b, md5(s)::UUID AS u, t, t AS t2, t::DATE AS d, t::DATE AS d2,
          (t || '+00')::TIMESTAMPTZ AS z, (t || '+00')::TIMESTAMPTZ AS z2, t::TIME AS clock, id / 2 AS x,
          CASE WHEN year(t) > 1900 THEN t::TIMESTAMP_NS END AS fine
        FROM (SELECT id, s, t::TIMESTAMP AS t FROM (VALUES (1, 'a/🦆b', '1969-12-31 23:59:59.999999'), (2, '', '1970-01-01'), (3, NULL, NULL),
          (4, 'NULL', '2031-02-28 23:30:00'), (5, 'é', '0044-03-15 (BC) 01:00:00')) AS v(id, s, t))""";
    List<List<String>> specs =
        List.of(
            List.of(
                "s",
                "year(t)",
                "month(d)",
                "day(d2)",
                "day(z)",
                "hour(z2)",
                "hour(t2)",
                "day(fine)",
                "truncate(2, n)",
                "truncate(50, price)",
                "x"),
            List.of(
                "bucket(7, id)",
                "bucket(7, price)",
                "truncate(3, s)",
                "bucket(7, b)",
                "bucket(7, u)",
                "bucket(7, t)",
                "bucket(7, d)",
                "z",
                "d2",
                "clock",
                "bucket(7, fine)"));
    for (List<String> keys : specs) {
      String name = "t" + specs.indexOf(keys);
      load(rows)
          .table(name)
          .outputOptions(partitionedBy(keys))
          .timeZone(java.time.ZoneId.of("Asia/Tokyo"))
          .run();
      Table table = catalog.table(name);
      List<Record> all = Rows.read(table, Expressions.alwaysTrue());
      assertThat(all).hasSize(5);
      for (Record row : all) {
        assertThat(Rows.files(table, Expressions.equal("id", row.getField("id"))))
            .singleElement()
            .extracting(task -> table.spec().partitionToPath(task.file().partition()))
            .isEqualTo(Rows.partition(table, row).toPath());
      }
      // Identity values are read from the manifests, by both.
      assertThat(catalog.values(name, "s")).containsExactly("a/🦆b", "", null, "NULL", "é");
      assertThat(catalog.values(name, "z").get(3)).isEqualTo("2031-02-28T23:30:00Z");
      assertThat(load(rows).table(name).verify()).allMatch(dev.waybill.Comparison::equal);
    }
    assertThat(
            refusal(
                load(rows)
                    .table("t0")
                    .mode(Mode.APPEND)
                    .outputOptions(partitionedBy(List.of("id")))))
        .hasMessageContaining("not partitioned as");
    assertThat(refusal(load(rows).outputOptions(partitionedBy(List.of("month(s)")))))
        .hasMessageContainingAll("month(s)", "string");
  }

  @Test
  void anotherWritersTableKeepsItsIdsDefaultsAndRules() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "gone", Types.StringType.get()),
            required(2, "id", Types.IntegerType.get()),
            optional(3, "tags", Types.ListType.ofRequired(6, Types.StringType.get())),
            NestedField.required("shop")
                .withId(4)
                .ofType(Types.StringType.get())
                .withWriteDefault(Expressions.lit("north"))
                .build(),
            optional(5, "hash", Types.FixedType.ofLength(2)));
    Table table =
        catalog.create("t", schema, PartitionSpec.builderFor(schema).bucket("id", 2).build(), 3);
    Rows.deleteAt(
        table,
        Rows.append(
            table,
            Rows.of(table.schema(), "x", 7, null, "south"),
            Rows.of(table.schema(), "y", 7, null, "south")),
        0);
    table.updateSchema().deleteColumn("gone").commit();

    load("SELECT 1 AS id, ['a'] AS tags").mode(Mode.APPEND).run();
    assertThat(catalog.values("t", "shop")).containsExactly("north", "south");
    assertThat(Rows.read(catalog.table("t"), Expressions.equal("id", 1))).hasSize(1);
    assertThat(refusal(load("SELECT 2 AS id, ['a', NULL] AS tags").mode(Mode.APPEND)))
        .hasMessageContainingAll("tags", "NULL where");
    assertThat(refusal(load("SELECT NULL::INTEGER AS id").mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(refusal(load("SELECT 2 AS id, 'ab'::BLOB AS hash").mode(Mode.APPEND)))
        .hasMessageContainingAll("hash", "fixed[2]");

    load("SELECT 3000000000 AS id, {a: 1} AS note").mode(Mode.REPLACE).evolve().run();
    assertThat(catalog.values("t", "id")).containsExactly("3000000000");
    assertThat(catalog.values("t", "note")).containsExactly("{\"a\":1}");
  }

  @Test
  void loadIdsAndCursorsAreKeptAndFollowARollback() throws IOException {
    Path csv = Files.writeString(folder.resolve("t.csv"), "id\n1\n");
    Supplier<Load> load =
        () -> Load.from(csv).to(catalog.location()).table("history").mode(Mode.APPEND).cursor("id");
    long first = requireNonNull(load.get().loadId("night 1").run().snapshot());
    Files.writeString(csv, "id\n1\n2\n");
    assertThat(load.get().loadId("night 1").run().status())
        .isEqualTo(Waybill.Status.ALREADY_LOADED);
    load.get().loadId("night 2").run();

    assertThat(catalog.values("history", "id")).containsExactly("1", "2");
    assertThat(catalog.table("history").properties())
        .containsEntry("write.metadata.delete-after-commit.enabled", "true");
    assertThat(History.of(catalog.location(), 5)).hasSize(2).first().asString().contains("night 2");
    catalog.table("history").manageSnapshots().rollbackTo(first).commit();
    assertThat(refusal(load.get().loadId("night 2"))).hasMessageContaining("--mode replace");
  }

  @Test
  void anIdCountsForEachTableWhateverBecomesOfTheOthers() {
    Load first = load("SELECT 1 AS id").table("a").mode(Mode.APPEND).loadId("x");
    Load second = load("SELECT 1 AS id").mode(Mode.APPEND).loadId("x");
    first.run();
    second.run();
    catalog.backend.dropTable(TableIdentifier.of("default", "a"), false);

    assertThat(second.run().status()).isEqualTo(Waybill.Status.ALREADY_LOADED);
    first.run();

    assertThat(ids()).containsExactly("1");
    assertThat(catalog.values("a", "id")).containsExactly("1");
  }

  @Test
  void aReplaceDoesNotCountRowsThatWereDeletedBefore() throws IOException {
    Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
    Table table = catalog.create("t", schema, PartitionSpec.unpartitioned(), 3);
    Rows.deleteAt(
        table, Rows.append(table, Rows.of(schema, 1), Rows.of(schema, 2), Rows.of(schema, 3)), 0);

    assertThat(load("SELECT 9 AS id").mode(Mode.REPLACE).run().tables().get(0).rowsRemoved())
        .isEqualTo(2);
  }

  @Test
  void oneTablesHistoryQuotesNoValueOfAnother() throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("a.csv"), "id,qty\n" + "1,5\n".repeat(200) + "2,secret\n");
    Files.writeString(in.resolve("b.csv"), "id\n1\n");

    Waybill waybill = Load.from(in).to(catalog.location()).table("{file}").run();

    assertThat(JsonWaybill.of(waybill)).contains("secret");
    assertThat(History.of(catalog.location(), 5))
        .singleElement()
        .asString()
        .doesNotContain("secret");
  }

  @Test
  void newFilesAreAsPrivateAsTheTablesOldOnes() throws IOException {
    Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rw-------");
    load("SELECT 1 AS id").run();
    Path data = folder.resolve("warehouse/default/t/data");
    Files.setPosixFilePermissions(Disk.children(data).get(0), mode);

    load("SELECT 2 AS id").mode(Mode.APPEND).run();

    assertThat(Disk.children(data))
        .hasSize(2)
        .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file)).isEqualTo(mode));
  }

  @Test
  void aQueryReadsTheTargetsOwnTables() {
    load("SELECT 1 AS id").table("sales.t").run();
    load("SELECT id + 1 AS id FROM sales.t").run();
    assertThat(ids()).containsExactly("2");
  }

  @Test
  void aFirstFormatTableWhoseOnlyPartitionKeyWasDroppedTakesRows() {
    Schema schema = new Schema(optional(1, "id", Types.IntegerType.get()));
    catalog
        .create("t", schema, PartitionSpec.builderFor(schema).identity("id").build(), 1)
        .updateSpec()
        .removeField("id")
        .commit();
    load("SELECT 1 AS id").mode(Mode.APPEND).run();
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void aFolderIsNoTarget() {
    assertThat(refusal(load("SELECT 1").to("iceberg:" + folder)))
        .hasMessageContaining("is no catalog");
  }
}
