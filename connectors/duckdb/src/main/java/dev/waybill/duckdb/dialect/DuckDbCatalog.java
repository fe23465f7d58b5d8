package dev.waybill.duckdb.dialect;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables and views that a DuckDB database had when it was opened. Empty until it is read. */
public final class DuckDbCatalog {
  /** DuckDB 1.5 does not report is_generated. */
  private static final String COLUMNS =
      "(FROM duckdb_columns() UNION ALL BY NAME SELECT false AS is_generated WHERE false)";

  private final String database;
  // Read once: DuckDB lists every table of every database for each look-up.
  private final Map<TableName, ExistingTable> tables = new HashMap<>();
  private final Set<TableName> views = new HashSet<>();
  private final Set<String> schemas = new HashSet<>(Set.of("main"));

  /** Takes what messages call the database. */
  public DuckDbCatalog(String database) {
    this.database = database;
  }

  /** Reads an attached database. */
  public void read(String name, SqlConnection duckDb) {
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
        "SELECT schema_name, table_name, column_name, data_type, is_generated, column_default IS NOT NULL, is_nullable FROM "
            + COLUMNS
            + here
            + " ORDER BY column_index",
        row -> {
          TableName table =
              new TableName(
                  row.getString(1).equals("main") ? null : row.getString(1), row.getString(2));

          tables
              .computeIfAbsent(
                  key(table), key -> new ExistingTable(table, new ArrayList<>(), new ArrayList<>()))
              .columns()
              .add(
                  new ExistingColumn(
                      row.getString(3),
                      Objects.requireNonNullElse(row.getString(4), ""),
                      null,
                      ExistingColumn.Filling.of(
                          row.getBoolean(7), row.getBoolean(6), row.getBoolean(5))));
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

  /** The one spelling of all that name the same table. */
  public static TableName key(TableName name) {
    return new TableName(
        UniqueNames.fold(Objects.requireNonNullElse(name.schema(), "main")),
        UniqueNames.fold(name.name()));
  }

  /** Whether there is a table or view of this name. */
  public boolean has(TableName name) {
    return tables.containsKey(key(name));
  }

  /** The table of this name, or null if there is none. Refuses a view. */
  public @Nullable ExistingTable describe(TableName name) {
    if (views.contains(key(name))) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s is a view in %s, not a table; name another with --table".formatted(name, database));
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

  /** What has this name, if anything. */
  public Publication.@Nullable Kind kindOf(TableName name) {
    if (views.contains(key(name))) {
      return Publication.Kind.VIEW;
    }
    return tables.containsKey(key(name)) ? Publication.Kind.TABLE : null;
  }

  public TablePlan plan(TableRequest request, ZoneId zone) {
    return plan(request, Column::type, zone);
  }

  /**
   * The same, with a say in the types of a new table.
   *
   * @param held gives the values that a column is to hold
   */
  public TablePlan plan(TableRequest request, Function<Column, DataType> held, ZoneId zone) {
    return DuckDbDdl.plan(
        request, held, schemas.contains(requireNonNull(key(request.name()).schema())), zone);
  }

  /** Refuses a name that a table has, or a view that the mode does not replace. */
  void requireRoomForView(TableName name, Mode mode) {
    if (tables.containsKey(key(name)) && (mode == Mode.CREATE || !views.contains(key(name)))) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s already exists in %s; leave the view out with --exclude, or replace a view with --mode replace"
              .formatted(name, database));
    }
  }

  /**
   * A condition that finds the objects of a table's schema in the functions that list the catalog.
   */
  public static String inSchemaOf(String catalog, TableName table) {
    return "database_name = %s AND schema_name = %s"
        .formatted(
            DuckDbSql.literal(catalog),
            DuckDbSql.literal(Objects.requireNonNullElse(table.schema(), "main")));
  }
}
