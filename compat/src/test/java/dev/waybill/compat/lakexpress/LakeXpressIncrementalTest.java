package dev.waybill.compat.lakexpress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import java.io.File;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LakeXpressIncrementalTest extends JobTestBase {
  private JobFixture.Ran sync(String spec) {
    return site.flat("--output_dir OUT -i orders --incremental_table sales.orders:" + spec);
  }

  @ParameterizedTest
  @ValueSource(strings = {"internal", "external"})
  void eachRowArrivesOnce(String method) {
    String spec =
        "changed:datetime --incremental_safety_lag 3600 --publish_target duck --publish_schema_pattern s --publish_method "
            + method;
    site.change("INSERT INTO sales.orders VALUES (3, 0, NULL), (4, 0, now())");
    sync(spec).exited(0, "exported 3 rows");
    sync(spec).exited(0, "exported 0 rows");
    site.change("INSERT INTO sales.orders VALUES (5, 0, '2001-01-02 00:00:00.000001+00')");
    sync(spec.replace("3600", "0")).exited(0, "exported 2 rows");
    assertThat(site.published("SELECT id FROM s.orders ORDER BY id"))
        .containsExactly("1", "2", "3", "4", "5");
  }

  @ParameterizedTest
  @ValueSource(strings = {" --publish_method internal", "!upsert"})
  void laterRowsWithoutAValueArriveOnce(String publishing) {
    String spec =
        "changed:datetime:e" + publishing + " --publish_target duck --publish_schema_pattern s";
    sync(spec).exited(0, "exported 2 rows");
    for (int id : new int[] {3, 4}) {
      site.change("INSERT INTO sales.orders VALUES (%s, 0, NULL)".formatted(id));
      sync(spec).exited(0, "exported 1 row");
    }
    assertThat(site.published("SELECT id FROM s.orders ORDER BY id"))
        .containsExactly("1", "2", "3", "4");
  }

  @Test
  void theFilesTellTheWatermarkThatTheLogHasLost() {
    site.flat("--output_dir OUT -i orders").exited(0);
    site.change("INSERT INTO sales.orders VALUES (3)");
    sync("id:auto").exited(0, "exported 1 row");
    // As after a crash between the files' commit and the log's.
    site.log("UPDATE _waybill_lx_watermarks SET watermark = '2'");
    site.change("INSERT INTO sales.orders VALUES (4)");
    sync("id:auto").exited(0, "exported 1 row");
    site.change("INSERT INTO sales.orders VALUES (5)");
    site.flat("--output_dir OUT -i orders").exited(0);
    sync("id:auto").exited(0, "exported 0 rows");
    assertThat(site.files("sales/orders", "id")).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void rowsThatComeLaterWithTheWatermarksValueArriveOnce() {
    String flags =
        "--target_storage_id s3 -i orders --publish_target duck --publish_method internal --incremental_table orders:changed:datetime";
    site.flat(flags).exited(0);
    site.change(
        "UPDATE sales.orders SET total = 9; INSERT INTO sales.orders VALUES (3, 0, '2001-01-02+00'), (4, 0, '2001-01-03+00')");
    site.flat(flags).exited(0, "exported 2 rows");
    assertThat(site.published("SELECT id FROM sales.orders ORDER BY id"))
        .containsExactly("1", "2", "3", "4");
  }

  @Test
  void withoutAKeyTheRestOfADayIsKnownByAllItsValues() {
    site.change("CREATE TABLE hr.visits AS SELECT 'Ann' AS name, DATE '2001-01-01' AS day");
    String flags = "--output_dir OUT -i visits --incremental_table visits:day:date";
    site.flat(flags).exited(0);
    site.change("INSERT INTO hr.visits VALUES ('Ann', '2001-01-01'), (NULL, '2001-01-01')");
    site.flat(flags + ":e").exited(0, "exported 0 rows");
    site.flat(flags).exited(0, "exported 2 rows");
    site.change("UPDATE hr.visits SET name = 'Bo' WHERE name IS NULL");
    site.flat(flags).exited(0, "exported 0 rows", "have changed");
    assertThat(site.files("hr/visits", "name")).containsExactly("Ann", "Ann", "null");

    site.change("UPDATE hr.visits SET day = day + 1; ALTER TABLE hr.visits ADD note text");
    site.flat(flags).exited(41, "has no column", "once without its --incremental_table");
    site.change("ALTER TABLE hr.visits DROP note");
    site.flat(flags).exited(0, "exported 3 rows");
  }

  @Test
  void withoutAKeyRowsOfEveryTypeAreRecognisedInTheFiles() {
    site.change(
        """
        CREATE TYPE mood AS ENUM ('glad');
        CREATE TABLE hr.visits AS SELECT day, 1.50::numeric AS n, 0.1::real AS r, 2::smallint AS s,
          gen_random_uuid() AS u, '{"a": 1.0}'::jsonb AS j, 'ab'::bytea AS b, ARRAY[1, NULL] AS a,
          'glad'::mood AS m, now() AS z, localtime AS t, 'x'::char(3) AS c, interval '1 mon 2 days 3 s' AS i
        FROM (VALUES (DATE '2001-01-01'), (NULL)) AS days (day)""");
    String flags = "--output_dir OUT -i visits --incremental_table visits:day:date";
    site.flat(flags).exited(0, "exported 2 rows");
    site.change("INSERT INTO hr.visits SELECT * FROM hr.visits");

    site.flat(flags).exited(0, "exported 2 rows");
    site.flat(flags).exited(0, "exported 0 rows");

    // No history, and no file for an export without rows.
    assertThat(site.out().resolve("hr/visits").toFile().list()).hasSize(2);
  }

  @Test
  void rowsAtAWatermarkWhoseFilesAreGoneAreNotExportedAgain() {
    sync("changed:datetime").exited(0, "exported 2 rows");
    for (File file : site.out().resolve("sales/orders").toFile().listFiles()) {
      assertThat(file.delete()).isTrue();
    }
    sync("changed:datetime").exited(0, "exported 0 rows");
    site.change("INSERT INTO sales.orders VALUES (3, 0, '2001-01-03+00')");

    sync("changed:datetime --print-command")
        .exited(0, "--cursor changed --cursor-from", "--boundary none");
    sync("changed:datetime").exited(0, "exported 1 row");

    assertThat(site.files("sales/orders", "id")).containsExactly("3");
  }

  @Test
  void upsertReplacesRowsByKeyFromItsStart() {
    String spec = "CHANGED:auto:i@2001-01-02!upsert --publish_target duck";
    sync(spec).exited(0, "exported 1 row");
    site.change(
        "UPDATE sales.orders SET total = 9 WHERE id = 2; INSERT INTO sales.orders VALUES (3, 3, '2001-01-03+00')");
    sync(spec).exited(0, "exported 2 rows");
    assertThat(site.published("SELECT id, total FROM EXT_sales.orders ORDER BY id"))
        .containsExactly("2|9.00", "3|3.00");
  }

  @Test
  void deleteInsertReplacesRowsInALake() {
    site.file("lake", "duckdb", "shop.ducklake");
    String spec = "changed:datetime!delete_insert --publish_target lake";
    sync(spec).exited(0);
    site.change("UPDATE sales.orders SET total = 9, changed = '2001-02-01' WHERE id = 1");
    sync(spec).exited(0, "exported 1 row");
    Load.from("ducklake:" + site.folder.resolve("shop.ducklake"))
        .to(site.folder.resolve("reports.duckdb"))
        .run();
    assertThat(site.published("SELECT id, total FROM EXT_sales.orders ORDER BY id"))
        .containsExactly("1|9.00", "2|null");
  }

  @Test
  void anEmptyTableIsPublishedAndFilledLater() {
    site.change("DELETE FROM sales.orders");
    String spec = "id:bigint --publish_target duck --publish_method internal";
    sync(spec).exited(0);
    site.change("INSERT INTO sales.orders VALUES (-1)");
    sync(spec).exited(0);
    assertThat(site.published("SELECT id FROM sales.orders")).containsExactly("-1");
  }

  @Test
  void aSpecThatDoesNotFitItsTableStopsTheRunBeforeAnyExport() {
    sync("nothing:int").exited(10, "has no column");
    sync("id:date").exited(10, "INTEGER");
    sync("id:int@1;DROP").exited(10, "cannot start at");
    site.flat("--output_dir OUT --incremental_table sales.oders:id:int").exited(10, "sales.oders");
    site.change("ALTER TABLE sales.orders DROP CONSTRAINT orders_pkey");
    sync("id:int!delete_insert --publish_target duck").exited(10, "no primary key");
    assertThat(site.out()).doesNotExist();
  }
}
