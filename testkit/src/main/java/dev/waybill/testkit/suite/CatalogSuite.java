package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.Route;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which tables a source gives and with what constraints, and which queries it refuses. */
abstract class CatalogSuite extends SqlSourceSuite {
  CatalogSuite(SqlSourceConformance system, Route route) {
    super(system, route);
  }

  private void createEmpty(String... tables) {
    for (String table : tables) {
      execute("CREATE TABLE %s (id INTEGER)".formatted(table));
    }
  }

  @Test
  void viewsThatALoadLeavesOutAreNamed() {
    createOrders();
    execute("CREATE VIEW seen AS SELECT id FROM orders");

    List<String> notices =
        load().run().tables().stream().flatMap(table -> table.notices().stream()).toList();

    if (!copy().read("SELECT view_name FROM duckdb_views() WHERE NOT internal").contains("seen")) {
      assertThat(notices)
          .anySatisfy(
              notice ->
                  assertThat(notice)
                      .containsIgnoringCase("seen")
                      .contains("1 view", "--from-table"));
    }
  }

  @Test
  void patternsAddUpAndExclusionsTakeAway() {
    createEmpty("sales_2029", "sales_2030", "sales_old", "salesxold", "staff", "stock");

    load().fromTable("sales_*").fromTable("staff").fromTable("*_2030").exclude("*old").run();

    assertThat(copy().tables()).containsExactly("sales_2029", "sales_2030", "staff");
  }

  @Test
  void aPatternThatMatchesNothingStopsTheLoad() {
    createOrders();

    LoadException refusal = refusal(load().fromTable("orders").fromTable("odrers*"));

    assertThat(refusal.code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
    assertThat(refusal).hasMessageContainingAll("odrers*", "orders");
    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void aMistakeInAQueryIsTheUsersToMend() {
    createOrders();

    LoadException refusal = refusal(load().withQuery("SELECT missing FROM orders").table("t"));

    assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_SQL);
    assertThat(refusal).hasMessageContaining("missing");
  }

  @Test
  void aQueryCannotChangeTheSource() {
    createOrders();

    refusal(load().withQuery("DELETE FROM orders RETURNING id").table("t"));
    load().run();

    assertThat(copy().read("SELECT count(*) FROM orders")).containsExactly("3");
  }

  @Test
  void notNullCarriesOverAndKeysOnRequest() {
    createOrders();
    String constraints =
        """
        SELECT concat(constraint_type, ' ', constraint_column_names[1]) FROM duckdb_constraints()
        WHERE table_name = '%s' ORDER BY 1""";

    load().table("plain").run();
    load().table("keyed").keepKeys().run();

    assertThat(copy().read(constraints.formatted("plain")))
        .containsExactly("NOT NULL id", "NOT NULL qty");
    assertThat(copy().read(constraints.formatted("keyed")))
        .isEqualTo(
            source().hasKeys()
                ? List.of("NOT NULL id", "NOT NULL qty", "PRIMARY KEY id")
                : List.of("NOT NULL id", "NOT NULL qty"));
  }

  @Test
  void anEmptyTableMayHaveASplitKey() {
    execute("CREATE TABLE t (id INTEGER, note VARCHAR(9))");

    load().splitBy("id").run();

    assertThat(columns("t")).containsExactly("id", "note");
    assertThat(copy().read("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void aSyncBringsInsertsUpdatesAndDeletes() {
    assumeTrue(source().hasKeys(), "the test can only add rows to such a source");
    createOrders();
    load().sync().run();
    execute(
        "UPDATE orders SET note = NULL WHERE id = 2",
        "DELETE FROM orders WHERE id = 1",
        "INSERT INTO orders VALUES (4, 40, 'new')");

    TableReport report = load().sync().run().tables().get(0);

    assertThat(copy().read("SELECT concat_ws(' ', id, qty, note) FROM orders ORDER BY id"))
        .containsExactly("2 20", "3 30", "4 40 new");
    assertThat(report.merged()).isEqualTo(new MergeCounts(1, 1, 1, 1));
  }
}
