package dev.waybill.motherduck.service;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.source.TableSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Marks a load as running, so that no other removes its staging tables. The service has no lock
 * that ends with a connection, so a load renews its row in {@code _waybill.running} each minute.
 * One that falls silent for too long loses its tables, and if it wakes again it fails without
 * publishing.
 */
public final class Lease implements AutoCloseable {
  static final String TABLE = "running";

  /** Shorter than the lease, as the next run of a killed load waits for it. */
  public static final int HOLD_MINUTES = 3;

  private static final int SILENT_MINUTES = 30;
  private static final Pattern STAGE = Pattern.compile("stage_([a-z0-9]+)_\\d+");

  private final ServiceDatabase database;
  private final String running;
  private final String id = UUID.randomUUID().toString().replace("-", "");
  private final List<String> tables = new ArrayList<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("lease"));

  public Lease(ServiceDatabase database) {
    this.database = database;
    running = database.ownTable(TABLE);
    database.service().execute("INSERT INTO %s VALUES (%s, now())".formatted(running, literal(id)));
    sweep();
    var unused = timer.scheduleWithFixedDelay(this::renew, 1, 1, TimeUnit.MINUTES);
  }

  static String definition(ServiceDatabase database) {
    return "CREATE TABLE IF NOT EXISTS %s (id VARCHAR NOT NULL, seen_at TIMESTAMPTZ NOT NULL)"
        .formatted(database.ownTable(TABLE));
  }

  /** Marks something as this load's, for as long as the lease is renewed. */
  public void hold(String name) {
    database
        .service()
        .execute("INSERT INTO %s VALUES (%s, now())".formatted(running, literal(id + " " + name)));
  }

  public static boolean isHeld(ServiceDatabase database, String name) {
    return database
            .service()
            .count(
                "%s WHERE substr(id, strpos(id, ' ') + 1) = %s AND seen_at > now() - INTERVAL %s MINUTE"
                    .formatted(database.ownTable(TABLE), literal(name), HOLD_MINUTES))
        > 0;
  }

  /** The name, for SQL, of another staging table. */
  public String newTable() {
    String table = database.ownTable("stage_" + id + "_" + tables.size());
    tables.add(table);
    return table;
  }

  /** The load's own connection may be busy for longer than a lease lasts. */
  public void renew() {
    try (ServiceConnection service = database.connect()) {
      service.execute(
          "UPDATE %s SET seen_at = now() WHERE starts_with(id, %s)"
              .formatted(running, literal(id)));
    } catch (LoadException e) {
      // There are many more tries before the lease ends.
    }
  }

  private void sweep() {
    ServiceConnection service = database.service();
    try {
      // Tables first: a load that has made one has its lease already.
      List<String> names =
          service.query(
              "SELECT table_name FROM duckdb_tables() WHERE database_name = %s AND schema_name = %s"
                  .formatted(literal(database.catalog()), literal(TableSelection.OWN_SCHEMA)),
              row -> row.getString(1));
      service.execute(
          "DELETE FROM %s WHERE seen_at < now() - INTERVAL %s MINUTE"
              .formatted(running, SILENT_MINUTES));
      List<String> alive = service.query("SELECT id FROM " + running, row -> row.getString(1));
      for (String name : names) {
        Matcher stage = STAGE.matcher(name);
        if (stage.matches() && !alive.contains(stage.group(1))) {
          service.execute("DROP TABLE IF EXISTS " + database.ownTable(name));
        }
      }
    } catch (LoadException e) {
      // Another load is sweeping too, or the next one will.
    }
  }

  /** Stops renewing, and leaves the tables to a later load. */
  public void abandon() {
    timer.shutdown();
  }

  @Override
  public void close() {
    abandon();
    ServiceConnection service = database.service().uncancellable();
    try {
      tables.forEach(table -> service.execute("DROP TABLE IF EXISTS " + table));
      service.execute("DELETE FROM %s WHERE starts_with(id, %s)".formatted(running, literal(id)));
    } catch (LoadException e) {
      // A later load sweeps them.
    }
  }
}
