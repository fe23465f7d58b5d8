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
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds schemas and tables: by the exact name, or else by the only one that differs in case. */
public final class TableCatalog {
  // In tgtype, 1 is "for each row", 2 "before" and 4 "insert".
  private static final String TRAITS =
      """
      , triggers AS (
        SELECT tgtype, tgfoid FROM pg_trigger JOIN tree ON tgrelid = id
        WHERE NOT tgisinternal AND tgenabled <> 'D'),
      keys AS (SELECT c.* FROM pg_constraint c JOIN tree ON conrelid = id WHERE contype = 'f')
      SELECT unnest(ARRAY[
        CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'f' THEN 'FOREIGN' END,
        CASE WHEN row_security_active(oid) THEN 'POLICIES' END,
        (SELECT 'RULES' FROM pg_rewrite WHERE ev_class = t.oid AND ev_type IN ('3', '4') LIMIT 1),
        (SELECT 'TRIGGERS' FROM triggers LIMIT 1),
        (SELECT 'BEFORE_TRIGGERS' FROM triggers WHERE tgtype & 7 = 7 LIMIT 1),
        (SELECT 'TALKING_TRIGGERS' FROM triggers JOIN pg_proc p ON p.oid = tgfoid
          WHERE tgtype & 5 = 5 AND prosrc ~* 'raise\\s+info' LIMIT 1),
        (SELECT 'FOREIGN_KEYS' FROM keys LIMIT 1),
        (SELECT 'SELF_REFERENCE' FROM keys JOIN tree ON confrelid = id WHERE NOT condeferred LIMIT 1),
        (SELECT 'CHILDREN' FROM pg_inherits WHERE inhparent = t.oid AND relkind <> 'p' LIMIT 1)])
      FROM pg_class t WHERE oid =\s""";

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
      WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";

  private record Candidate(long oid, String schema, String name, boolean takesRows) {}

  private final TypeCatalog types = new TypeCatalog();

  /** The schema's own spelling, or null if there is no such schema. */
  public static @Nullable String findSchema(PgSession session, String name) throws SQLException {
    List<String> found =
        session.texts("SELECT nspname FROM pg_namespace WHERE " + sameLetters("nspname", name));
    return choose(name, found, Function.identity());
  }

  /** Whether there is a schema of exactly this name. */
  public static boolean hasSchema(PgSession session, String name) throws SQLException {
    return session.isTrue("to_regnamespace(" + Sql.literal(Sql.name(name)) + ") IS NOT NULL");
  }

  /** The schema in which a table of this name would be created. It need not exist. */
  public static String schemaForNew(PgSession session, TableName table) throws SQLException {
    String schema = table.schema();
    return schema == null
        ? session.texts("SELECT coalesce(current_schema(), '')").get(0)
        : requireNonNullElse(findSchema(session, schema), schema);
  }

  /** Looks in the named schema, or else along the {@code search_path}. */
  public @Nullable PgTable find(PgSession session, TableName name) throws SQLException {
    String path = "current_schemas(false)";
    if (name.schema() != null) {
      String schema = findSchema(session, name.schema());
      if (schema == null) {
        return null;
      }
      path = "ARRAY[" + Sql.literal(schema) + "::name]";
    }
    List<Candidate> candidates =
        session.query(
            """
            SELECT DISTINCT ON (relname) c.oid, nspname, relname, relkind IN ('r', 'p', 'v', 'f')
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = ANY (%s) AND %s ORDER BY relname, array_position(%1$s, nspname)"""
                .formatted(path, sameLetters("relname", name.name())),
            row ->
                new Candidate(
                    row.getLong(1), row.getString(2), row.getString(3), row.getBoolean(4)));
    Candidate found = choose(name.name(), candidates, Candidate::name);
    if (found != null && !found.takesRows()) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          Texts.quote(found.name())
              + " is an index, sequence, type or materialized view, which takes no rows; choose another name with --table");
    }
    return found == null ? null : describe(session, found);
  }

  /** The columns of a table's primary key, in its order. */
  public static List<String> primaryKey(PgSession session, PgTable table) throws SQLException {
    return session.texts(
        """
        SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
        WHERE contype = 'p' AND conrelid = %s ORDER BY array_position(conkey, attnum)"""
            .formatted(table.oid()));
  }

  private static String sameLetters(String column, String name) {
    return "lower(%s::text COLLATE \"default\") = lower(%s)".formatted(column, Sql.literal(name));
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

  private PgTable describe(PgSession session, Candidate table) throws SQLException {
    Set<Trait> traits =
        session.texts(PgTable.withTree(table.oid()) + TRAITS + table.oid()).stream()
            .map(Trait::valueOf)
            .collect(Collectors.toCollection(() -> EnumSet.noneOf(Trait.class)));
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
    Filling ifNotNull = mayBeFilled ? Filling.DEFAULTED : Filling.REQUIRED;
    List<PgTable.Attribute> columns =
        session.query(
            COLUMNS.formatted(table.oid()),
            row ->
                new PgTable.Attribute(
                    row.getString(1),
                    row.getString(2),
                    types.resolve(session, row.getInt(3), row.getInt(4)),
                    row.getBoolean(5)
                        ? Filling.GENERATED
                        : row.getBoolean(6)
                            ? Filling.DEFAULTED
                            : row.getBoolean(7) ? ifNotNull : Filling.OPTIONAL));
    return new PgTable(table.oid(), table.schema(), table.name(), traits, columns);
  }
}
