package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import dev.waybill.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small commits, which the catalog holds in place of a file. */
class InliningTest {
  private static final String TYPED =
      """
      SELECT * FROM (VALUES
        (1, true, (-128)::TINYINT, 18446744073709551615::UBIGINT, 4294967295::UINTEGER, 0.1::FLOAT, 'nan'::DOUBLE,
          -12345678901234567890.123456789::DECIMAL(38,9), 'it''s \\ "größe"', '\\x00\\xFF'::BLOB, DATE '0044-03-15 (BC)',
          TIME '23:59:59.999999', TIMESTAMP 'infinity', TIMESTAMPTZ '2031-05-06 07:08:09.5+02',
          TIMESTAMP_NS '2031-05-06 07:08:09.123456789', UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7', '{"a":  1}'::JSON,
          ['NULL', NULL, 'a, b]'], {'x': '''', 'y': [1.5::DOUBLE]}, MAP {'k=': DATE '2031-01-01'}),
        (2, false, 0, 0, 0, '-inf', 1e-320, 0, '', '', DATE '2031-05-06', TIME '00:00:00', TIMESTAMP '1969-12-31 23:59:59.000001',
          NULL, NULL, NULL, 'null', [], {'x': NULL, 'y': NULL}, MAP {}))
        AS t(id, b, i, ub, ui, f, d, n, s, bytes, day, clock, ts, tz, ns, u, j, list, struct, map)""";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyTypeComesBackBeforeAndAfterItIsFlushed(CatalogDialect catalog) {
    TestLake lake = new TestLake(catalog, folder);
    lake.append(TYPED).run();
    lake.append(TYPED).run();
    assertThat(lake.files()).hasSize(1);
    // Each row is there twice: once from the first load's file.
    String twice = "SELECT count(*) FROM t GROUP BY CAST(t AS VARCHAR)";
    assertThat(lake.select(twice)).containsExactly("2", "2");
    if (System.getenv(Extension.VARIABLE) != null && Extension.catalogs().contains(catalog)) {
      assertThat(new Extension(lake).run(twice)).containsExactly("2", "2");
    }

    assertThat(lake.commands().compact(UpkeepOptions.DEFAULT).flushedRows()).isEqualTo(2);

    assertThat(
            lake.summary(
                "count(*), count(DISTINCT row(*COLUMNS('^[a-z]{1,4}$|bytes|clock|struct'))::VARCHAR)"))
        .isEqualTo("4|2");
  }

  @Test
  void theLakesLimitDecides() {
    TestLake lake = new TestLake(CatalogDialect.SQLITE, folder);
    IntUnaryOperator filesAfter =
        rows -> {
          lake.append("SELECT range AS id FROM range(%s)".formatted(rows)).run();
          return lake.files().size();
        };
    assertThat(IntStream.of(1, 10, 11).map(filesAfter)).containsExactly(1, 1, 2);
    lake.execute(
        "INSERT INTO ducklake_metadata VALUES ('data_inlining_row_limit', '0', NULL, NULL)");
    assertThat(filesAfter.applyAsInt(1)).isEqualTo(3);
    assertThat(lake.summary("count(*)")).isEqualTo("23");
  }

  @Test
  void aTextThatPostgresqlCannotHoldGoesToAFile() {
    TestLake lake = new TestLake(CatalogDialect.POSTGRESQL, folder);
    lake.append("SELECT 'a' AS s").run();
    lake.append("SELECT 'a' || chr(0) AS s").run();
    assertThat(lake.files()).hasSize(2);
    assertThat(lake.summary("sum(length(s))")).isEqualTo("3");
  }

  @Test
  void thoseWhoReadTheCatalogReadItsInlinedRowsAndAWriterWhoMayNotCreateTablesWritesFiles() {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    String reader = PostgresServer.shared().newUser("secret");
    String writer = PostgresServer.shared().newUser("secret");
    Function<String, Load> append =
        url ->
            Load.query("SELECT 1 AS id")
                .to("ducklake:" + url)
                .table("t")
                .mode(Mode.APPEND)
                .lakeOptions(new LakeOptions(folder + "/", null, null, null));
    append.apply(database.url()).run();
    database.execute(
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC; GRANT SELECT ON ALL TABLES IN SCHEMA public TO %s; GRANT ALL ON ALL TABLES IN SCHEMA public TO %s"
            .formatted(reader, writer));

    append.apply(database.url(writer, "secret")).run();
    append.apply(database.url()).run();

    assertThat(database.rows("SELECT count(*) FROM ducklake_data_file")).containsExactly("2");
    assertThat(TestLake.read(Load.from("ducklake:" + database.url(reader, "secret")))).hasSize(3);
  }
}
