package dev.waybill.postgresql.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.postgresql.catalog.NativeTypes;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.encode.RowFormat;
import dev.waybill.postgresql.migrate.HiddenTables;
import dev.waybill.postgresql.migrate.PostgresDdl;
import dev.waybill.postgresql.migrate.PostgresSchemaBuilder;
import dev.waybill.postgresql.stage.CopyStage;
import dev.waybill.postgresql.stage.LoadSessions;
import dev.waybill.postgresql.stage.StageRegistry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of a migration: made and filled in a hidden schema, and indexed as soon as it is full.
 */
final class MigratedTablePlan {

  private final TableRequest request;
  private final TableName created;
  private final List<MigratedColumns.Typed> columns = new ArrayList<>();

  MigratedTablePlan(
      PgSession session, TableRequest request, SchemaMigration migration, NativeTypes nativeTypes)
      throws SQLException {
    this.request = request;
    NewTablePlan.checkColumns(request);
    created = ((PostgresDdl) migration.dialect()).qualified(request.name());
    for (Column column : request.columns()) {
      columns.add(MigratedColumns.of(session, migration, request.name(), column, nativeTypes));
    }
  }

  /** The kit adds the statements. */
  TablePlan plan() {
    return new TablePlan(
        request,
        columns.stream().map(MigratedColumns.Typed::mapping).toList(),
        List.of(),
        List.of());
  }

  /** The table, with its schema. */
  TableName created() {
    return created;
  }

  CopyDestination destination(HiddenTables tables) {
    List<ColumnMapping> named =
        columns.stream()
            .map(
                column -> {
                  ColumnMapping mapping = column.mapping();
                  return new ColumnMapping(
                      column.name(),
                      mapping.sourceType(),
                      mapping.typeName(),
                      mapping.delivered(),
                      mapping.fidelity());
                })
            .toList();
    TableName hidden = tables.hide(request.name());
    return CopyDestination.stage(
        requireNonNull(hidden.schema()),
        hidden.name(),
        request.name(),
        new RowFormat(named, columns.stream().map(MigratedColumns.Typed::type).toList()),
        null);
  }

  /** The table within one attempt's transaction. */
  NewSqlTable in(LoadSessions sessions, StageRegistry stages, PostgresSchemaBuilder builder) {
    return new Hidden(sessions, stages, builder);
  }

  private final class Hidden extends PostgresTable implements NewSqlTable {

    private final PostgresSchemaBuilder builder;

    Hidden(LoadSessions sessions, StageRegistry stages, PostgresSchemaBuilder builder) {
      super(
          sessions,
          stages,
          request.name(),
          Sql.name(requireNonNull(created.schema()), created.name()));
      this.builder = builder;
    }

    @Override
    public Creation creation() {
      return Creation.RENAME;
    }

    @Override
    public @Nullable StageTable writeDirectly(Runnable makeRoom) {
      return null;
    }

    @Override
    public StageTable createStage() {
      HiddenTables tables = builder.tables();
      return new CopyStage.Parallel(
          tables.rows(shown),
          destination(tables),
          sessions,
          session -> tables.create(session, shown),
          true);
    }

    @Override
    public void filled(long rows) {
      builder.index(shown, rows);
    }

    @Override
    public void dropOld() {
      throw new IllegalStateException("a migration replaces no table");
    }

    /** The builder moves all tables at once. */
    @Override
    public void rename(StageTable stage) {}
  }
}
