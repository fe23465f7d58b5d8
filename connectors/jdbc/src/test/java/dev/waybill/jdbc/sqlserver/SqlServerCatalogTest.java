package dev.waybill.jdbc.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.LeftBehind;
import dev.waybill.api.Waybill;
import dev.waybill.jdbc.MockCatalogSuite;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SqlServerCatalogTest extends MockCatalogSuite {
  @Override
  protected String scheme() {
    return "sqlservercatalog";
  }

  @Override
  protected String settings() {
    return ";MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE";
  }

  @Override
  protected String schema() {
    return "dbo";
  }

  @Override
  protected String neededTable() {
    return "sys.identity_columns";
  }

  @Test
  void anApplicationRunsOnTheResultAndTheRestIsListed() throws SQLException {
    Waybill.Schema schema = migrate();

    assertThat(
            run(
                "INSERT INTO customer (email) VALUES ('c@x') RETURNING id, tier, active, banned, since > 2021"))
        .containsExactly("8|basic|1|0|1");
    assertThat(
            run("INSERT INTO invoice (customerid, price) VALUES (8, 1.5) RETURNING id, qty, total"))
        .containsExactly("2|1|1.5");
    assertThat(run("SELECT who, spent, invoices FROM spending ORDER BY 1"))
        .containsExactly("a@x!|2.5|1", "c@x!|1.5|1");
    assertRefused("UPDATE customer SET email = 'a@x'", "UNIQUE");
    assertRefused("UPDATE customer SET active = TRUE", "UNIQUE");
    assertRefused("UPDATE customer SET tier = 'tin'", "CHECK");
    assertRefused("UPDATE invoice SET qty = 0", "CHECK");
    assertRefused("UPDATE invoice SET price = NULL", "NOT NULL");
    assertRefused("UPDATE invoice SET customerid = 9", "FOREIGN KEY");
    run("DELETE FROM customer WHERE id = 1");
    assertThat(run("SELECT id FROM invoice")).containsExactly("2");
    assertThat(run("SELECT lower(name), desc FROM pragma_index_xinfo('ix_price') WHERE key"))
        .containsExactly("price|1", "qty|0");
    assertThat(leftBehind(schema))
        .containsExactlyInAnyOrder(
            "collation dbo.Customer",
            "full-text index Customer",
            "system versioning Customer",
            "default dbo.Invoice.Ticket",
            "sequence dbo.Tickets",
            "sequence dbo.Unused",
            "trigger dbo.Invoice.Audit",
            "rule Positive",
            "check dbo.Invoice.CK_Dear",
            "foreign key dbo.Invoice.FK_Off",
            "index dbo.Invoice.IX_Off",
            "index dbo.Invoice.IX_Store",
            "index dbo.Spending.IX_Spending",
            "included columns dbo.Invoice.IX_Price");
  }

  @Test
  void sequencesGoOnFromWhereTheyAre() throws SQLException {
    alterSource("INSERT INTO sequences VALUES (1, 'Round', 2, 1, 1, 9, 1, 9, 9)");

    migrateToDuckDb();

    assertThat(run("INSERT INTO invoice (customerid, price) VALUES (1, 1) RETURNING ticket"))
        .containsExactly("105");
    assertThat(run("SELECT nextval('unused'), nextval('round')")).containsExactly("1|1");
  }

  @Test
  void aServerBefore2016HasFewerColumnsInItsCatalog() throws SQLException {
    alterSource(
        "DELETE FROM system_columns; ALTER TABLE sequences DROP last_used_value; ALTER TABLE tables DROP temporal_type");

    assertThat(migrate().leftBehind())
        .filteredOn(left -> left.name().equals("dbo.Tickets"))
        .singleElement()
        .satisfies(left -> assertThat(left.definition()).contains("105"));
  }

  @Test
  void whatAUserMayNotSeeIsListed() throws SQLException {
    alterSource(
        """
        UPDATE default_constraints SET definition = NULL WHERE name = 'DF_Tier'; UPDATE computed_columns SET definition = NULL;
        UPDATE check_constraints SET definition = NULL; UPDATE sql_modules SET definition = NULL; UPDATE indexes SET filter_definition = NULL""");

    assertThat(migrate().leftBehind())
        .filteredOn(left -> left.reason().contains("may not see"))
        .extracting(LeftBehind::name)
        .containsExactlyInAnyOrder(
            "dbo.Customer.DF_Tier",
            "dbo.Customer.Since",
            "dbo.Customer.CK_Tier",
            "dbo.Customer.IX_Card",
            "dbo.Invoice.Total",
            "dbo.Invoice.CK_Qty",
            "dbo.Spending");
    assertThat(run("SELECT total FROM invoice")).containsExactly("2.50");
  }

  @Test
  void aConversionInAStyleIsNotGuessedAt() throws SQLException {
    alterSource(
        "UPDATE default_constraints SET definition = '(CONVERT([datetime],''2020-01-02'',(103)))' WHERE name = 'DF_Created'");

    assertThat(leftBehind(migrate())).contains("default dbo.Customer.Created");
  }
}
