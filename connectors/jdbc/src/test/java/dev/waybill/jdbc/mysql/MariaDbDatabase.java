package dev.waybill.jdbc.mysql;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.TestDatabase;
import dev.waybill.testkit.MariaDbServer;
import java.sql.Connection;
import java.sql.SQLException;

/** A new database of the shared MariaDB server. */
final class MariaDbDatabase extends TestDatabase {
  final MariaDbServer.Database server = MariaDbServer.shared().newDatabase();

  @Override
  public String location() {
    return server.url();
  }

  @Override
  public Connection connect() throws SQLException {
    return server.connect();
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  protected String tablesQuery() {
    return "SHOW FULL TABLES WHERE table_type = 'BASE TABLE'";
  }

  @Override
  protected String spelled(String column, DataType type) {
    return switch (type.kind()) {
      case BLOB -> column;
      case FLOAT -> "CAST(" + column + " AS DOUBLE)";
      default -> "CAST(" + column + " AS CHAR)";
    };
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return isOffCalendar(value)
        || isNotFinite(value)
        || isNegativeZero(value)
        || (type.inNanoseconds() && value.matches(".*\\.\\d{9}.*"));
  }
}
