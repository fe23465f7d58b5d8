package dev.waybill.duckdb;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.sql.DuckDbMerge;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The table that a plan loads, in a DuckDB database. */
public final class DuckDbTable {
  private final SqlConnection connection;
  private final String catalog;
  private final TablePlan plan;
  private final TableRequest request;

  public DuckDbTable(SqlConnection connection, String catalog, TablePlan plan) {
    this.connection = connection;
    this.catalog = catalog;
    this.plan = plan;
    request = plan.request();
  }

  /** The name, for SQL. */
  public String name() {
    return DuckDbSql.table(catalog, request.name());
  }

  /** Creates the table, or makes the plan's changes to it. */
  public void define() {
    if (request.existing() == null) {
      DuckDbTables.definition(request, plan.columns(), DuckDbSql.identifier(catalog) + ".", true)
          .forEach(connection::execute);
    } else {
      DuckDbTables.alterations(request, name()).forEach(this::alter);
    }
  }

  private void alter(String statement) {
    try {
      connection.execute(statement);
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

  /** The constraints of an existing table that can be tested on the load's columns alone. */
  public List<RowRule> rules() {
    if (request.existing() == null) {
      return List.of();
    }
    List<String> columns = plan.columns().stream().map(ColumnMapping::name).toList();
    List<RowRule> rules = new ArrayList<>();
    record Constraint(@Nullable String check, List<String> columns) {}
    String sql =
        "SELECT constraint_index, expression, unnest(list_distinct(constraint_column_names)) FROM duckdb_constraints() WHERE database_name = %s AND schema_name = %s AND table_name = %s AND constraint_type IN ('NOT NULL', 'CHECK')"
            .formatted(
                DuckDbSql.literal(catalog),
                DuckDbSql.literal(Objects.requireNonNullElse(request.name().schema(), "main")),
                DuckDbSql.literal(request.name().name()));
    Map<Long, Constraint> constraints = new TreeMap<>();
    connection.forEach(
        sql,
        row -> {
          String check = row.getString(2);
          constraints
              .computeIfAbsent(row.getLong(1), index -> new Constraint(check, new ArrayList<>()))
              .columns()
              .add(row.getString(3));
        });
    for (Constraint constraint : constraints.values()) {
      if (!columns.containsAll(constraint.columns())) {
        continue;
      }
      String column = constraint.columns().size() == 1 ? constraint.columns().get(0) : null;
      if (constraint.check() != null) {
        rules.add(
            new RowRule(
                column,
                "CASE WHEN NOT %s THEN false ELSE true END".formatted(constraint.check()),
                "%sbreaks the table's check %s; mend the row, or set it aside with --rejects"
                    .formatted(column == null ? "the row " : "", constraint.check())));
      } else if (column != null) {
        rules.add(
            new RowRule(
                column,
                DuckDbSql.identifier(column) + " IS NOT NULL",
                "is not allowed in this column; supply a value, or set the row aside with --rejects"));
      }
    }
    return rules;
  }

  /** Runs a statement that changes rows, and names the table if a constraint refuses it. */
  public long change(String statement) {
    try {
      return connection.execute(statement);
    } catch (LoadException e) {
      throw e.code() == ErrorCode.CONSTRAINT_VIOLATED
          ? new LoadException(
              e.code(),
              "table %s refuses the load: %s; mend the rows, or update those with known keys by --mode merge"
                  .formatted(
                      request.name(), String.valueOf(e.getMessage()).replaceFirst("\\.$", "")),
              e)
          : e;
    }
  }

  /** Merges rows that have the plan's columns, and no key twice. */
  public MergeCounts merge(String staged) {
    DuckDbMerge merge = new DuckDbMerge(plan, name(), staged).ofChangedColumns(connection);
    MergeCounts counts = merge.count(connection);
    if (counts.updated() > 0) {
      change(merge.update());
    }
    return new MergeCounts(
        counts.inserted() == 0 ? 0 : change(merge.insert()), counts.updated(), counts.unchanged());
  }

  /** Adds the key that the plan asks for, if any. */
  public void addPrimaryKey() {
    if (!request.primaryKey().isEmpty()) {
      change(DuckDbTables.primaryKey(name(), request.primaryKey()));
    }
  }
}
