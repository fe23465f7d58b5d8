package dev.waybill.engine.duckdb;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.Ability;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.FilePublisher;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.ViewHolder;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A DuckDB file as a target. The load holds the file from start to end. */
public final class DuckDbTarget implements ViewHolder, FilePublisher {
  private final Path file;
  private final DuckDb duckDb;
  private @Nullable String catalog;
  private boolean removeFile;
  // Read once: DuckDB lists every table of every database for each look-up.
  private final Map<TableName, ExistingTable> tables = new HashMap<>();
  private final Set<TableName> views = new HashSet<>();
  private final Set<String> schemas = new HashSet<>(Set.of("main"));

  /** Opens the file if it exists; read-only for a dry run, which then keeps no reader out. */
  public DuckDbTarget(Path file, boolean writable, Session session) {
    this.file = file;
    duckDb = session.duckDb();
    if (Files.exists(file)) {
      catalog =
          writable
              ? DuckDbFile.attachForWriting(file, duckDb)
              : DuckDbFile.attachForReading(file, duckDb);
      readCatalog(catalog);
    }
  }

  /** The name of the attached database, or null while the file does not exist. */
  public @Nullable String catalog() {
    return catalog;
  }

  private void readCatalog(String name) {
    String here = " WHERE database_name = " + DuckDbSql.literal(name);
    schemas.addAll(
        duckDb.query(
            "SELECT schema_name FROM duckdb_schemas()" + here,
            row -> UniqueNames.fold(row.getString(1))));
    views.addAll(
        duckDb.query(
            "SELECT schema_name, view_name FROM duckdb_views()" + here,
            row -> key(new TableName(row.getString(1), row.getString(2)))));
    duckDb.forEach(
        "SELECT schema_name, table_name, column_name, data_type, is_generated, is_nullable OR column_default IS NOT NULL FROM duckdb_columns()"
            + here
            + " ORDER BY column_index",
        row -> {
          TableName table =
              new TableName(
                  row.getString(1).equals("main") ? null : row.getString(1), row.getString(2));
          ExistingColumn.Filling filling =
              row.getBoolean(6) ? ExistingColumn.Filling.OPTIONAL : ExistingColumn.Filling.REQUIRED;
          tables
              .computeIfAbsent(
                  key(table), key -> new ExistingTable(table, new ArrayList<>(), new ArrayList<>()))
              .columns()
              .add(
                  new ExistingColumn(
                      row.getString(3),
                      Objects.requireNonNullElse(row.getString(4), ""),
                      null,
                      row.getBoolean(5) ? ExistingColumn.Filling.GENERATED : filling));
        });
    duckDb.forEach(
        "SELECT schema_name, table_name, unnest(constraint_column_names) FROM duckdb_constraints()"
            + here
            + " AND constraint_type = 'PRIMARY KEY'",
        row ->
            requireNonNull(tables.get(key(new TableName(row.getString(1), row.getString(2)))))
                .primaryKey()
                .add(row.getString(3)));
  }

  private static TableName key(TableName name) {
    return new TableName(
        UniqueNames.fold(Objects.requireNonNullElse(name.schema(), "main")),
        UniqueNames.fold(name.name()));
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    if (views.contains(key(name))) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s is a view in %s, not a table; name another with --table".formatted(name, file));
    }
    ExistingTable table = tables.get(key(name));
    return table == null
        ? null
        : new ExistingTable(
            table.name(),
            table.columns().stream()
                .map(
                    column ->
                        new ExistingColumn(
                            column.name(),
                            column.typeName(),
                            DuckDb.parseType(column.name(), column.typeName()),
                            column.filling()))
                .toList(),
            table.primaryKey());
  }

  @Override
  public TablePlan plan(TableRequest request) {
    return DuckDbTables.plan(
        request,
        schemas.contains(requireNonNull(key(request.name()).schema())),
        duckDb.context().timeZone());
  }

  @Override
  public Transaction begin() {
    if (catalog == null) {
      // Another process may have made the file since we looked.
      removeFile = !Files.exists(file);
      catalog = DuckDbFile.attachForWriting(file, duckDb);
      removeFile &=
          duckDb.queryLong(
                  "SELECT count(*) FROM duckdb_tables() WHERE database_name = "
                      + DuckDbSql.literal(catalog))
              == 0;
    }
    return new DuckDbTransaction(duckDb, catalog, file, () -> removeFile = false);
  }

  @Override
  public void addView(Transaction transaction, TableName name, View view, Mode mode) {
    if (tables.containsKey(key(name)) && (mode == Mode.CREATE || !views.contains(key(name)))) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists in %s; leave the view out with --exclude, or replace a view with --mode replace"
              .formatted(name, file));
    }
    ((DuckDbTransaction) transaction).addView(name, view);
  }

  @Override
  public Publication.@Nullable Kind kindOf(TableName name) {
    if (views.contains(key(name))) {
      return Publication.Kind.VIEW;
    }
    return tables.containsKey(key(name)) ? Publication.Kind.TABLE : null;
  }

  @Override
  public String identity() {
    return DuckDbFile.realPath(file).toString();
  }

  @Override
  public void publish(Transaction transaction, Publication publication) {
    new DuckDbPublishing(((DuckDbTransaction) transaction).connection(), requireNonNull(catalog))
        .publish(publication);
  }

  @Override
  public Set<Ability> abilities() {
    return Set.of(Ability.MERGE, Ability.EVOLVE);
  }

  @Override
  public List<String> history(@Nullable String loadId, int limit) {
    return catalog == null ? List.of() : history(catalog).waybills(loadId, limit, duckDb);
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return catalog == null ? null : history(catalog).state(table, key(table), duckDb);
  }

  @Override
  public void record(Transaction transaction, HistoryEntry entry) {
    history(requireNonNull(catalog))
        .record(entry, DuckDbTarget::key, ((DuckDbTransaction) transaction).connection());
  }

  private DuckDbHistory history(String attached) {
    return new DuckDbHistory(attached, table -> tables.containsKey(key(table)));
  }

  @Override
  public void close() {
    if (catalog == null) {
      return;
    }
    try {
      // While the lock is held, so that it cannot hit another load's file.
      if (removeFile) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      // Windows keeps an open file. It is an empty database.
    }
    try {
      duckDb.executeUncancelled("USE memory; DETACH " + DuckDbSql.identifier(catalog));
    } catch (LoadException e) {
      // The checkpoint failed. What was committed is in the log, which the next open replays.
    }
  }
}
