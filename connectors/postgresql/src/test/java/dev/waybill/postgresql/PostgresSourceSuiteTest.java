package dev.waybill.postgresql;

import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import dev.waybill.testkit.SourceSuite;
import dev.waybill.testkit.TestSource;
import java.sql.Connection;
import java.sql.SQLException;

class PostgresSourceSuiteTest extends SourceSuite implements TestSource {
  private final Database database = PostgresServer.shared().newDatabase();

  @Override
  protected TestSource source() {
    return this;
  }

  @Override
  public String location() {
    return database.url();
  }

  @Override
  public Connection connect() throws SQLException {
    return database.connect();
  }
}
