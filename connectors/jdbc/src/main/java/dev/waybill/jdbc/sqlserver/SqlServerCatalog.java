package dev.waybill.jdbc.sqlserver;

import dev.waybill.api.schema.SqlFunction;
import dev.waybill.api.schema.SqlSyntax;
import dev.waybill.api.schema.SqlSyntax.Trait;
import dev.waybill.jdbc.read.SchemaSource;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.schema.CatalogQueries;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads SQL Server's schema. No expression joins a name with a {@code _desc} column, as their
 * collations conflict.
 */
public final class SqlServerCatalog implements SchemaSource {

  private static final SqlSyntax SYNTAX =
      new SqlSyntax(
          "SQL Server",
          Set.of(
              Trait.BRACKETED_NAMES,
              Trait.INTEGER_DIVISION,
              Trait.INTEGER_AVERAGES,
              Trait.NULLS_SORT_LOW,
              Trait.PLUS_JOINS_TEXTS),
          Map.of(
              "getdate", SqlFunction.NOW,
              "sysdatetime", SqlFunction.NOW,
              "sysdatetimeoffset", SqlFunction.NOW,
              "getutcdate", SqlFunction.UTC_NOW,
              "sysutcdatetime", SqlFunction.UTC_NOW,
              "newid", SqlFunction.NEW_UUID,
              "newsequentialid", SqlFunction.NEW_UUID,
              "isnull", SqlFunction.COALESCE,
              "count_big", SqlFunction.COUNT,
              "len", SqlFunction.TRIMMED_LENGTH));

  private static final String OBJECTS =
      "sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id AND o.is_ms_shipped = 0";

  private static final String COLUMNS =
      """
      SELECT s.name, o.name, c.name,
        CASE WHEN y.name IN ('decimal', 'numeric', 'money', 'smallmoney') THEN CONCAT(y.name, '(', c.precision, ',', c.scale, ')') ELSE COALESCE(y.name, '') END,
        CAST(c.is_nullable AS int), d.definition, g.definition, CAST(g.is_persisted AS int),
        COALESCE(CAST(i.last_value AS decimal(38, 0)) + CAST(i.increment_value AS decimal(38, 0)), CAST(i.seed_value AS decimal(38, 0))),
        CAST(i.increment_value AS bigint), 0, CASE WHEN c.collation_name LIKE '%%!_CI!_%%' ESCAPE '!' THEN c.collation_name END,
        CASE WHEN y.name = 'timestamp' THEN 'ROWVERSION' END, NULL
      FROM %s JOIN sys.columns c ON c.object_id = o.object_id LEFT JOIN sys.types y ON y.user_type_id = c.system_type_id
      LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
      LEFT JOIN sys.computed_columns g ON g.object_id = c.object_id AND g.column_id = c.column_id
      LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
      WHERE o.type = 'U' ORDER BY c.column_id"""
          .formatted(OBJECTS);

  /** Types 1, 2 and 7 are clustered, nonclustered and hash indexes. */
  private static final String INDEXES =
      """
      SELECT s.name, o.name, i.name,
        CASE WHEN i.is_primary_key = 1 THEN 'PRIMARY_KEY' WHEN i.is_unique_constraint = 1 THEN 'UNIQUE_KEY' WHEN i.is_unique = 1 THEN 'UNIQUE_INDEX' ELSE 'INDEX' END,
        CASE WHEN i.type NOT IN (1, 2, 7) THEN i.type_desc END, c.name, NULL, 0, CAST(k.is_descending_key AS int), i.filter_definition
      FROM %s JOIN sys.indexes i ON i.object_id = o.object_id AND i.type > 0 AND i.is_disabled = 0 AND i.is_hypothetical = 0
        AND (i.has_filter = 0 OR i.filter_definition IS NOT NULL)
      JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id AND (k.key_ordinal > 0 OR i.type NOT IN (1, 2, 7))
      JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id ORDER BY i.index_id, k.key_ordinal"""
          .formatted(OBJECTS);

  private static final String REFERENCES =
      """
      SELECT s.name, o.name, f.name, own.name, ps.name, p.name, other.name,
        REPLACE(f.delete_referential_action_desc, '_', ' '), REPLACE(f.update_referential_action_desc, '_', ' '), NULL, 1 - CAST(f.is_not_trusted AS int)
      FROM %s JOIN sys.foreign_keys f ON f.parent_object_id = o.object_id AND f.is_disabled = 0
      JOIN sys.objects p ON p.object_id = f.referenced_object_id JOIN sys.schemas ps ON ps.schema_id = p.schema_id
      JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
      JOIN sys.columns own ON own.object_id = o.object_id AND own.column_id = k.parent_column_id
      JOIN sys.columns other ON other.object_id = p.object_id AND other.column_id = k.referenced_column_id
      ORDER BY f.object_id, k.constraint_column_id"""
          .formatted(OBJECTS);

  private static final String CHECKS =
      """
      SELECT s.name, o.name, k.name, k.definition, NULL FROM %s
      JOIN sys.check_constraints k ON k.parent_object_id = o.object_id AND k.is_disabled = 0 AND k.definition IS NOT NULL ORDER BY k.object_id"""
          .formatted(OBJECTS);

  private static final String VIEWS =
      "SELECT s.name, o.name, m.definition, NULL FROM %s LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id WHERE o.type = 'V' ORDER BY o.object_id"
          .formatted(OBJECTS);

  /** The current value is the last one given out, or the first to come if the condition holds. */
  private static final String SEQUENCES =
      """
      SELECT s.name, q.name, CAST(q.current_value AS decimal(38, 0)) + CASE WHEN %s THEN 0 ELSE CAST(q.increment AS bigint) END,
        CAST(q.increment AS bigint), CAST(q.minimum_value AS decimal(38, 0)), CAST(q.maximum_value AS decimal(38, 0)), CAST(q.is_cycling AS int)
      FROM sys.sequences q JOIN sys.schemas s ON s.schema_id = q.schema_id ORDER BY q.name""";

  private static final String DISABLED = "'it is disabled in the source'";
  private static final String HIDDEN =
      "'this user may not see its definition; grant VIEW DEFINITION, and migrate again'";

  private static final String CHECK_OF_TABLE =
      "JOIN sys.check_constraints k ON k.parent_object_id = o.object_id";
  private static final String INDEX_OF_TABLE =
      "JOIN sys.indexes i ON i.object_id = o.object_id AND i.type > 0 AND i.is_hypothetical = 0";

  /** A default without a parent was made by CREATE DEFAULT, to be bound to columns like a rule. */
  private static final String PROGRAMS =
      """
      SELECT s.name, p.name, CASE WHEN o.type IN ('TR', 'TA') THEN 'trigger' WHEN o.type IN ('P', 'PC') THEN 'procedure'
          WHEN o.type = 'SN' THEN 'synonym' WHEN o.type = 'SP' THEN 'policy' WHEN o.type = 'R' THEN 'rule' WHEN o.type = 'D' THEN 'default'
          ELSE 'function' END, o.name, m.definition, NULL
      FROM %s LEFT JOIN sys.objects p ON p.object_id = o.parent_object_id LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
      WHERE o.type IN ('TR', 'TA', 'P', 'PC', 'FN', 'IF', 'TF', 'FS', 'FT', 'AF', 'SN', 'SP', 'R') OR (o.type = 'D' AND o.parent_object_id = 0)
      ORDER BY 3, 4"""
          .formatted(OBJECTS);

  private static final List<String> OTHERS =
      List.of(
          PROGRAMS,
          parts(
              "'check', k.name, k.definition, " + DISABLED,
              CHECK_OF_TABLE + " AND k.is_disabled = 1"),
          parts(
              "'foreign key', f.name, NULL, " + DISABLED,
              "JOIN sys.foreign_keys f ON f.parent_object_id = o.object_id AND f.is_disabled = 1"),
          parts("'index', i.name, NULL, " + DISABLED, INDEX_OF_TABLE + " AND i.is_disabled = 1"),
          parts(
              "'check', k.name, NULL, " + HIDDEN,
              CHECK_OF_TABLE + " AND k.is_disabled = 0 AND k.definition IS NULL"),
          parts(
              "'default', d.name, NULL, " + HIDDEN,
              "JOIN sys.default_constraints d ON d.parent_object_id = o.object_id AND d.definition IS NULL"),
          parts(
              "'generating expression', g.name, NULL, " + HIDDEN,
              "JOIN sys.computed_columns g ON g.object_id = o.object_id AND g.definition IS NULL"),
          parts(
              "'index', i.name, NULL, " + HIDDEN,
              INDEX_OF_TABLE
                  + " AND i.is_disabled = 0 AND i.has_filter = 1 AND i.filter_definition IS NULL"),
          parts(
              "'index', i.name, NULL, 'it is on a view, whose rows the target does not store'",
              INDEX_OF_TABLE + " AND i.is_disabled = 0 AND o.type = 'V'"),
          parts(
              "'included columns', i.name, c.name, 'the index is carried with its keys alone'",
              INDEX_OF_TABLE
                  + """
                   AND i.type = 2 AND i.is_disabled = 0
                  JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id AND k.is_included_column = 1
                  JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id ORDER BY o.object_id, i.index_id, c.column_id"""),
          parts(
              "'full-text index', o.name, NULL, NULL",
              "JOIN sys.fulltext_indexes x ON x.object_id = o.object_id"),
          parts(
              "'partitioning', o.name, d.name, 'the rows of all partitions are in one table'",
              "JOIN sys.indexes i ON i.object_id = o.object_id AND i.index_id < 2 JOIN sys.partition_schemes d ON d.data_space_id = i.data_space_id"));

  private static final String VERSIONING =
      parts(
          "'system versioning', o.name, NULL, 'the target neither sets its period nor adds to its history'",
          "JOIN sys.tables t ON t.object_id = o.object_id AND t.temporal_type = 2");

  /** Lists what a table or a view has, by its kind, name, definition and reason. */
  private static String parts(String columns, String joins) {
    return "SELECT s.name, o.name, %s FROM %s %s".formatted(columns, OBJECTS, joins);
  }

  @Override
  public SqlSyntax syntax() {
    return SYNTAX;
  }

  @Override
  public CatalogQueries queries(JdbcSession session, List<String> schemas) throws SQLException {
    // These came with the versions 2016 and 2017. Azure's version number does not tell.
    List<String> newer =
        session.query(
            "SELECT name FROM sys.system_columns WHERE name IN ('temporal_type', 'last_used_value')",
            row -> row.getString(1));
    // Where nothing tells whether the first value is taken, it is skipped.
    String unused =
        newer.contains("last_used_value")
            ? "q.last_used_value IS NULL AND q.current_value = q.start_value"
            : "1 = 0";
    List<String> others = new ArrayList<>(OTHERS);
    if (newer.contains("temporal_type")) {
      others.add(VERSIONING);
    }
    return new CatalogQueries(
        COLUMNS, List.of(INDEXES), REFERENCES, CHECKS, VIEWS, SEQUENCES.formatted(unused), others);
  }
}
