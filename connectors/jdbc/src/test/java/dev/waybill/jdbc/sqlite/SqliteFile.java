package dev.waybill.jdbc.sqlite;

import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** An SQLite file, which need not exist yet. */
class SqliteFile extends TestDatabase {
  private final Path file;

  SqliteFile(Path file) {
    this.file = file;
  }

  @Override
  public String location() {
    return "sqlite:" + file;
  }

  @Override
  public Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
  }

  @Override
  protected String tablesQuery() {
    return "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1";
  }

  @Override
  public boolean refuses(DataType type, String value) {
    return value.equals("NaN") || isNegativeZero(value);
  }

  static SqliteFile withLog(Path file) {
    return new SqliteFile(file) {
      @Override
      public Connection connect() throws SQLException {
        Connection connection = super.connect();
        try (Statement statement = connection.createStatement()) {
          // Only with a write-ahead log can a writer work beside a reader.
          statement.execute("PRAGMA journal_mode = WAL");
        }
        return connection;
      }
    };
  }
}
