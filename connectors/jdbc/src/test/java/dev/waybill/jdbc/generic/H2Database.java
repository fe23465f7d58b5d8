package dev.waybill.jdbc.generic;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** An H2 database in memory, which stands for any with a JDBC driver. */
final class H2Database extends TestDatabase {
  private static final AtomicInteger NAMES = new AtomicInteger();

  private final String url;

  H2Database(String settings) {
    url = "jdbc:h2:mem:test" + NAMES.incrementAndGet() + ";DB_CLOSE_DELAY=-1" + settings;
  }

  /** One that keeps names in lower case, as the shared suites expect. */
  H2Database() {
    this(";DATABASE_TO_LOWER=TRUE");
  }

  @Override
  public String location() {
    return url;
  }

  @Override
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  @Override
  protected String tablesQuery() {
    return "SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema AND table_type = 'BASE TABLE' ORDER BY 1";
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return isOffCalendar(value) || isNegativeZero(value) || value.equals("24:00:00");
  }
}
