package dev.waybill.motherduck;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.duckdb.DuckDbCatalog;
import dev.waybill.duckdb.DuckDbHistory;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A database of the service, which may not exist yet, and the way to it. */
final class Database implements AutoCloseable {
  private final Address address;
  private final Route route;
  private final Dialer dialer;
  private final LoadContext context;
  private final ServiceErrors errors;
  private final ServiceConnection service;
  private final DuckDbCatalog contents;
  private @Nullable String catalog;

  Database(Address address, Route route, Dialer dialer, LoadContext context) {
    this.address = address;
    this.route = route;
    this.dialer = dialer;
    this.context = context;
    errors = new ServiceErrors(address);
    contents = new DuckDbCatalog(address.toString());
    service = connect();
    try {
      route.prepare(service, address.database(), context);
      setTimeZone();
      String found =
          address.database().isEmpty()
              ? service.queryText("SELECT current_database()")
              : service.findDatabase(address.database());
      if (found != null) {
        use(found);
        contents.read(found, service);
      }
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
  }

  /** Opens a further connection. */
  ServiceConnection connect() {
    return ServiceConnection.open(
        address, () -> route.connect(address, dialer), errors, context.cancellation());
  }

  /** The endpoint restricts SET, so it is asked only where the zone differs. */
  private void setTimeZone() {
    String question = "SELECT current_setting('TimeZone')";
    String zone = DuckDb.of(context).query(question, row -> row.getString(1)).get(0);
    if (!service.queryText(question).replace("Etc/UTC", "UTC").equals(zone)) {
      service.execute("SET TimeZone = " + literal(zone));
    }
  }

  private void use(String name) {
    service.execute("USE " + identifier(name));
    catalog = name;
  }

  void createIfMissing() {
    if (catalog == null) {
      service.execute("CREATE DATABASE IF NOT EXISTS " + identifier(address.database()));
      use(address.database());
    }
  }

  boolean exists() {
    return catalog != null;
  }

  /** The name for SQL. */
  String catalog() {
    if (catalog == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "MotherDuck has no database %s for this token; check the name"
              .formatted(Texts.quote(address.database())));
    }
    return catalog;
  }

  /** The same by either route. */
  String identity() {
    return "md:" + UniqueNames.fold(Objects.requireNonNullElse(catalog, address.database()));
  }

  /** A table of Waybill's own, for SQL. */
  String ownTable(String name) {
    return DuckDbSql.table(catalog(), new TableName(TableSelection.OWN_SCHEMA, name));
  }

  /** Whether there is a table of this name now, which {@link #contents} may not know of. */
  boolean isTaken(TableName table) {
    return service.count(
            "duckdb_tables() WHERE database_name = %s AND schema_name = %s AND table_name = %s"
                .formatted(
                    literal(catalog()),
                    literal(Objects.requireNonNullElse(table.schema(), "main")),
                    literal(table.name())))
        > 0;
  }

  DuckDbHistory history() {
    return new DuckDbHistory(catalog(), contents);
  }

  DuckDbCatalog contents() {
    return contents;
  }

  ServiceConnection service() {
    return service;
  }

  Route route() {
    return route;
  }

  /** Keeps a text out of all later messages. */
  void hide(String secret) {
    errors.hide(secret);
  }

  @Override
  public String toString() {
    return address.toString();
  }

  @Override
  public void close() {
    service.close();
  }
}
