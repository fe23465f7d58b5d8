package dev.waybill.jdbc;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.jdbc.generic.GenericDatabase;
import dev.waybill.jdbc.generic.GenericSource;
import dev.waybill.jdbc.generic.GenericTarget;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.mysql.MySqlSource;
import dev.waybill.jdbc.mysql.MySqlTarget;
import dev.waybill.jdbc.oracle.Oracle;
import dev.waybill.jdbc.oracle.OracleSource;
import dev.waybill.jdbc.oracle.OracleTarget;
import dev.waybill.jdbc.read.JdbcSource;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.sqlite.Sqlite;
import dev.waybill.jdbc.sqlite.SqliteSource;
import dev.waybill.jdbc.sqlite.SqliteTarget;
import dev.waybill.jdbc.sqlserver.SqlServer;
import dev.waybill.jdbc.sqlserver.SqlServerSource;
import dev.waybill.jdbc.sqlserver.SqlServerTarget;
import dev.waybill.jdbc.write.JdbcTarget;
import dev.waybill.jdbc.write.TargetDialect;
import dev.waybill.sql.legacy.Adapted;

/** Opens MySQL, MariaDB, SQLite, SQL Server, Oracle and any {@code jdbc:} URL. */
public final class JdbcConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return switch (product(location)) {
      case "mysql", "mariadb", "sqlite", "sqlserver", "oracle" -> true;
      case "postgresql" -> false;
      default -> location.scheme().equals("jdbc");
    };
  }

  @Override
  public Abilities abilities(Location location) {
    Abilities common =
        Abilities.of(
            "JDBC",
            Ability.READ,
            Ability.TABLES,
            Ability.REREAD,
            Ability.CLUSTER_READ,
            Ability.WRITE,
            Ability.SQL_STEPS);
    return switch (product(location)) {
      case "mysql", "mariadb" -> common.with(Ability.MERGE, Ability.HISTORY);
      case "sqlite" -> common.with(Ability.MERGE, Ability.HISTORY, Ability.EVOLVE);
      default -> common;
    };
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return JdbcSource.open(sourceDialect(request.location(), context), request.selection());
  }

  /** How to read a location. It does not connect yet. */
  public static SourceDialect sourceDialect(Location location, LoadContext context) {
    return switch (product(location)) {
      case "mysql", "mariadb" -> new MySqlSource(new MySql(location, context));
      case "sqlite" -> new SqliteSource(new Sqlite(location, context));
      case "sqlserver" -> new SqlServerSource(new SqlServer(location, context));
      case "oracle" -> new OracleSource(new Oracle(location, context));
      default -> new GenericSource(new GenericDatabase(location, context));
    };
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location location = request.location();
    TargetDialect dialect =
        switch (product(location)) {
          case "mysql", "mariadb" -> new MySqlTarget(new MySql(location, context));
          case "sqlite" -> new SqliteTarget(new Sqlite(location, context));
          case "sqlserver" -> new SqlServerTarget(new SqlServer(location, context));
          case "oracle" -> new OracleTarget(new Oracle(location, context));
          default -> new GenericTarget(new GenericDatabase(location, context));
        };
    return new Adapted(
        JdbcTarget.open(dialect),
        (table, children) -> openSource(SourceRequest.of(request.location(), table), context));
  }

  private static String product(Location location) {
    return location.scheme().equals("jdbc")
        ? Location.of(location.afterScheme()).scheme()
        : location.scheme();
  }
}
