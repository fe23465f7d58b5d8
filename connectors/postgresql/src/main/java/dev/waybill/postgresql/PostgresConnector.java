package dev.waybill.postgresql;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.LogRequest;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.target.Target;
import dev.waybill.kit.sql.SqlTarget;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.log.LogSetUp;
import dev.waybill.postgresql.log.PostgresLog;
import dev.waybill.postgresql.source.PostgresSource;
import dev.waybill.postgresql.target.PostgresTarget;
import java.util.Collection;
import java.util.List;

/** Opens {@code postgresql://}, {@code postgres://} and {@code jdbc:postgresql:} URLs. */
public final class PostgresConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return switch (location.scheme()) {
      case "postgresql", "postgres" -> true;
      case "jdbc" -> Location.of(location.afterScheme()).scheme().equals("postgresql");
      default -> false;
    };
  }

  @Override
  public Abilities abilities(Location location) {
    return SqlTarget.abilities("PostgreSQL")
        .with(
            Ability.READ,
            Ability.TABLES,
            Ability.REREAD,
            Ability.CLUSTER_READ,
            Ability.LOG,
            Ability.SCHEMA,
            Ability.MIGRATE);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return PostgresSource.open(request.location(), request.selection(), context);
  }

  @Override
  public LogSource openLog(SourceRequest request, LogRequest log, LoadContext context) {
    return PostgresLog.open(
        ConnectionSettings.of(request.location(), System.getenv()),
        request.selection(),
        log,
        context);
  }

  @Override
  public List<String> dropLog(
      Location location, String name, Collection<String> positions, LoadContext context) {
    return LogSetUp.drop(ConnectionSettings.of(location, System.getenv()), name, positions);
  }

  @Override
  public List<TableName> tableNames(SourceRequest request, LoadContext context) {
    return PostgresSource.tableNames(request.location(), request.selection(), context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    return new PostgresTarget(ConnectionSettings.of(request.location(), System.getenv()), context);
  }
}
