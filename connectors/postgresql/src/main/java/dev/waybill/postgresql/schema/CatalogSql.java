package dev.waybill.postgresql.schema;

import dev.waybill.kit.sql.schema.CatalogQueries;
import java.util.List;

/**
 * The queries of {@link PostgresCatalog}. In place of a sequence's next value they give its oid.
 */
final class CatalogSql {

  private static final String USERS_SCHEMA =
      "n.nspname !~ '^(pg_|information_schema$|_waybill($|_stage_))'";
  private static final String RELATIONS =
      "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace AND " + USERS_SCHEMA;
  private static final String NOT_OF_EXTENSION =
      "NOT EXISTS (SELECT FROM pg_depend WHERE classid = '%s'::regclass AND objid = %s AND deptype = 'e')";

  /** A sequence is a column's identity if nothing else draws on it. */
  private static final String COUNTERS =
      """
      uses AS (
        SELECT refobjid AS sequence, adrelid AS relation, adnum::int AS number, pg_get_expr(adbin, adrelid) ~ '^nextval\\([^()]*\\)$' AS plain
        FROM pg_attrdef d JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid AND refclassid = 'pg_class'::regclass
        JOIN pg_sequence ON seqrelid = refobjid JOIN pg_class r ON r.oid = adrelid AND NOT relispartition
        UNION ALL SELECT objid, refobjid, refobjsubid, true FROM pg_depend JOIN pg_sequence ON seqrelid = objid
        WHERE classid = 'pg_class'::regclass AND deptype = 'i'),
      counters AS (
        SELECT sequence, min(relation) AS relation, min(number) AS number FROM uses GROUP BY 1 HAVING count(*) = 1 AND bool_and(plain))""";

  /** A column has the checks and the NOT NULL of its domain, and of that one's. */
  private static final String DOMAINS =
      """
      domains(type, domain) AS (
        SELECT oid, oid FROM pg_type WHERE typtype = 'd'
        UNION SELECT type, b.oid FROM domains JOIN pg_type t ON t.oid = domain JOIN pg_type b ON b.oid = t.typbasetype AND b.typtype = 'd')""";

  private static final String COLUMNS =
      """
      WITH RECURSIVE %s, %s
      SELECT nspname, relname, attname, format_type(atttypid, atttypmod),
        (NOT attnotnull AND atttypid NOT IN (SELECT type FROM domains JOIN pg_type ON oid = domain WHERE typnotnull))::int,
        CASE WHEN attgenerated = '' THEN coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(typdefaultbin, 0)) END,
        CASE WHEN attgenerated <> '' THEN pg_get_expr(adbin, adrelid) END, (attgenerated = 's')::int,
        seqrelid::bigint, seqincrement, (attidentity = 'a')::int,
        CASE WHEN typname = 'citext' THEN 'citext' WHEN NOT collisdeterministic THEN collname::text END, NULL,
        (SELECT relname FROM pg_class WHERE oid = seqrelid)
      FROM %s JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_collation l ON l.oid = attcollation
      LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      LEFT JOIN counters ON relation = attrelid AND number = attnum LEFT JOIN pg_sequence ON seqrelid = sequence
      WHERE relkind IN ('r', 'p') ORDER BY attnum"""
          .formatted(DOMAINS, COUNTERS, RELATIONS);

  private static final String INDEXES =
      """
      SELECT nspname, c.relname, x.relname,
        CASE WHEN indisprimary THEN 'PRIMARY_KEY' WHEN contype = 'u' THEN 'UNIQUE_KEY' WHEN indisunique THEN 'UNIQUE_INDEX' ELSE 'INDEX' END,
        CASE WHEN amname NOT IN ('btree', 'hash') THEN amname::text END,
        attname, CASE WHEN attname IS NULL THEN pg_get_indexdef(indexrelid, part + 1, false) END, 0, indoption[part] & 1,
        pg_get_expr(indpred, indrelid)
      FROM %s JOIN pg_index ON indrelid = c.oid AND indisvalid AND NOT indisexclusion
      JOIN pg_class x ON x.oid = indexrelid JOIN pg_am m ON m.oid = x.relam
      LEFT JOIN pg_constraint ON conindid = indexrelid AND conrelid = c.oid AND contype IN ('p', 'u')
      CROSS JOIN generate_series(0, indnkeyatts - 1) AS part
      LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum = indkey[part] ORDER BY indexrelid, part"""
          .formatted(RELATIONS);

  private static final String ACTION =
      "CASE %s WHEN 'r' THEN 'RESTRICT' WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'NO ACTION' END";
  private static final String REFERENCES =
      """
      SELECT n.nspname, c.relname, conname, own.attname, pn.nspname, p.relname, other.attname, %s, %s,
        CASE WHEN condeferred THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN condeferrable THEN 'DEFERRABLE' END, convalidated::int
      FROM %s JOIN pg_constraint k ON conrelid = c.oid AND contype = 'f' AND conparentid = 0
      JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
      CROSS JOIN generate_subscripts(conkey, 1) AS part
      JOIN pg_attribute own ON own.attrelid = c.oid AND own.attnum = conkey[part]
      JOIN pg_attribute other ON other.attrelid = p.oid AND other.attnum = confkey[part] ORDER BY k.oid, part"""
          .formatted(ACTION.formatted("confdeltype"), ACTION.formatted("confupdtype"), RELATIONS);

  private static final String CHECKS =
      """
      WITH RECURSIVE %s
      SELECT nspname, relname, conname, pg_get_expr(conbin, conrelid), NULL
      FROM %s JOIN pg_constraint ON conrelid = c.oid AND contype = 'c' AND conname !~ '^_waybill_'
      UNION ALL SELECT nspname, relname, conname, pg_get_expr(conbin, 0), attname::text
      FROM %<s JOIN pg_attribute ON attrelid = c.oid AND NOT attisdropped JOIN domains ON type = atttypid
      JOIN pg_constraint ON contypid = domain AND contype = 'c' ORDER BY 3, 5"""
          .formatted(DOMAINS, RELATIONS);

  private static final String VIEWS =
      """
      SELECT nspname, relname, rtrim(pg_get_viewdef(c.oid), ';') || coalesce((SELECT ' WITH ' || upper(option_value) || ' CHECK OPTION'
          FROM pg_options_to_table(reloptions) WHERE option_name = 'check_option'), ''), obj_description(c.oid, 'pg_class')
      FROM %s WHERE relkind = 'v' AND %s ORDER BY c.oid"""
          .formatted(RELATIONS, NOT_OF_EXTENSION.formatted("pg_class", "c.oid"));

  private static final String SEQUENCES =
      """
      WITH %s SELECT nspname, relname, seqrelid::bigint, seqincrement, seqmin, seqmax, seqcycle::int
      FROM %s JOIN pg_sequence ON seqrelid = c.oid WHERE c.oid NOT IN (SELECT sequence FROM counters) AND %s ORDER BY c.oid"""
          .formatted(COUNTERS, RELATIONS, NOT_OF_EXTENSION.formatted("pg_class", "c.oid"));

  private static final String OF_TABLES =
      """
      SELECT nspname, c.relname, kind, name, definition, reason FROM %s JOIN (
        SELECT tgrelid, 'trigger', tgname::text, pg_get_triggerdef(oid), NULL FROM pg_trigger WHERE NOT tgisinternal
        UNION ALL SELECT ev_class, 'rule', rulename, pg_get_ruledef(oid), NULL FROM pg_rewrite WHERE rulename <> '_RETURN'
        UNION ALL SELECT polrelid, 'policy', polname, concat_ws(' ', 'USING (' || pg_get_expr(polqual, polrelid) || ')',
          'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')'), 'the target shows all rows to whoever may read the table' FROM pg_policy
        UNION ALL SELECT conrelid, 'exclusion constraint', conname, pg_get_constraintdef(oid), NULL FROM pg_constraint WHERE contype = 'x'
        UNION ALL SELECT conrelid, 'rules of constraint', conname, pg_get_constraintdef(oid), 'it is carried without DEFERRABLE, MATCH FULL and NULLS NOT DISTINCT'
          FROM pg_constraint WHERE (contype IN ('p', 'u') AND pg_get_constraintdef(oid) ~ 'DEFERRABLE|NULLS NOT DISTINCT') OR (confmatchtype = 'f' AND cardinality(conkey) > 1)
        UNION ALL SELECT indrelid, 'rules of index', indexrelid::regclass::text, pg_get_indexdef(indexrelid), 'it is carried without NULLS NOT DISTINCT'
          FROM pg_index WHERE indisunique AND pg_get_indexdef(indexrelid) ~ 'NULLS NOT DISTINCT' AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
        UNION ALL SELECT oid, 'partitioning', relname, 'PARTITION BY ' || pg_get_partkeydef(oid), %s FROM pg_class WHERE relkind = 'p'
        UNION ALL SELECT pg_partition_root(r.oid), 'constraint of partition', relname || '.' || conname, pg_get_constraintdef(k.oid), %<s
          FROM pg_constraint k JOIN pg_class r ON r.oid = conrelid WHERE relispartition AND conislocal AND conparentid = 0 AND contype <> 'n'
        UNION ALL SELECT pg_partition_root(r.oid), 'index of partition', x.relname, pg_get_indexdef(x.oid), %<s
          FROM pg_index JOIN pg_class r ON r.oid = indrelid JOIN pg_class x ON x.oid = indexrelid WHERE r.relispartition AND NOT x.relispartition AND NOT indisprimary
        UNION ALL SELECT inhrelid, 'inheritance', relname, 'INHERITS (' || inhparent::regclass || ')', 'the table stands alone, and its parent does not show its rows'
          FROM pg_inherits JOIN pg_class r ON r.oid = inhrelid WHERE relkind = 'r' AND NOT relispartition
        UNION ALL SELECT oid, 'privileges', relname, array_to_string(relacl, ', '), 'roles differ between systems' FROM pg_class WHERE cardinality(relacl) > 1
      ) AS objects (relation, kind, name, definition, reason) ON relation = c.oid ORDER BY 3, 2, 4"""
          .formatted(RELATIONS, "'the rows of all partitions are in one table'");

  private static final String OF_DATABASE =
      """
      SELECT NULL, NULL, CASE prokind WHEN 'p' THEN 'procedure' WHEN 'a' THEN 'aggregate' ELSE 'function' END, p.oid::regprocedure::text,
        CASE WHEN prokind <> 'a' THEN pg_get_functiondef(p.oid) END, NULL
      FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace AND %s
      WHERE NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype IN ('e', 'i'))
      UNION ALL SELECT NULL, NULL, CASE relkind WHEN 'm' THEN 'materialized view' ELSE 'foreign table' END, c.oid::regclass::text, pg_get_viewdef(c.oid),
        'only PostgreSQL has it; waybill load --from-table copies its rows' FROM %s WHERE relkind IN ('m', 'f')
      UNION ALL SELECT NULL, NULL, 'extension', extname, 'CREATE EXTENSION ' || quote_ident(extname), 'only PostgreSQL has it; values of its types are text'
        FROM pg_extension WHERE extname <> 'plpgsql'
      UNION ALL SELECT NULL, NULL, 'event trigger', evtname, NULL, NULL FROM pg_event_trigger ORDER BY 3, 4"""
          .formatted(USERS_SCHEMA, RELATIONS);

  /** What neither a translation nor a dump of the schema brings. */
  static final String NEVER_CARRIED =
      """
      SELECT NULL, NULL, 'large objects', count(*)::text, NULL, 'they stand outside tables; copy them with pg_dump --data-only --blobs'
      FROM pg_largeobject_metadata HAVING count(*) > 0
      UNION ALL SELECT NULL, NULL, 'rows of extension', extname, array_to_string(extconfig::regclass[], ', '), 'these tables have only the rows that the extension itself brings'
      FROM pg_extension WHERE extconfig IS NOT NULL
      UNION ALL SELECT NULL, NULL, 'subscription', subname, NULL, 'two subscribers cannot share a slot; create it anew'
      FROM pg_subscription WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())""";

  static final CatalogQueries QUERIES =
      new CatalogQueries(
          COLUMNS,
          List.of(INDEXES),
          REFERENCES,
          CHECKS,
          VIEWS,
          SEQUENCES,
          List.of(OF_TABLES, OF_DATABASE, NEVER_CARRIED));

  private CatalogSql() {}
}
