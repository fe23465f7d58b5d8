package dev.waybill.jdbc.oracle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.TableName;
import dev.waybill.api.schema.DatabaseSchema;
import dev.waybill.api.schema.DatabaseSchema.StoredQuery;
import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.api.schema.TableSchema;
import dev.waybill.api.schema.TableSchema.Default;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.schema.TableSchema.Index;
import dev.waybill.jdbc.read.SchemaSource;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.schema.CatalogQueries;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads Oracle's schema. No query sorts by a LONG or unites it with another, which Oracle refuses.
 */
public record OracleCatalog(JdbcDatabase database) implements SchemaSource {

  private static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "Oracle",
          Set.of(Trait.EMPTY_TEXT_IS_NULL, Trait.CONCAT_SKIPS_NULLS),
          Map.of(
              "sysdate",
              SqlFunction.NOW,
              "systimestamp",
              SqlFunction.NOW,
              "current_date",
              SqlFunction.NOW));

  /**
   * A virtual column's expression is its default, which is also given as that, and then counts
   * first. Invisible columns have no id, and must come in the order that they are read in.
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
      WHERE c.owner %s ORDER BY c.column_id, c.column_name""";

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

  /** A key stands for its index, unless that has further columns. */
  private static final String INDEXES =
      """
      SELECT i.table_owner, i.table_name, i.index_name, CASE i.uniqueness WHEN 'UNIQUE' THEN 'UNIQUE_INDEX' ELSE 'INDEX' END,
        CASE WHEN i.index_type LIKE '%%DOMAIN' THEN i.index_type END, c.column_name, e.column_expression, 0, CASE c.descend WHEN 'DESC' THEN 1 ELSE 0 END, NULL
      FROM all_indexes i JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
      LEFT JOIN all_ind_expressions e ON e.index_owner = i.owner AND e.index_name = i.index_name AND e.column_position = c.column_position
      WHERE i.table_owner %s AND NOT EXISTS (SELECT 1 FROM all_constraints k
        WHERE k.owner = i.table_owner AND k.index_name = i.index_name AND k.constraint_type IN ('P', 'U') AND k.status = 'ENABLED'
          AND (SELECT count(*) FROM all_cons_columns n WHERE n.owner = k.owner AND n.constraint_name = k.constraint_name)
            = (SELECT count(*) FROM all_ind_columns n WHERE n.table_owner = k.owner AND n.index_name = k.index_name))
      ORDER BY i.index_name, c.column_position""";

  private static final String REFERENCES =
      """
      SELECT k.owner, k.table_name, k.constraint_name, own.column_name, other.owner, other.table_name, other.column_name, k.delete_rule, 'NO ACTION',
        CASE WHEN k.deferred = 'DEFERRED' THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN k.deferrable = 'DEFERRABLE' THEN 'DEFERRABLE' END,
        CASE k.validated WHEN 'VALIDATED' THEN 1 ELSE 0 END
      FROM all_constraints k JOIN all_cons_columns own ON own.owner = k.owner AND own.constraint_name = k.constraint_name
      JOIN all_cons_columns other ON other.owner = k.r_owner AND other.constraint_name = k.r_constraint_name AND other.position = own.position
      WHERE k.owner %s AND k.constraint_type = 'R' AND k.status = 'ENABLED' ORDER BY k.constraint_name, own.position""";

  /** Each NOT NULL is also a check, and only that if it is deferrable or not validated. */
  private static final String CHECKS =
      """
      SELECT k.owner, k.table_name, k.constraint_name, k.search_condition, NULL FROM all_constraints k
      WHERE k.owner %s AND k.constraint_type = 'C' AND k.status = 'ENABLED' AND NOT EXISTS (SELECT 1 FROM all_tab_columns c
        WHERE c.owner = k.owner AND c.table_name = k.table_name AND c.nullable = 'N' AND k.search_condition_vc = '"' || c.column_name || '" IS NOT NULL')
      ORDER BY k.constraint_name""";

  private static final String VIEW_COLUMNS =
      """
      SELECT c.owner, c.table_name, c.column_name FROM all_views v JOIN all_tab_columns c ON c.owner = v.owner AND c.table_name = v.view_name
      WHERE v.owner %s ORDER BY c.column_id, c.column_name""";

  private static final Pattern QUOTED_NAME = Pattern.compile("\"([^\"]+)\"");

  private static final List<String> OTHERS =
      List.of(
          """
          SELECT table_owner, table_name, 'trigger', trigger_name, trigger_body,
            'it runs on ' || triggering_event || ' (' || trigger_type || CASE WHEN when_clause IS NOT NULL THEN ' WHEN ' || substr(when_clause, 1, 500) END
              || CASE status WHEN 'DISABLED' THEN ', disabled' END || '), and Waybill does not translate it; write it anew'
          FROM all_triggers WHERE table_owner %s ORDER BY trigger_name""",
          "SELECT NULL, NULL, type, name, text, NULL FROM all_source WHERE owner %s AND type <> 'TRIGGER' ORDER BY type, name, line",
          "SELECT NULL, NULL, 'synonym', synonym_name, table_owner || '.' || table_name, NULL FROM all_synonyms WHERE owner %s ORDER BY synonym_name",
          "SELECT owner, mview_name, 'materialized view', mview_name, query, 'its rows are in an ordinary table' FROM all_mviews WHERE owner %s",
          "SELECT owner, table_name, 'partitioning', table_name, partitioning_type, 'the rows of all partitions are in one table' FROM all_part_tables WHERE owner %s",
          "SELECT owner, table_name, 'constraint', constraint_name, search_condition_vc, 'it is disabled in the source' FROM all_constraints WHERE owner %s AND status = 'DISABLED'",
          """
          SELECT owner, table_name, 'deferral', constraint_name, 'DEFERRABLE INITIALLY ' || deferred, 'the target checks the constraint at once'
          FROM all_constraints WHERE owner %s AND constraint_type IN ('P', 'U', 'C') AND status = 'ENABLED' AND deferrable = 'DEFERRABLE'""",
          """
          SELECT k.owner, k.table_name, 'foreign key', k.constraint_name, NULL, 'this user may not see the table that it refers to'
          FROM all_constraints k WHERE k.owner %s AND k.constraint_type = 'R' AND k.status = 'ENABLED'
            AND NOT EXISTS (SELECT 1 FROM all_cons_columns c WHERE c.owner = k.r_owner AND c.constraint_name = k.r_constraint_name)""",
          """
          SELECT owner, table_name, 'default on null', column_name, data_default, 'the target gives the default only where an INSERT leaves the column out'
          FROM all_tab_columns WHERE owner %s AND default_on_null = 'YES' ORDER BY table_name, column_id""",
          "SELECT NULL, NULL, 'temporary table', table_name, NULL, NULL FROM all_tables WHERE owner %s AND temporary = 'Y' ORDER BY table_name",
          "SELECT object_owner, object_name, 'policy', policy_name, NULL, NULL FROM all_policies WHERE object_owner %s ORDER BY policy_name");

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

  @Override
  public DatabaseSchema complete(JdbcSession session, DatabaseSchema schema, String targetSystem)
      throws SQLException {
    return new DatabaseSchema(
        schema.syntax(),
        schema.defaultSchema(),
        schema.tables().stream().map(OracleCatalog::asDeclared).toList(),
        withColumnNames(session, schema.views()),
        schema.sequences(),
        schema.others(),
        schema.script());
  }

  private static TableSchema asDeclared(TableSchema table) {
    return new TableSchema(
        table.name(),
        table.fields().stream().map(OracleCatalog::asDeclared).toList(),
        table.indexes().stream().map(OracleCatalog::asDeclared).toList(),
        table.references(),
        table.checks(),
        table.partitioning(),
        table.comment(),
        table.options());
  }

  /** An empty string is NULL. */
  private static Field asDeclared(Field field) {
    return new Default("''").equals(field.value()) ? field.withValue(null) : field;
  }

  private static Index asDeclared(Index index) {
    List<Index.Part> parts = index.parts().stream().map(OracleCatalog::asDeclared).toList();
    return new Index(index.name(), index.kind(), index.method(), parts, index.where());
  }

  /** A descending column is stored as an expression, which is its name in quotes. */
  private static Index.Part asDeclared(Index.Part part) {
    Matcher name = QUOTED_NAME.matcher(part.text());
    return !part.isColumn() && name.matches()
        ? new Index.Part(name.group(1), true, 0, part.descending())
        : part;
  }

  /** A view's text is its query alone, without the names that CREATE VIEW gave its columns. */
  private List<StoredQuery> withColumnNames(JdbcSession session, List<StoredQuery> views)
      throws SQLException {
    if (views.isEmpty()) {
      return views;
    }
    List<String> owners =
        views.stream().map(view -> requireNonNull(view.name().schema())).distinct().toList();
    Map<TableName, List<String>> columns =
        session
            .query(
                VIEW_COLUMNS.formatted(SchemaSource.inList(database, owners)),
                row ->
                    Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)))
            .stream()
            .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    return views.stream().map(view -> withColumnNames(view, columns.get(view.name()))).toList();
  }

  private StoredQuery withColumnNames(StoredQuery view, @Nullable List<String> columns) {
    if (columns == null || view.sql().isEmpty()) {
      return view;
    }
    String sql =
        "CREATE VIEW %s (%s) AS %s"
            .formatted(database.quote(view.name()), database.quote(columns), view.sql());
    return new StoredQuery(view.name(), sql, view.comment());
  }
}
