package dev.waybill.jdbc;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.jdbc.generic.GenericDatabase;
import dev.waybill.jdbc.generic.GenericSource;
import dev.waybill.jdbc.generic.GenericTarget;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.mysql.MySqlSource;
import dev.waybill.jdbc.mysql.MySqlTarget;
import dev.waybill.jdbc.oracle.Oracle;
import dev.waybill.jdbc.oracle.OracleSource;
import dev.waybill.jdbc.oracle.OracleTarget;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.sqlite.Sqlite;
import dev.waybill.jdbc.sqlite.SqliteSource;
import dev.waybill.jdbc.sqlite.SqliteTarget;
import dev.waybill.jdbc.sqlserver.SqlServer;
import dev.waybill.jdbc.sqlserver.SqlServerSource;
import dev.waybill.jdbc.sqlserver.SqlServerTarget;
import dev.waybill.jdbc.write.TargetDialect;
import org.jspecify.annotations.Nullable;

/** The kinds of database that have a dialect. */
enum JdbcProduct implements SourceDialect.Factory {
  MYSQL("MySQL"),
  SQLITE("SQLite"),
  SQL_SERVER("SQL Server"),
  ORACLE("Oracle"),
  OTHER("Other JDBC");

  private final String system;

  JdbcProduct(String system) {
    this.system = system;
  }

  /** The product at a location; null if that is another connector's. */
  static @Nullable JdbcProduct at(Location location) {
    boolean isJdbcUrl = location.scheme().equals("jdbc");
    return switch (isJdbcUrl ? Location.of(location.afterScheme()).scheme() : location.scheme()) {
      case "mysql", "mariadb" -> MYSQL;
      case "sqlite" -> SQLITE;
      case "sqlserver" -> SQL_SERVER;
      case "oracle" -> ORACLE;
      case "postgresql" -> null;
      default -> isJdbcUrl ? OTHER : null;
    };
  }

  /** Its name in the manual. */
  String system() {
    return system;
  }

  @Override
  public SourceDialect source(Location location, LoadContext context) {
    return switch (this) {
      case MYSQL -> new MySqlSource(new MySql(location, context));
      case SQLITE -> new SqliteSource(new Sqlite(location, context));
      case SQL_SERVER -> new SqlServerSource(new SqlServer(location, context));
      case ORACLE -> new OracleSource(new Oracle(location, context));
      case OTHER -> new GenericSource(new GenericDatabase(location, context));
    };
  }

  TargetDialect target(Location location, LoadContext context) {
    return switch (this) {
      case MYSQL -> new MySqlTarget(new MySql(location, context));
      case SQLITE -> new SqliteTarget(new Sqlite(location, context));
      case SQL_SERVER -> new SqlServerTarget(new SqlServer(location, context));
      case ORACLE -> new OracleTarget(new Oracle(location, context));
      case OTHER -> new GenericTarget(new GenericDatabase(location, context));
    };
  }
}
