package dev.waybill.duckdb.dialect;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.MergeDialect;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlConnection;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A planned table in a database that speaks DuckDB's SQL. A subclass adds the way by which rows get
 * there.
 */
public abstract class DuckDbTable implements NewSqlTable, ExistingSqlTable {

  private final SqlConnection connection;
  private final SqlSession session;
  private final String catalog;
  private final TablePlan plan;
  private final TableRequest request;
  private final CatalogListings listings;

  protected DuckDbTable(SqlConnection connection, String catalog, TablePlan plan) {
    this(connection, catalog, plan, new CatalogListings(connection, catalog));
  }

  /** For a table that shares its look-ups with others. */
  protected DuckDbTable(
      SqlConnection connection, String catalog, TablePlan plan, CatalogListings listings) {
    this.listings = listings;
    this.connection = connection;
    this.catalog = catalog;
    this.plan = plan;
    request = plan.request();
    session = new DuckDbSession(connection, request.name());
  }

  public final TablePlan plan() {
    return plan;
  }

  /** The plan's columns, unquoted. */
  public final List<String> columns() {
    return plan.columnNames();
  }

  /** A condition that finds this table's rows in the functions that list the catalog. */
  public final String inCatalog() {
    return DuckDbCatalog.inSchemaOf(catalog, request.name())
        + " AND table_name = "
        + DuckDbSql.literal(request.name().name());
  }

  /** See {@link CatalogListings#of}. */
  public final <T> List<T> listed(String sql, RowReader<T> reader) {
    return listings.of(request.name(), sql, reader);
  }

  @Override
  public final SqlSession session() {
    return session;
  }

  @Override
  public final String name() {
    return DuckDbSql.table(catalog, request.name());
  }

  @Override
  public final String quote(String column) {
    return DuckDbSql.identifier(column);
  }

  @Override
  public final String literal(String text) {
    return DuckDbSql.literal(text);
  }

  @Override
  public void create() {
    if (request.name().schema() != null) {
      connection.execute(DuckDbDdl.createSchema(catalog, request.name()));
    }
    createAs(name());
    comment();
  }

  /** Creates a table with the definition of this one. */
  protected final void createAs(String table) {
    connection.execute(DuckDbDdl.createTable(table, request, plan.columns()));
  }

  @Override
  public void dropOld() {
    connection.execute("DROP TABLE " + name());
  }

  @Override
  public void rename(StageTable stage) {
    connection.execute(
        "ALTER TABLE %s RENAME TO %s"
            .formatted(stage.name(), DuckDbSql.identifier(request.name().name())));
    comment();
  }

  private void comment() {
    DuckDbDdl.COMMENTS
        .on("TABLE", name(), request.comment(), request.columns())
        .forEach(connection::execute);
  }

  @Override
  public void alter(List<ColumnChange> changes) {
    try {
      DuckDbDdl.alterations(changes, name()).forEach(connection::execute);
    } catch (LoadException e) {
      throw e.code().category() == ErrorCode.Category.USAGE || e.code() == ErrorCode.VALUE_REFUSED
          ? new LoadException(
              ErrorCode.COLUMN_MISMATCH,
              "--evolve cannot change table %s (%s); change it by hand"
                  .formatted(request.name(), e.getMessage()),
              e)
          : e;
    }
  }

  @Override
  public boolean holds(String rows, String condition) {
    return DuckDbChecks.holds(
        connection, rows + " AS " + DuckDbSql.identifier(request.name().name()), condition);
  }

  @Override
  public MergeDialect mergeDialect() {
    return new DuckDbMergeDialect(this);
  }

  /**
   * Adds no {@link TableWork#newIndex}: DuckDB joins by hashing, and an index would only slow it.
   */
  @Override
  public void finish() {
    if (!request.primaryKey().isEmpty()) {
      session.execute(DuckDbDdl.primaryKey(name(), request.primaryKey()));
    }
  }

  /** The constraints of an existing table that can be tested on one staged row alone. */
  public final List<RowRule> rules() {
    if (request.existing() == null) {
      return List.of();
    }
    record Constraint(@Nullable String check, List<String> columns) {}
    record Part(long constraint, @Nullable String check, String column) {}
    Map<Long, Constraint> constraints = new TreeMap<>();
    for (Part part :
        listed(
            "SELECT constraint_index, expression, unnest(list_distinct(constraint_column_names)), database_name, schema_name, table_name FROM duckdb_constraints() WHERE constraint_type IN ('NOT NULL', 'CHECK')",
            row -> new Part(row.getLong(1), row.getString(2), row.getString(3)))) {
      constraints
          .computeIfAbsent(
              part.constraint(), index -> new Constraint(part.check(), new ArrayList<>()))
          .columns()
          .add(part.column());
    }
    List<String> loaded = columns();
    List<RowRule> rules = new ArrayList<>();
    for (Constraint constraint : constraints.values()) {
      if (!loaded.containsAll(constraint.columns())) {
        continue;
      }
      String column = constraint.columns().size() == 1 ? constraint.columns().get(0) : null;
      String unlessAbsent = orLacksAny(constraint.columns());
      if (constraint.check() != null) {
        rules.add(
            new RowRule(
                column,
                "CASE WHEN NOT %s THEN false ELSE true END".formatted(constraint.check())
                    + unlessAbsent,
                "%sbreaks the table's check %s; mend the row, or set it aside with --rejects"
                    .formatted(column == null ? "the row " : "", constraint.check())));
      } else if (column != null && !request.allowsNullIn(column)) {
        rules.add(
            new RowRule(
                column, quote(column) + " IS NOT NULL" + unlessAbsent, RowRule.NULL_REFUSED));
      }
    }
    return rules;
  }

  /**
   * Extends a condition to the rows that lack one of some values. The stored value then decides.
   */
  private String orLacksAny(List<String> columns) {
    if (!plan.marksAbsent()) {
      return "";
    }
    return columns.stream()
        .map(
            column ->
                " OR substr(%s, %s, 1) IS NOT DISTINCT FROM '1'"
                    .formatted(quote(Write.Merge.ABSENT), columns().indexOf(column) + 1))
        .collect(joining());
  }
}
