package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.TableSelection;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.duckdb.dialect.DuckDbCatalog;
import dev.waybill.duckdb.dialect.DuckDbHistory;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database of the service, which may not exist yet, and the way to it. */
public final class ServiceDatabase implements AutoCloseable {
  private static final String CLAIMS = "claims";

  private final ServiceAddress address;
  private final ServiceRoute route;
  private final Dialer dialer;
  private final LoadContext context;
  private final ServiceErrors errors;
  private final ServiceConnection service;
  private final DuckDbCatalog contents;
  private @Nullable String catalog;
  private boolean prepared;

  public ServiceDatabase(
      ServiceAddress address, ServiceRoute route, Dialer dialer, LoadContext context) {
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

  /** Makes the database and Waybill's own tables, where they are missing. */
  public void prepareForLoads() {
    if (prepared) {
      return;
    }
    if (catalog == null) {
      service.execute("CREATE DATABASE IF NOT EXISTS " + identifier(address.database()));
      use(address.database());
    }
    if (!DuckDbHistory.isIn(contents)
        || !Stream.of(Lease.TABLE, CLAIMS)
            .allMatch(name -> contents.has(new TableName(TableSelection.OWN_SCHEMA, name)))) {
      DuckDbHistory.definition(catalog()).forEach(this::createOwn);
      createOwn(Lease.definition(this));
      createOwn(
          "CREATE TABLE IF NOT EXISTS %s (name VARCHAR PRIMARY KEY, load_id VARCHAR)"
              .formatted(ownTable(CLAIMS)));
    }
    prepared = true;
  }

  private void createOwn(String statement) {
    try {
      service.execute(statement);
    } catch (LoadException e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw e;
      }
      // Another first load was making the same.
      service.execute(statement);
    }
  }

  /**
   * Claims a name for the open transaction. DuckDB lets two transactions add rows that contradict
   * each other. So those that must not overlap each write the same row of {@code _waybill.claims},
   * which only one of them can commit.
   */
  public void claim(String name) {
    service.execute(
        "INSERT INTO %s VALUES (%s, %s) ON CONFLICT (name) DO UPDATE SET load_id = excluded.load_id"
            .formatted(ownTable(CLAIMS), literal(name), literal(context.loadId())));
  }

  public void claimTable(TableName table) {
    claim("table " + DuckDbCatalog.key(table));
  }

  /** The name for SQL. */
  public String catalog() {
    if (catalog == null) {
      throw new LoadException(
          ErrorCode.SOURCE_NOT_FOUND,
          "MotherDuck has no database %s for this token; check the name"
              .formatted(Texts.quote(address.database())));
    }
    return catalog;
  }

  /** The same by either route. */
  public String identity() {
    return "md:" + UniqueNames.fold(Objects.requireNonNullElse(catalog, address.database()));
  }

  /** A table of Waybill's own, for SQL. */
  String ownTable(String name) {
    return DuckDbSql.table(catalog(), new TableName(TableSelection.OWN_SCHEMA, name));
  }

  public LoadContext context() {
    return context;
  }

  public DuckDbCatalog contents() {
    return contents;
  }

  public ServiceConnection service() {
    return service;
  }

  ServiceRoute route() {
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
