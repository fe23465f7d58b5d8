package dev.waybill.jdbc;

import dev.waybill.api.Ability;
import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.target.Target;
import dev.waybill.jdbc.oracle.OracleCatalog;
import dev.waybill.jdbc.read.JdbcSource;
import dev.waybill.jdbc.read.SchemaSource;
import dev.waybill.jdbc.read.SourceDialect;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.sqlserver.SqlServerCatalog;
import dev.waybill.kit.sql.SqlTarget;
import java.util.List;
import java.util.Set;

/**
 * Sources whose rows come from the database at a JDBC URL, and whose schema comes from tables there
 * that mock another system's catalog: {@code sqlservercatalog:URL} and {@code oraclecatalog:URL}.
 */
public final class MockCatalogConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return Set.of("sqlservercatalog", "oraclecatalog").contains(location.scheme());
  }

  private static JdbcProduct product(Location location) {
    return location.scheme().equals("oraclecatalog") ? JdbcProduct.ORACLE : JdbcProduct.SQL_SERVER;
  }

  @Override
  public Abilities abilities(Location location) {
    return SqlTarget.abilities(product(location).system())
        .with(Ability.READ, Ability.TABLES, Ability.REREAD, Ability.SCHEMA);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return JdbcSource.open(MockCatalogConnector::dialect, request, context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    throw new UnsupportedOperationException();
  }

  private static SourceDialect dialect(Location location, LoadContext context) {
    SourceDialect generic = JdbcProduct.OTHER.source(Location.of(location.afterScheme()), context);
    SchemaSource catalog =
        product(location) == JdbcProduct.ORACLE
            ? new OracleCatalog(generic.database())
            : new SqlServerCatalog();
    return Proxies.of(
        SourceDialect.class,
        (self, method, arguments) -> {
          if (!method.getName().equals("schema")) {
            return Proxies.call(generic, method, arguments);
          }
          JdbcSession session = (JdbcSession) arguments[0];
          return catalog.read(
              session,
              ((List<?>) arguments[1]).stream().map(TableName.class::cast).toList(),
              generic.defaultSchema(session),
              (TableSelection) arguments[2],
              (String) arguments[3]);
        });
  }
}
