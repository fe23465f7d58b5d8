package dev.waybill.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbSourceTest {
  @TempDir Path folder;
  private DuckDbTestTarget source;
  private DuckDbTestTarget copy;

  @BeforeEach
  void fillSource() {
    source = new DuckDbTestTarget(folder.resolve("shop.duckdb"));
    copy = new DuckDbTestTarget(folder.resolve("copy.duckdb"));
    source.execute(
        """
        CREATE SCHEMA "old sales";
        CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(9,2) NOT NULL);
        INSERT INTO orders VALUES (1, 10.50), (2, 99.99);
        CREATE TABLE "old sales".orders AS SELECT 7 AS id;
        COMMENT ON TABLE orders IS 'it''s all orders';
        COMMENT ON COLUMN orders.total IS 'in euros';
        CREATE VIEW large (n) AS SELECT id FROM orders WHERE total > 50;
        COMMENT ON VIEW large IS 'over fifty';
        CREATE VIEW "old sales".all_large AS SELECT n FROM large UNION ALL SELECT id FROM orders;
        CREATE VIEW count_large AS SELECT count(*) AS n FROM "old sales".all_large;
        CREATE MACRO twice(x) AS x * 2;
        CREATE VIEW doubled AS SELECT twice(id) AS id FROM orders;
        CREATE VIEW qualified AS SELECT id FROM shop.main.orders
        """);
  }

  private Load load() {
    return Load.from(source.location()).to(copy.location());
  }

  @Test
  void aWholeDatabaseArrivesWithItsViewsAndComments() {
    load().keepKeys().run();

    assertThat(
            copy.query(
                "SELECT schema_name || '.' || view_name FROM duckdb_views() WHERE NOT internal"))
        .containsExactlyInAnyOrder(
            "main.large", "old sales.all_large", "main.count_large", "main.qualified");
    assertThat(copy.query("FROM \"old sales\".all_large ORDER BY 1")).containsExactly("2", "7");
    assertThat(copy.query("FROM doubled UNION ALL FROM qualified UNION ALL FROM count_large"))
        .containsExactly("2", "4", "1", "2", "2");
    assertThat(
            copy.query(
                "SELECT comment FROM (FROM duckdb_tables() UNION BY NAME FROM duckdb_views() UNION BY NAME FROM duckdb_columns()) WHERE NOT internal AND comment IS NOT NULL"))
        .containsExactlyInAnyOrder("it's all orders", "in euros", "over fifty");
    assertThat(
            copy.query(
                "SELECT constraint_type || constraint_column_names::VARCHAR FROM duckdb_constraints() WHERE schema_name <> '_waybill'"))
        .containsExactlyInAnyOrder("NOT NULL[id]", "NOT NULL[total]", "PRIMARY KEY[id]");
    assertThat(load().verify()).hasSize(7).allMatch(Comparison::equal);
  }

  @Test
  void aWholeDatabaseCanBeReplaced() {
    load().run();
    source.execute("DELETE FROM orders WHERE id = 2");

    load().mode(Mode.REPLACE).run();

    assertThat(copy.query("FROM count_large")).containsExactly("1");
  }

  @Test
  void patternsChooseTablesAndTokensNameThem() {
    load()
        .fromTable("*.ORD*")
        .fromTable("large")
        .exclude("main.orders")
        .table("{database}_{schema}_{table}")
        .run();

    assertThat(copy.tables()).containsExactly("shop_main_large", "shop_old sales_orders");
  }

  @Test
  void aPatternThatMatchesNothingListsTheTables() {
    assertThat(TargetTestBase.refusal(load().fromTable("orders").fromTable("ordrs")))
        .hasMessageContainingAll("\"ordrs\"", "main.orders");
    assertThat(copy.tables()).isEmpty();
  }

  @Test
  void twoTablesNeverShareAName() {
    assertThat(TargetTestBase.refusal(load().fromTable("*.orders").table("{table}")))
        .hasMessageContaining("would both become the table orders");
  }

  @Test
  void aValueThatDoesNotFitIsNamedByItsKey() {
    copy.execute("CREATE TABLE orders (id INTEGER, total DECIMAL(9,1))");

    assertThat(TargetTestBase.refusal(load().fromTable("orders").mode(Mode.APPEND)))
        .hasMessageContainingAll("table main.orders at id = 2", "\"99.99\"");
  }
}
