package dev.waybill.postgresql.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingColumn.Filling;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds schemas and tables: by the exact name, or else by the only one that differs in case. */
public final class TableCatalog {
  // In tgtype, 1 is "for each row", 2 "before" and 4 "insert".
  private static final String TRAITS =
      PgTable.withTree("table_id")
          + """
      , triggers AS (
        SELECT tgtype, tgfoid FROM pg_trigger
        WHERE tgrelid = ANY (ARRAY(TABLE tree)) AND NOT tgisinternal AND tgenabled <> 'D'),
      keys AS (SELECT * FROM pg_constraint WHERE conrelid = ANY (ARRAY(TABLE tree)) AND contype = 'f')
      SELECT unnest(array_remove(ARRAY[
        CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'f' THEN 'FOREIGN' END,
        CASE WHEN row_security_active(oid) THEN 'POLICIES' END,
        (SELECT 'RULES' FROM pg_rewrite WHERE ev_class = t.oid AND ev_type IN ('3', '4') LIMIT 1),
        (SELECT 'TRIGGERS' FROM triggers LIMIT 1),
        (SELECT 'BEFORE_TRIGGERS' FROM triggers WHERE tgtype & 7 = 7 LIMIT 1),
        (SELECT 'TALKING_TRIGGERS' FROM triggers JOIN pg_proc p ON p.oid = tgfoid
          WHERE tgtype & 5 = 5 AND prosrc ~* 'raise\\s+info' LIMIT 1),
        (SELECT 'FOREIGN_KEYS' FROM keys LIMIT 1),
        (SELECT 'SELF_REFERENCE' FROM keys JOIN tree ON confrelid = id WHERE NOT condeferred LIMIT 1),
        (SELECT 'CHILDREN' FROM pg_inherits WHERE inhparent = t.oid AND relkind <> 'p' LIMIT 1)], NULL))
      FROM pg_class t WHERE oid = table_id""";

  /**
   * To send a row elsewhere, a trigger has to insert it and to return NULL. It must name every
   * child, or else build its statement while the children are named after their parent.
   */
  private static final String ROUTES =
      """
      (WITH routers(code) AS (
        SELECT lower(prosrc) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
        WHERE tgrelid = %1$s AND tgtype & 7 = 7 AND tgenabled IN ('O', 'A')
          AND prosrc ~* 'insert\\s+into' AND prosrc ~* 'return\\s+null'
        UNION ALL SELECT lower(pg_get_ruledef(oid)) FROM pg_rewrite
        WHERE ev_class = %1$s AND ev_type = '3' AND is_instead AND ev_enabled IN ('O', 'A'))
      SELECT bool_and(EXISTS (SELECT FROM routers WHERE
          lower(child.relname) IN (SELECT (regexp_matches(code,
            'insert\\s+into\\s+(?:"?\\w+"?\\.)?"?(\\w+)', 'g'))[1])
          OR code ~ '\\mexecute\\M' AND starts_with(child.relname, parent.relname || '_')))
      FROM pg_inherits JOIN pg_class child ON child.oid = inhrelid
      JOIN pg_class parent ON parent.oid = inhparent WHERE inhparent = %1$s)""";

  private static final String COLUMNS =
      """
      SELECT attname, format_type(atttypid, atttypmod), atttypid::int, atttypmod, attgenerated <> '',
        atthasdef OR attidentity <> '' OR typdefaultbin IS NOT NULL, attnotnull OR typnotnull
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE attrelid = table_id AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";

  private static final String PRIMARY_KEY =
      """
      SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
      WHERE contype = 'p' AND conrelid = table_id ORDER BY array_position(conkey, attnum)""";

  /** A full join is always hashed or merged, so the catalog is read once for all the names. */
  private static final String CANDIDATES =
      """
      SELECT DISTINCT ON (number, relname) number, c.oid, nspname, relname, relkind IN ('r', 'p', 'v', 'f')
      FROM unnest(ARRAY[%2$s]::text[]) WITH ORDINALITY AS wanted(name, number)
      FULL JOIN (SELECT c.oid, nspname, relname, relkind
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ANY (%1$s)) AS c
      ON lower(relname::text COLLATE "default") = lower(name)
      WHERE num_nulls(number, c.oid) = 0 ORDER BY number, relname, array_position(%1$s, nspname)""";

  private record StoredColumn(
      String name, String typeName, int type, int modifier, Filling filling) {}

  private record Candidate(long oid, String schema, String name, boolean takesRows) {}

  private final TypeCatalog types = new TypeCatalog();

  /** The schemas that were asked for since tables were last looked for. */
  private final Map<@Nullable String, Optional<String>> schemas = new HashMap<>();

  /**
   * The schema's own spelling, or null if there is no such schema.
   *
   * @param name null for the one in which tables are created by default
   */
  public @Nullable String schema(PgSession session, @Nullable String name) throws SQLException {
    Optional<String> known = schemas.get(name);
    if (known == null) {
      known =
          name == null
              ? session.texts("SELECT current_schema()").stream().findFirst()
              : Optional.ofNullable(
                  choose(
                      name,
                      session.texts(
                          "SELECT nspname FROM pg_namespace WHERE lower(nspname::text COLLATE \"default\") = lower(%s)"
                              .formatted(Sql.literal(name))),
                      Function.identity()));
      schemas.put(name, known);
    }
    return known.orElse(null);
  }

  /** Whether there is a schema of exactly this name. */
  public static boolean hasSchema(PgSession session, String name) throws SQLException {
    return session.isTrue("to_regnamespace(" + Sql.literal(Sql.name(name)) + ") IS NOT NULL");
  }

  /** The schema in which a table of this name would be created. It need not exist. */
  public String schemaForNew(PgSession session, TableName table) throws SQLException {
    return requireNonNullElse(
        schema(session, table.schema()), requireNonNullElse(table.schema(), ""));
  }

  /** Looks in the named schema, or else along the {@code search_path}. */
  public @Nullable PgTable find(PgSession session, TableName name) throws SQLException {
    return findAll(session, List.of(name)).get(name);
  }

  /** The same for several tables, which become a {@link TableGroup}. */
  public Map<TableName, PgTable> findAll(PgSession session, List<TableName> names)
      throws SQLException {
    schemas.clear();
    Map<@Nullable String, List<TableName>> bySchema = new LinkedHashMap<>();
    names.forEach(
        name -> bySchema.computeIfAbsent(name.schema(), any -> new ArrayList<>()).add(name));
    Map<TableName, Candidate> found = new LinkedHashMap<>();
    for (List<TableName> together : bySchema.values()) {
      Map<TableName, List<Candidate>> candidates = candidates(session, together);
      for (TableName name : together) {
        Candidate table =
            choose(name.name(), candidates.getOrDefault(name, List.of()), Candidate::name);
        if (table != null) {
          found.put(name, requireTakesRows(table));
        }
      }
    }
    TableGroup group = new TableGroup(found.values().stream().map(Candidate::oid).toList());
    Map<TableName, PgTable> tables = new HashMap<>();
    for (Map.Entry<TableName, Candidate> table : found.entrySet()) {
      tables.put(table.getKey(), describe(session, table.getValue(), group));
    }
    return tables;
  }

  /** For names with one schema, or all without. */
  private Map<TableName, List<Candidate>> candidates(PgSession session, List<TableName> names)
      throws SQLException {
    Map<TableName, List<Candidate>> candidates = new HashMap<>();
    String path = "current_schemas(false)";
    if (names.get(0).schema() != null) {
      String schema = schema(session, names.get(0).schema());
      if (schema == null) {
        return candidates;
      }
      path = "ARRAY[" + Sql.literal(schema) + "::name]";
    }
    session.query(
        CANDIDATES.formatted(
            path, names.stream().map(name -> Sql.literal(name.name())).collect(joining(", "))),
        row ->
            candidates
                .computeIfAbsent(names.get(row.getInt(1) - 1), name -> new ArrayList<>())
                .add(
                    new Candidate(
                        row.getLong(2), row.getString(3), row.getString(4), row.getBoolean(5))));
    return candidates;
  }

  private static Candidate requireTakesRows(Candidate found) {
    if (!found.takesRows()) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          Texts.quote(found.name())
              + " is an index, sequence, type or materialized view, which takes no rows; choose another name with --table");
    }
    return found;
  }

  /** The columns of a table's primary key, in its order. */
  public static List<String> primaryKey(PgSession session, PgTable table) throws SQLException {
    return table.lookUp(session, PRIMARY_KEY, row -> row.getString(1));
  }

  private static <T> @Nullable T choose(String name, List<T> found, Function<T, String> spelling) {
    for (T candidate : found) {
      if (spelling.apply(candidate).equals(name)) {
        return candidate;
      }
    }
    if (found.size() > 1) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s could mean %s; give the exact spelling with --table"
              .formatted(
                  Texts.quote(name),
                  found.stream().map(spelling).map(Texts::quote).collect(joining(" or "))));
    }
    return found.isEmpty() ? null : found.get(0);
  }

  private PgTable describe(PgSession session, Candidate table, TableGroup group)
      throws SQLException {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    traits.addAll(
        group.lookUp(session, table.oid(), TRAITS, row -> Trait.valueOf(row.getString(1))));
    if (traits.contains(Trait.CHILDREN)) {
      List<Long> children =
          session.query(
              "SELECT inhrelid FROM pg_inherits WHERE inhparent = " + table.oid(),
              row -> row.getLong(1));
      if (Hypertables.chunks(session).keySet().containsAll(children)) {
        traits.remove(Trait.CHILDREN);
      } else if (session.isTrue(ROUTES.formatted(table.oid()))) {
        traits.add(Trait.ROUTES_TO_CHILDREN);
      }
    }
    boolean mayBeFilled = traits.contains(Trait.BEFORE_TRIGGERS) || traits.contains(Trait.RULES);
    List<PgTable.Attribute> columns = new ArrayList<>();
    for (StoredColumn column : group.lookUp(session, table.oid(), COLUMNS, TableCatalog::column)) {
      columns.add(
          new PgTable.Attribute(
              column.name(),
              column.typeName(),
              types.resolve(session, column.type(), column.modifier()),
              mayBeFilled && column.filling() == Filling.REQUIRED
                  ? Filling.DEFAULTED
                  : column.filling()));
    }
    return new PgTable(
        table.oid(), table.schema(), table.name(), traits, List.copyOf(columns), group);
  }

  private static StoredColumn column(ResultSet row) throws SQLException {
    return new StoredColumn(
        row.getString(1),
        row.getString(2),
        row.getInt(3),
        row.getInt(4),
        Filling.of(!row.getBoolean(7), row.getBoolean(6), row.getBoolean(5)));
  }
}
