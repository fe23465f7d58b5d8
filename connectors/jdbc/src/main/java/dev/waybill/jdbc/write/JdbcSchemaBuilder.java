package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.schema.SchemaMigration;
import java.sql.SQLException;

/**
 * Runs the steps of a migration that follow its tables: in the transaction or, where DDL commits,
 * right after the commit.
 */
record JdbcSchemaBuilder(
    TargetDialect dialect, SchemaMigration migration, JdbcTransaction transaction)
    implements SchemaBuilder {

  private static final String ACTION = "cannot make the schema";

  private JdbcSession connection() {
    return dialect.hasTransactionalDdl() ? transaction.main() : transaction.side().session();
  }

  @Override
  public SqlSession session() {
    return new JdbcSqlSession(dialect.database(), connection(), ACTION);
  }

  @Override
  public String rows(TableName table) {
    return dialect.database().quote(transaction.side().stageOf(table));
  }

  @Override
  public void finish() {
    if (dialect.hasTransactionalDdl()) {
      runSteps();
    } else {
      transaction.afterCommit(this::runSteps);
    }
  }

  /** After the commit nothing may fail the migration, so each refusal is listed. */
  private void runSteps() {
    JdbcDatabase database = dialect.database();
    for (SchemaStep step : migration.steps()) {
      try {
        if (step.phase() != Phase.TABLE) {
          connection().execute(step.sql());
        }
      } catch (SQLException e) {
        if (dialect.hasTransactionalDdl()
            && !(step.optional() && database.classify(e) == ErrorCode.INVALID_SQL)) {
          throw database.failure(step.cannotMake(), e, ErrorCode.TARGET_FAILED);
        }
        migration.noteRefused(step, database.reason(e));
      }
    }
  }
}
