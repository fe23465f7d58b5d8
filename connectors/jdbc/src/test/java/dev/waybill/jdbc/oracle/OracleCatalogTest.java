package dev.waybill.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Waybill;
import dev.waybill.jdbc.MockCatalogSuite;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class OracleCatalogTest extends MockCatalogSuite {
  @Override
  protected String scheme() {
    return "oraclecatalog";
  }

  @Override
  protected String settings() {
    return ";MODE=Oracle;SCHEMA_SEARCH_PATH=DICTIONARY";
  }

  @Override
  protected String schema() {
    return "SHOP";
  }

  @Override
  protected String neededTable() {
    return "all_tab_identity_cols";
  }

  @Test
  void anApplicationRunsOnTheResultAndTheRestIsListed() throws SQLException {
    Waybill.Schema schema = migrate();

    assertThat(
            run(
                "INSERT INTO customer (email) VALUES ('c@x') RETURNING id, tier, note IS NULL, created > '2022-01-01'"))
        .containsExactly("21|basic|1|1");
    assertThat(
            run(
                "INSERT INTO invoice (customer_id, price) VALUES (21, 1.5) RETURNING id, qty, total"))
        .containsExactly("2|1|1.5");
    assertThat(run("SELECT who, spent FROM spending ORDER BY 1"))
        .containsExactly("a@x|2.5", "c@x|1.5");
    assertRefused("UPDATE customer SET email = 'a@x'", "UNIQUE");
    assertRefused("UPDATE customer SET note = 'NEW' WHERE id = 1", "UNIQUE");
    assertRefused("UPDATE customer SET tier = 'tin'", "CHECK");
    assertRefused("UPDATE invoice SET qty = 0", "CHECK");
    assertRefused("UPDATE invoice SET price = NULL", "CHECK");
    assertRefused("UPDATE invoice SET customer_id = 9", "FOREIGN KEY");
    run("DELETE FROM customer WHERE id = 1");
    assertThat(run("SELECT id FROM invoice")).containsExactly("2");
    assertThat(run("SELECT lower(name) FROM sqlite_master WHERE sql LIKE 'CREATE%INDEX%'"))
        .containsExactlyInAnyOrder("by_email", "by_note", "by_price");
    assertThat(run("SELECT lower(name), desc FROM pragma_index_xinfo('by_price') WHERE key"))
        .containsExactly("price|1", "qty|0");
    assertThat(run("SELECT sql FROM sqlite_master").toString())
        .doesNotContainIgnoringCase("email_nn");
    assertThat(leftBehind(schema))
        .containsExactlyInAnyOrder(
            "index SHOP.CUSTOMER.WORDS",
            "deferral SHOP.CUSTOMER.EMAIL_UK",
            "default on null SHOP.CUSTOMER.TIER",
            "default SHOP.INVOICE.TICKET",
            "sequence SHOP.TICKETS",
            "constraint SHOP.INVOICE.DEAR_CK",
            "foreign key SHOP.INVOICE.TICKET_FK",
            "trigger SHOP.INVOICE.STAMP",
            "policy SHOP.INVOICE.OWN_ROWS",
            "partitioning INVOICE",
            "procedure TIDY",
            "synonym CLIENT",
            "temporary table BASKET");
    assertThat(schema.leftBehind())
        .anyMatch(left -> left.definition().equals("PROCEDURE tidy IS\nBEGIN NULL; END;"))
        .anyMatch(
            left -> left.reason().contains("INSERT (BEFORE EACH ROW WHEN new.ticket IS NULL)"));
  }

  @Test
  void sequencesGoOnFromWhereTheyAre() throws SQLException {
    migrateToDuckDb();

    assertThat(run("INSERT INTO invoice (customer_id, price) VALUES (1, 1) RETURNING id, ticket"))
        .containsExactly("2|105");
  }
}
