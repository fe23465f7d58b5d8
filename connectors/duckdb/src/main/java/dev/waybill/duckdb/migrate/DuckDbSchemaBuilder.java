package dev.waybill.duckdb.migrate;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.duckdb.dialect.DuckDbSession;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.WideComparisons;

/**
 * Gives a migration's tables their definitions. DuckDB adds no constraint to a table that exists,
 * so each is made anew from the plain one that has its rows, parents first.
 */
public record DuckDbSchemaBuilder(DuckDb connection, String catalog, SchemaMigration migration)
    implements SchemaBuilder {

  private static final String PLAIN = "_waybill_rows";

  @Override
  public SqlSession session() {
    return new DuckDbSession(connection);
  }

  @Override
  public String rows(TableName table) {
    return DuckDbSql.table(catalog, table);
  }

  @Override
  public boolean hasChecked() {
    return false;
  }

  @Override
  public void finish() {
    connection.execute("USE " + DuckDbSql.identifier(catalog));
    for (SchemaStep step : migration.steps()) {
      try {
        if (step.phase() == Phase.TABLE) {
          remake(requireNonNull(step.table()), step.sql());
        } else {
          connection.execute(step.sql());
        }
      } catch (LoadException e) {
        throw new LoadException(e.code(), step.cannotMake() + ": " + e.getMessage(), e);
      }
    }
  }

  private void remake(TableName table, String definition) {
    String plain = rows(new TableName(table.schema(), PLAIN));
    connection.execute("ALTER TABLE %s RENAME TO %s".formatted(rows(table), PLAIN));
    connection.execute(definition);
    WideComparisons.avoidInChecks(catalog, connection);
    connection.execute("INSERT INTO %s BY NAME FROM %s".formatted(rows(table), plain));
    connection.execute("DROP TABLE " + plain);
  }
}
