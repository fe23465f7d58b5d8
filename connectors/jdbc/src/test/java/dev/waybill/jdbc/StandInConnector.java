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
import dev.waybill.jdbc.write.JdbcTarget;
import dev.waybill.jdbc.write.TargetDialect;
import dev.waybill.kit.sql.SqlTarget;
import java.lang.reflect.InvocationHandler;
import java.util.Set;

/**
 * Targets whose dialect meets another engine than its own.
 *
 * <ul>
 *   <li>{@code asoracle:URL}: Oracle's types and statements, with the catalogue of the driver at
 *       that JDBC URL.
 *   <li>{@code asgeneric:URL}: the generic dialect, also for a database that has one of its own.
 * </ul>
 */
public final class StandInConnector implements Connector {
  /** What Oracle's dialect asks of its data dictionary and its driver. */
  private static final Set<String> CATALOGUE =
      Set.of(
          "database",
          "reader",
          "inspect",
          "defaultSchema",
          "describe",
          "ownTables",
          "createSchema");

  @Override
  public boolean serves(Location location) {
    return Set.of("asoracle", "asgeneric").contains(location.scheme());
  }

  @Override
  public Abilities abilities(Location location) {
    return SqlTarget.abilities(location.scheme().equals("asoracle") ? "Oracle" : "Other JDBC");
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    throw Ability.READ.notDeclared();
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location real = Location.of(request.location().afterScheme());
    TargetDialect generic = JdbcProduct.OTHER.target(real, context);
    return JdbcTarget.open(
        request.location().scheme().equals("asoracle") ? asOracle(generic, context) : generic,
        table -> new JdbcConnector().openSource(SourceRequest.of(real, table), context));
  }

  private static TargetDialect asOracle(TargetDialect generic, LoadContext context) {
    TargetDialect oracle = JdbcProduct.ORACLE.target(Location.of("oracle://unused/none"), context);
    return Proxies.of(
        TargetDialect.class,
        (self, method, arguments) -> {
          if (CATALOGUE.contains(method.getName())) {
            return Proxies.call(generic, method, arguments);
          }
          return oracle
                  .getClass()
                  .getMethod(method.getName(), method.getParameterTypes())
                  .isDefault()
              ? InvocationHandler.invokeDefault(self, method, arguments)
              : Proxies.call(oracle, method, arguments);
        });
  }
}
