package dev.waybill.postgresql.migrate;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.schema.BrokenRows;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One attempt's work on a migration's schema: indexes as tables fill, foreign keys, and all the
 * rest.
 */
public final class PostgresSchemaBuilder implements SchemaBuilder, AutoCloseable {

  /** A smaller table is indexed in one job, and left for autovacuum to analyse. */
  private static final long LARGE_ROWS = 20_000;

  private final LoadSessions sessions;
  private final HiddenTables tables;
  private final SchemaMigration migration;
  private final Builders builders;
  private final Set<TableName> large = ConcurrentHashMap.newKeySet();
  private boolean hasForeignKeys;

  public PostgresSchemaBuilder(LoadSessions sessions, HiddenTables tables) {
    this.sessions = sessions;
    this.tables = tables;
    migration = tables.migration();
    builders = new Builders(sessions, tables);
  }

  public HiddenTables tables() {
    return tables;
  }

  /** Starts on a table's indexes. Every session must see its rows. */
  public void index(TableName table, long rows) {
    List<SchemaStep> steps = tables.steps(table, Phase.KEY, Phase.INDEX);
    if (rows < LARGE_ROWS) {
      builders.add(steps.isEmpty() ? List.of() : List.of(job(steps, true)));
      return;
    }
    large.add(table);
    builders.add(steps.stream().map(step -> job(List.of(step), false)).toList());
  }

  /**
   * Without statistics, the check of a foreign key and the application's first queries are planned
   * blind.
   */
  private SchemaStep analysis(TableName table) {
    return SchemaStep.of(
            Phase.KEY,
            "statistics",
            table.toString(),
            "ANALYZE " + migration.dialect().table(table))
        .on(table, List.of(table));
  }

  private static Builders.Job job(List<SchemaStep> steps, boolean isLight) {
    return new Builders.Job(
        steps,
        steps.stream().flatMap(step -> step.touched().stream()).collect(toSet()),
        steps.stream().allMatch(step -> step.phase() == Phase.INDEX),
        isLight,
        session -> {});
  }

  @Override
  public SqlSession session() {
    return KitSession.on(sessions.main(), HiddenTables.CANNOT_MIGRATE);
  }

  @Override
  public String rows(TableName table) {
    return tables.rows(table);
  }

  /**
   * A key that is in place would cascade the deletes of {@code --rejects}, and stand in the way of
   * a later run that fills a table anew. So with those options the keys wait for the commit.
   */
  @Override
  public boolean proveForeignKeys() {
    builders.await();
    // No sooner, as any open snapshot would keep a vacuum from marking the pages.
    sessions
        .main()
        .run(HiddenTables.CANNOT_MIGRATE, session -> session.execute(PgSession.DROP_SNAPSHOT));
    builders.add(
        large.stream()
            .filter(table -> !tables.isRelated(table))
            .map(
                table ->
                    job(List.of(analysis(table)), false).after(session -> vacuum(session, table)))
            .toList());
    builders.await();
    if (migration.request().setsAside()) {
      return false;
    } else if (migration.request().resumes()) {
      // The source's own keys need no search: the server names a row that breaks one.
      return migration.isVerbatim();
    }
    try {
      builders.add(
          migration.steps().stream()
              .filter(step -> step.phase() == Phase.FOREIGN_KEY)
              .map(this::proof)
              .toList());
      builders.await();
      hasForeignKeys = true;
      return true;
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CONSTRAINT_VIOLATED && !sessions.main().hasFailed()) {
        new BrokenRows(migration, this).refuse();
      }
      throw e;
    }
  }

  /** Lets the table's indexes answer without it. */
  private void vacuum(PgSession session, TableName table) throws SQLException {
    try {
      if (!session.isPooled()) {
        session.executeAlone(
            "VACUUM (TRUNCATE false) " + migration.dialect().table(tables.hide(table)));
      }
    } catch (SQLException e) {
      // A role's statement_timeout counts outside a transaction.
      if (!ServerErrors.is(e, "57014")) {
        throw e;
      }
    }
  }

  /** To walk two indexes takes a third of the time of the hash join that the planner prefers. */
  private Builders.Job proof(SchemaStep key) {
    Builders.Job job = job(List.of(key), Collections.disjoint(large, key.touched()));
    boolean walks =
        !job.isLight()
            && migration.tables().stream()
                .filter(table -> table.name().equals(key.touched().get(0)))
                .anyMatch(PostgresSchemaBuilder::indexesItsKeys);
    return walks ? job.after(session -> session.execute("SET LOCAL enable_hashjoin = off")) : job;
  }

  private static boolean indexesItsKeys(TableSchema table) {
    return table.references().stream()
        .allMatch(
            key ->
                table.indexes().stream()
                    .anyMatch(
                        index ->
                            index.isPlain()
                                && Collections.indexOfSubList(index.columns(), key.columns())
                                    == 0));
  }

  @Override
  public void finish() {
    builders.close();
    Phase first = hasForeignKeys ? Phase.AFTER_TABLES : Phase.FOREIGN_KEY;
    List<SchemaStep> steps = new ArrayList<>();
    large.stream().filter(tables::isRelated).map(this::analysis).forEach(steps::add);
    migration.steps().stream()
        .filter(step -> step.phase().compareTo(first) >= 0)
        .forEach(steps::add);
    sessions
        .main()
        .run(
            HiddenTables.CANNOT_MIGRATE,
            session -> {
              tables.show(session);
              Steps.run(session, steps, step -> List.of(step.sql()), migration);
            });
  }

  @Override
  public void close() {
    builders.close();
  }
}
