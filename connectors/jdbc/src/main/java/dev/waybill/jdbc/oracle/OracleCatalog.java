package dev.waybill.jdbc.oracle;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.jdbc.read.SchemaSource;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.schema.CatalogQueries;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads Oracle's schema. No query sorts by a LONG or unites it with another, which Oracle refuses.
 */
public record OracleCatalog(JdbcDatabase database) implements SchemaSource {

  private static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "Oracle",
          Set.of(Trait.CONCAT_SKIPS_NULLS),
          Map.of(
              "sysdate",
              SqlFunction.NOW,
              "systimestamp",
              SqlFunction.NOW,
              "current_date",
              SqlFunction.NOW,
              "listagg",
              SqlFunction.JOIN_TEXTS));

  /**
   * A virtual column's expression is its default, which is also given as that, and then counts
   * first.
   */
  private static final String COLUMNS =
      """
      SELECT c.owner, c.table_name, c.column_name,
        CASE WHEN c.data_type = 'NUMBER' AND c.data_precision IS NOT NULL THEN 'NUMBER(' || c.data_precision || ',' || c.data_scale || ')' ELSE c.data_type END,
        CASE c.nullable WHEN 'Y' THEN 1 ELSE 0 END, c.data_default, v.data_default, 0, q.last_number, q.increment_by,
        CASE i.generation_type WHEN 'ALWAYS' THEN 1 ELSE 0 END, CASE WHEN c.collation LIKE '%%CI' OR c.collation LIKE '%%AI' THEN c.collation END, NULL, NULL
      FROM all_tab_columns c
      LEFT JOIN all_tab_cols v ON v.owner = c.owner AND v.table_name = c.table_name AND v.column_name = c.column_name AND v.virtual_column = 'YES'
      LEFT JOIN all_tab_identity_cols i ON i.owner = c.owner AND i.table_name = c.table_name AND i.column_name = c.column_name
      LEFT JOIN all_sequences q ON q.sequence_owner = i.owner AND q.sequence_name = i.sequence_name
      WHERE c.owner %s ORDER BY c.column_id""";

  /**
   * A key's index may have further columns, or be not unique, so keys are read from their
   * constraints.
   */
  private static final String KEYS =
      """
      SELECT k.owner, k.table_name, k.constraint_name, CASE k.constraint_type WHEN 'P' THEN 'PRIMARY_KEY' ELSE 'UNIQUE_KEY' END,
        NULL, c.column_name, NULL, 0, 0, NULL
      FROM all_constraints k JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
      WHERE k.owner %s AND k.constraint_type IN ('P', 'U') AND k.status = 'ENABLED' ORDER BY k.constraint_name, c.position""";

  private static final String INDEXES =
      """
      SELECT i.table_owner, i.table_name, i.index_name, CASE i.uniqueness WHEN 'UNIQUE' THEN 'UNIQUE_INDEX' ELSE 'INDEX' END,
        CASE WHEN i.index_type LIKE '%%DOMAIN' THEN i.index_type END, c.column_name, e.column_expression, 0, CASE c.descend WHEN 'DESC' THEN 1 ELSE 0 END, NULL
      FROM all_indexes i JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
      LEFT JOIN all_ind_expressions e ON e.index_owner = i.owner AND e.index_name = i.index_name AND e.column_position = c.column_position
      WHERE i.table_owner %s AND NOT EXISTS (SELECT 1 FROM all_constraints k
        WHERE k.owner = i.table_owner AND k.index_name = i.index_name AND k.constraint_type IN ('P', 'U'))
      ORDER BY i.index_name, c.column_position""";

  private static final String REFERENCES =
      """
      SELECT k.owner, k.table_name, k.constraint_name, own.column_name, other.owner, other.table_name, other.column_name, k.delete_rule, 'NO ACTION',
        CASE WHEN k.deferred = 'DEFERRED' THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN k.deferrable = 'DEFERRABLE' THEN 'DEFERRABLE' END,
        CASE k.validated WHEN 'VALIDATED' THEN 1 ELSE 0 END
      FROM all_constraints k JOIN all_cons_columns own ON own.owner = k.owner AND own.constraint_name = k.constraint_name
      JOIN all_cons_columns other ON other.owner = k.r_owner AND other.constraint_name = k.r_constraint_name AND other.position = own.position
      WHERE k.owner %s AND k.constraint_type = 'R' AND k.status = 'ENABLED' ORDER BY k.constraint_name, own.position""";

  /** Each NOT NULL is a check with a name of the system's. */
  private static final String CHECKS =
      """
      SELECT owner, table_name, constraint_name, search_condition, NULL FROM all_constraints
      WHERE owner %s AND constraint_type = 'C' AND status = 'ENABLED'
        AND NOT (generated = 'GENERATED NAME' AND search_condition_vc LIKE '"%%" IS NOT NULL' AND search_condition_vc NOT LIKE '"%%"%%"%%')
      ORDER BY constraint_name""";

  private static final List<String> OTHERS =
      List.of(
          "SELECT table_owner, table_name, 'trigger', trigger_name, trigger_body, NULL FROM all_triggers WHERE owner %s ORDER BY trigger_name",
          "SELECT NULL, NULL, type, name, text, NULL FROM all_source WHERE owner %s AND type <> 'TRIGGER' ORDER BY type, name, line",
          "SELECT NULL, NULL, 'synonym', synonym_name, table_owner || '.' || table_name, NULL FROM all_synonyms WHERE owner %s ORDER BY synonym_name",
          "SELECT owner, mview_name, 'materialized view', mview_name, query, 'its rows are in an ordinary table' FROM all_mviews WHERE owner %s",
          "SELECT owner, table_name, 'partitioning', table_name, partitioning_type, 'the rows of all partitions are in one table' FROM all_part_tables WHERE owner %s",
          "SELECT owner, table_name, 'constraint', constraint_name, search_condition_vc, 'it is disabled in the source' FROM all_constraints WHERE owner %s AND status = 'DISABLED'");

  @Override
  public SqlSyntax syntax() {
    return SYNTAX;
  }

  @Override
  public CatalogQueries queries(JdbcSession session, List<String> schemas) {
    String in = SchemaSource.inList(database, schemas);
    return new CatalogQueries(
        COLUMNS.formatted(in),
        List.of(KEYS.formatted(in), INDEXES.formatted(in)),
        REFERENCES.formatted(in),
        CHECKS.formatted(in),
        "SELECT owner, view_name, text, NULL FROM all_views WHERE owner %s ORDER BY view_name"
            .formatted(in),
        """
        SELECT sequence_owner, sequence_name, last_number, increment_by, min_value, max_value, CASE cycle_flag WHEN 'Y' THEN 1 ELSE 0 END
        FROM all_sequences WHERE sequence_owner %s AND sequence_name NOT LIKE 'ISEQ$$%%' ORDER BY sequence_name"""
            .formatted(in),
        OTHERS.stream().map(query -> query.formatted(in)).toList());
  }
}
