package dev.waybill.jdbc;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.LogRequest;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.jdbc.binlog.BinlogSource;
import dev.waybill.jdbc.read.JdbcSource;
import dev.waybill.jdbc.session.JdbcDrivers;
import dev.waybill.jdbc.write.JdbcTarget;
import dev.waybill.kit.sql.SqlTarget;

/** Opens MySQL, MariaDB, SQLite, SQL Server, Oracle and any {@code jdbc:} URL. */
public final class JdbcConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return JdbcProduct.at(location) != null;
  }

  @Override
  public Abilities abilities(Location location) {
    Abilities all =
        SqlTarget.abilities(product(location).system())
            .with(Ability.READ, Ability.TABLES, Ability.REREAD, Ability.CLUSTER_READ);
    return switch (product(location)) {
      case MYSQL -> all.with(Ability.SCHEMA, Ability.MIGRATE, Ability.LOG);
      case SQLITE -> all.with(Ability.SCHEMA, Ability.MIGRATE);
      case SQL_SERVER, ORACLE -> all.with(Ability.SCHEMA);
      case OTHER -> all;
    };
  }

  @Override
  public LogSource openLog(SourceRequest request, LogRequest log, LoadContext context) {
    JdbcDrivers.require(
        "com.github.shyiko.mysql.binlog.BinaryLogClient",
        "io.debezium:mysql-binlog-connector-java");
    return BinlogSource.open(request, log, context);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return JdbcSource.open(product(request.location()), request, context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location location = request.location();
    return JdbcTarget.open(
        product(location).target(location, context),
        table -> openSource(SourceRequest.of(location, table), context));
  }

  private static JdbcProduct product(Location location) {
    return requireNonNull(JdbcProduct.at(location));
  }
}
