package dev.waybill.duckdb.dialect;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.View;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.kit.sql.dialect.Comments;
import dev.waybill.sql.DuckDbSql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Maps columns to those of a DuckDB table, and writes the DDL of a new one. */
public final class DuckDbDdl {
  static final Comments COMMENTS = new Comments(DuckDbSql::identifier, DuckDbSql::literal);

  private DuckDbDdl() {}

  static TablePlan plan(
      TableRequest request, Function<Column, DataType> held, boolean schemaExists, ZoneId zone) {
    ExistingTable existing = request.existing();
    Map<String, DataType> existingTypes = new HashMap<>();
    if (existing != null) {
      existing
          .columns()
          .forEach(column -> existingTypes.put(column.name(), requireNonNull(column.type())));
    }
    request.changes().stream()
        .filter(change -> change.kind() != ColumnChange.Kind.ALLOW_NULL)
        .forEach(change -> existingTypes.put(change.column(), storable(change.type())));
    List<ColumnMapping> mappings = new ArrayList<>();
    List<String> notices = new ArrayList<>();
    for (Column column : request.columns()) {
      DataType type =
          existing == null
              ? storable(held.apply(column))
              : requireNonNull(existingTypes.get(column.name()));
      if (existing == null && column.type().contains(DuckDbDdl::isNanosecondInstant)) {
        notices.add(
            "column %s holds its nanosecond times as TIMESTAMP_NS in the zone %s, as DuckDB 1.5 has no such type with a zone; --type COLUMN=TIMESTAMPTZ keeps the zone where microseconds suffice"
                .formatted(
                    Texts.quote(column.name()),
                    zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone));
      }
      mappings.add(ColumnMapping.storedAs(column, DuckDbSql.type(type), type));
    }
    String shown = schema(request.name()) + "." + DuckDbSql.identifier(request.name().name());
    List<String> statements = new ArrayList<>(alterations(request.changes(), shown));
    if (request.dropped() != null) {
      statements.add("DROP TABLE " + shown);
    }
    if (existing == null) {
      if (!schemaExists) {
        statements.add("CREATE SCHEMA IF NOT EXISTS " + schema(request.name()));
      }
      statements.add(createTable(shown, request, mappings));
      statements.addAll(COMMENTS.on("TABLE", shown, request.comment(), request.columns()));
    }
    if (!request.primaryKey().isEmpty()) {
      statements.add(primaryKey(shown, request.primaryKey()));
    }
    return new TablePlan(request, mappings, statements, notices);
  }

  /** The type in a new table, which DuckDB 1.5 must be able to open. */
  private static DataType storable(DataType type) {
    if (isNanosecondInstant(type)) {
      return DataType.sized(TypeKind.TIMESTAMP, DataType.NANOSECONDS);
    }
    if ((type.kind() == TypeKind.STRUCT || type.kind() == TypeKind.TUPLE)
        && type.members().isEmpty()) {
      return DataType.JSON;
    }
    if (type.kind().isNested()) {
      DataType nested = type.mapMembers(DuckDbDdl::storable);
      return type.kind() == TypeKind.TUPLE ? DataType.struct(nested.members()) : nested;
    }
    // DuckDB enforces no length, and only some precisions.
    return type.kind() == TypeKind.VARCHAR || type.kind().hasFraction()
        ? DataType.parse(DuckDbSql.type(type))
        : type;
  }

  private static boolean isNanosecondInstant(DataType type) {
    return type.kind() == TypeKind.TIMESTAMPTZ && type.inNanoseconds();
  }

  /** The statement that makes sure of a table's schema. */
  static String createSchema(String catalog, TableName table) {
    return "CREATE SCHEMA IF NOT EXISTS %s.%s"
        .formatted(DuckDbSql.identifier(catalog), schema(table));
  }

  private static String schema(TableName table) {
    return DuckDbSql.identifier(Objects.requireNonNullElse(table.schema(), "main"));
  }

  static String createTable(String table, TableRequest request, List<ColumnMapping> mappings) {
    return create(table, mappings, column -> request.columns().get(column).nullable());
  }

  /** The statement that creates a table for a plan's staged rows, without any constraint. */
  public static String createStage(String table, TablePlan plan) {
    return create(table, plan.stagedColumns(), column -> true);
  }

  private static String create(String table, List<ColumnMapping> mappings, IntPredicate nullable) {
    StringJoiner create = new StringJoiner(", ", "CREATE TABLE " + table + " (", ")");
    for (int i = 0; i < mappings.size(); i++) {
      create.add(
          DuckDbSql.identifier(mappings.get(i).name())
              + " "
              + mappings.get(i).typeName()
              + (nullable.test(i) ? "" : " NOT NULL"));
    }
    return create.toString();
  }

  static List<String> alterations(List<ColumnChange> changes, String table) {
    return changes.stream()
        .map(
            change ->
                change.statement(
                    table,
                    DuckDbSql.identifier(change.column()),
                    DuckDbSql.type(storable(change.type()))))
        .toList();
  }

  static String primaryKey(String table, List<String> key) {
    return "ALTER TABLE %s ADD PRIMARY KEY (%s)".formatted(table, DuckDbSql.identifiers(key));
  }

  /** The statements that make or replace a view. */
  static List<String> view(String catalog, TableName name, View view) {
    String qualified = DuckDbSql.table(catalog, name);
    List<String> statements = new ArrayList<>();
    statements.add("USE " + DuckDbSql.identifier(catalog));
    if (name.schema() != null) {
      statements.add(createSchema(catalog, name));
    }
    statements.add(
        "CREATE OR REPLACE VIEW %s (%s) AS %s"
            .formatted(
                qualified,
                DuckDbSql.identifiers(view.columns().stream().map(Column::name).toList()),
                view.query()));
    statements.addAll(COMMENTS.on("VIEW", qualified, view.comment(), view.columns()));
    return statements;
  }
}
