package dev.waybill.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.testkit.storage.FaultProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest extends BucketTest {
  private Path lake() {
    return folder.resolve("lake [1]");
  }

  private Load view(String name, int value) {
    return Load.query("SELECT " + value + " AS n")
        .to(database())
        .table(name)
        .mode(Mode.REPLACE)
        .via(lake().toString())
        .publishViews();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> paths = Files.walk(lake())) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private Load shop() throws IOException {
    sql(
        """
        CREATE SCHEMA sales;
        CREATE TABLE sales.orders (id BIGINT NOT NULL, region VARCHAR);
        INSERT INTO sales.orders VALUES (1, '007'), (2, NULL);
        COMMENT ON TABLE sales.orders IS 'all orders';
        CREATE TABLE sales.empty (id BIGINT, region VARCHAR)
        """);
    return Load.from(Files.move(database(), folder.resolve("shop.duckdb")))
        .to(database())
        .table("{subpath}_{schema}.{table}")
        .subPath("eu/daily")
        .outputOptions(new OutputOptions(List.of("region"), null, null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"local views", "local tables", "stored tables"})
  void publishesADatabase(String kind) throws IOException {
    Load load = shop().via(kind.contains("local") ? lake().toString() : bucket.url("lake"));
    run(kind.contains("views") ? load.publishViews() : load.publishTables());
    refusal(ErrorCode.TABLE_EXISTS, load);
    run(load.mode(Mode.REPLACE).verifyValues());
    assertThat(sql("SELECT concat(id, ' ', region) FROM eu_daily_sales.orders ORDER BY id"))
        .containsExactly("1 007", "2 ");
    assertThat(sql("SELECT count(region) FROM eu_daily_sales.empty")).containsExactly("0");
    assertThat(
            sql(
                "SELECT comment FROM duckdb_%s() WHERE comment > ''"
                    .formatted(kind.split(" ", -1)[1])))
        .containsExactly("all orders");
    refusal(
        ErrorCode.TABLE_EXISTS,
        kind.contains("views") ? load.publishTables() : load.publishViews());
  }

  @Test
  void publishesAFolderWhereItLies() throws IOException {
    Load export = Load.query("SELECT 7 AS id").to(lake() + "/").table("t").mode(Mode.APPEND);
    run(export);
    run(export);
    Load load = Load.from(lake().resolve("t")).to(database());
    List<Path> before = files();
    assertThat(run(load.table("v").publishViews()).rowsLoaded()).isEqualTo(2);
    refusal(ErrorCode.TABLE_EXISTS, load);
    run(load.table("t").publishTables());
    assertThat(sql("SELECT sum(id) FROM (FROM v UNION ALL FROM t)")).containsExactly("28");
    assertThat(files()).isEqualTo(before);

    refusal(ErrorCode.INVALID_OPTION, load.table("filtered").where("id = 1"));
    run(export.table("other"));
    refusal(ErrorCode.INVALID_OPTION, Load.from(lake()).to(database()).publishViews());
  }

  @Test
  void aViewOverAStoreNamesItsRunsObjectsAndNoSecret() {
    run(view("v", 1).via(bucket.url("lake")).subPath("daily"));
    String id = run(view("v", 2).via(bucket.url("lake")).subPath("daily")).loadId();
    String key = "lake/daily/v/%s/part-%<s-00000.parquet".formatted(id);
    assertThat(bucket.keys()).hasSize(2).contains(key);
    assertThat(sql("SELECT sql FROM duckdb_views() WHERE view_name = 'v'").get(0))
        .contains("read_parquet(list_value('s3://%s/%s')".formatted(bucket.name(), key))
        .doesNotContain(bucket.secret());
    run(view("v", 3).via(bucket.url("lake")));
    assertThat(bucket.keys()).hasSize(2).contains(key);
  }

  @Test
  void removesOnlyWhatTheSameViewNamedTwoRunsAgo() throws IOException {
    run(view("sales_20310101", 0));
    run(view("sales", 1));
    Path first = files().get(0);
    run(view("sales", 2));
    assertThat(first).exists();

    Path copy = Files.copy(database(), folder.resolve("copy.duckdb"));
    for (int run = 0; run < 2; run++) {
      run(view("sales", 9).to(copy));
    }
    assertThat(files()).hasSize(5);

    run(view("sales", 3));
    assertThat(first.getParent()).doesNotExist();
    assertThat(files()).hasSize(5);
    assertThat(sql("FROM sales UNION ALL FROM sales_20310101")).containsExactly("3", "0");
  }

  @Test
  void aFailedRunPublishesNothingAndRemovesItsFiles() throws IOException {
    run(view("v", 1));
    List<Path> before = files();
    refusal(ErrorCode.CHECK_FAILED, view("v", 2).check("n = 1"));
    sql("ALTER TABLE _waybill.loads ADD COLUMN blocker INTEGER");
    refusal(ErrorCode.INVALID_SQL, view("v", 3));
    refusal(ErrorCode.INVALID_SQL, view("v", 3).via(bucket.url("lake")));
    bucket.proxy().answer("^GET .*parquet", FaultProxy.ALWAYS, 503);
    refusal(ErrorCode.SOURCE_FAILED, view("t", 4).via(bucket.url("lake")).publishTables());
    assertThat(files()).isEqualTo(before);
    assertThat(bucket.keys()).isEmpty();
    assertThat(sql("FROM v")).containsExactly("1");
  }

  @Test
  void refusesOptionsThatMakeNoSense() {
    refusal(ErrorCode.INVALID_OPTION, view("v", 1).mode(Mode.APPEND));
    refusal(ErrorCode.INVALID_OPTION, view("v", 1).subPath("../up"));
    refusal(ErrorCode.INVALID_OPTION, view("{subpath}", 1));
    refusal(ErrorCode.INVALID_OPTION, view("v", 1).to(folder + "/out/"));
    refusal(ErrorCode.INVALID_OPTION, Load.query("SELECT 1").to(database()).publishViews());
    assertThat(lake()).doesNotExist();
  }
}
