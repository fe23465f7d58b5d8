package dev.waybill.duckdb.migrate;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.api.source.TableSelection;
import dev.waybill.kit.sql.schema.CatalogQueries;
import dev.waybill.kit.sql.schema.CatalogReader;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the schema of a DuckDB file. */
public final class DuckDbSchema {

  static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "DuckDB",
          Set.of(Trait.DOLLAR_QUOTES, Trait.STRICT_BOOLEANS, Trait.NULLS_SORT_LAST),
          Map.of(
              "uuid", SqlFunction.NEW_UUID,
              "gen_random_uuid", SqlFunction.NEW_UUID,
              "today", SqlFunction.TODAY,
              "get_current_timestamp", SqlFunction.NOW,
              "count_star", SqlFunction.COUNT,
              "len", SqlFunction.LENGTH,
              "strlen", SqlFunction.BYTE_LENGTH));

  /** A sequence is a column's identity if it is named by that default alone. */
  private static final String COUNTERS =
      """
      WITH sequences AS (FROM duckdb_sequences() WHERE %1$s), columns AS (FROM duckdb_columns() WHERE %1$s),
      counters AS (
        SELECT q.sequence_oid, q.sequence_name, q.increment_by, coalesce(q.last_value + q.increment_by, q.start_value) AS next,
          min(c.table_oid) AS table_oid, min(c.column_index) AS column_index
        FROM sequences q JOIN columns c ON contains(lower(c.column_default), lower(q.sequence_name) || ''')')
        GROUP BY ALL HAVING count(*) = 1
          AND bool_and(c.schema_name = q.schema_name AND lower(c.column_default) IN (
            'nextval(''' || lower(q.sequence_name) || ''')', 'nextval(''' || lower(q.schema_name || '.' || q.sequence_name) || ''')')))
      """;

  private static final String COLUMNS =
      COUNTERS
          + """
          SELECT c.schema_name, c.table_name, column_name,
            coalesce((SELECT min(type_name) FROM duckdb_types() WHERE %1$s AND NOT internal AND starts_with(c.data_type, 'ENUM(')
              AND labels = regexp_extract_all(c.data_type, '''((?:[^'']|'''')*)''', 1)), c.data_type),
            is_nullable::INT, CASE WHEN NOT is_generated THEN column_default END, CASE WHEN is_generated THEN column_default END, 0,
            next, increment_by, 0,
            nullif(regexp_extract(t.sql, '(?:\\(|, )"?' || regexp_escape(column_name) || '"? VARCHAR[^,]* COLLATE ([\\w.]+)', 1), ''), NULL, sequence_name
          FROM columns c JOIN (FROM duckdb_tables() WHERE %1$s) t USING (table_oid) LEFT JOIN counters USING (table_oid, column_index)
          ORDER BY column_index""";

  private static final String KEYS =
      """
      SELECT schema_name, table_name, constraint_name, CASE constraint_type WHEN 'UNIQUE' THEN 'UNIQUE_KEY' ELSE 'PRIMARY_KEY' END,
        NULL, unnest(constraint_column_names), NULL, 0, 0, NULL
      FROM (FROM duckdb_constraints() WHERE %s AND constraint_type IN ('PRIMARY KEY', 'UNIQUE') ORDER BY constraint_index)""";

  /** A part is a name, perhaps in quotes, or an expression in parentheses. */
  private static final String INDEXES =
      """
      SELECT schema_name, table_name, index_name, CASE WHEN is_unique THEN 'UNIQUE_INDEX' ELSE 'INDEX' END, NULL,
        replace(regexp_replace(part, '^"(.*)"$', '\\1'), '""', '"'), CASE WHEN starts_with(part, '(') THEN part END, 0, 0, NULL
      FROM (SELECT *, unnest(expressions::VARCHAR[]) AS part FROM duckdb_indexes() WHERE %s)""";

  private static final String REFERENCES =
      """
      SELECT schema_name, table_name, constraint_name, unnest(constraint_column_names), schema_name, referenced_table,
        unnest(referenced_column_names), 'NO ACTION', 'NO ACTION', NULL, 1
      FROM duckdb_constraints() WHERE %s AND constraint_type = 'FOREIGN KEY'""";

  private static final String SEQUENCES =
      COUNTERS
          + """
          SELECT schema_name, sequence_name, coalesce(last_value + increment_by, start_value), increment_by, min_value, max_value, cycle::INT
          FROM sequences WHERE sequence_oid NOT IN (SELECT sequence_oid FROM counters) ORDER BY ALL""";

  private static final String MACROS =
      """
      SELECT NULL, NULL, 'macro', function_name, '(' || array_to_string(parameters, ', ') || ') AS ' || macro_definition, NULL
      FROM duckdb_functions() WHERE %s AND NOT internal ORDER BY function_name""";

  private DuckDbSchema() {}

  /** See {@link Source#schema}. */
  public static DatabaseSchema read(
      DuckDb duckDb,
      String catalog,
      List<TableName> tables,
      TableSelection selection,
      @Nullable String targetSystem) {
    String here = "database_name = " + DuckDbSql.literal(catalog);
    CatalogQueries queries =
        new CatalogQueries(
            COLUMNS.formatted(here),
            List.of(KEYS.formatted(here), INDEXES.formatted(here)),
            REFERENCES.formatted(here),
            "SELECT schema_name, table_name, constraint_name, expression, NULL FROM duckdb_constraints() WHERE %s AND constraint_type = 'CHECK' ORDER BY constraint_index"
                .formatted(here),
            "SELECT schema_name, view_name, sql, comment FROM duckdb_views() WHERE %s AND NOT internal ORDER BY ALL"
                .formatted(here),
            SEQUENCES.formatted(here),
            List.of(MACROS.formatted(here)));
    CatalogReader reader = new CatalogReader(duckDb::query, queries, tables);
    try {
      return targetSystem == null
          ? DatabaseSchema.of(SYNTAX, "main", reader.tables())
          : reader.read(SYNTAX, "main", selection);
    } catch (SQLException e) {
      throw new IllegalStateException("DuckDB's failures come as LoadException", e);
    }
  }
}
