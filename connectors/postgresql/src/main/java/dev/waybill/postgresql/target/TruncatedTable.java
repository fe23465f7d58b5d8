package dev.waybill.postgresql.target;

import dev.waybill.api.LoadContext;
import dev.waybill.api.target.Shortcuts;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.copy.SharedSession;
import dev.waybill.postgresql.stage.CopyStage;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.AutoSave;

/**
 * The shortcuts into a table that the load has truncated, and so has to itself until the commit:
 * its rows are written frozen, and its indexes are dropped and built again after them. Building an
 * index sorts the rows once, where keeping it up searches it for each.
 *
 * <p>A build that fails names no row, so the load then starts again with its indexes in place. See
 * {@link Shortcuts}.
 */
final class TruncatedTable implements CopyStage.Ordered.Listener {
  /** Below this, to keep the indexes up costs no more than to make them again. */
  private static final int MANY_ROWS = 20_000;

  private static final String INDEXES_LAST = "indexes after the rows";
  private static final String CANCELLED = "57014";

  /**
   * A heap of one piece, whose new rows and whose indexes nothing watches. A trigger may search the
   * table, and no index can be built while a deferred one is pending. An event trigger would take
   * the rebuilding for a change of the schema. In tgtype, 4 is "insert" and 32 "truncate".
   */
  private static final String PLAIN =
      """
      EXISTS (SELECT FROM pg_class t JOIN pg_am am ON am.oid = relam
        WHERE t.oid = %s AND relkind = 'r' AND amname = 'heap'
          AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = t.oid)
          AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.oid AND tgtype & 36 <> 0
            AND tgenabled <> 'D' AND (tgdeferrable OR NOT tgisinternal))
          AND NOT EXISTS (SELECT FROM pg_event_trigger WHERE evtenabled <> 'D'
            AND evtevent IN ('ddl_command_start', 'ddl_command_end', 'sql_drop')))""";

  /**
   * The indexes that this user can make again as they are, with the statements that drop and make
   * each. Those stay that anything else depends on, such as a foreign key or a view, or that belong
   * to a partitioned index or an extension. So do those whose columns have a name or a statistics
   * target that the definition lacks, and those from which logical decoding takes a row's key.
   */
  private static final String INDEXES =
      """
      SELECT indisunique,
        coalesce('ALTER TABLE ' || own || ' DROP CONSTRAINT ' || key, 'DROP INDEX ' || qualified),
        concat_ws('; ',
          format('SET LOCAL default_tablespace = %L', coalesce(spcname, '')),
          pg_get_indexdef(x.oid),
          'ALTER TABLE ' || own || ' ADD CONSTRAINT ' || key
            || CASE contype WHEN 'p' THEN ' PRIMARY KEY' ELSE ' UNIQUE' END || ' USING INDEX ' || name,
          CASE WHEN indisclustered THEN 'ALTER TABLE ' || own || ' CLUSTER ON ' || name END,
          CASE WHEN indisreplident
            THEN 'ALTER TABLE ' || own || ' REPLICA IDENTITY USING INDEX ' || name END,
          'COMMENT ON INDEX ' || qualified || ' IS ' || quote_literal(obj_description(x.oid, 'pg_class')),
          'COMMENT ON CONSTRAINT ' || key || ' ON ' || own || ' IS '
            || quote_literal(obj_description(c.oid, 'pg_constraint')),
          'SET LOCAL default_tablespace TO DEFAULT')
      FROM pg_index JOIN pg_class x ON x.oid = indexrelid JOIN pg_class t ON t.oid = indrelid
      LEFT JOIN pg_constraint c ON conindid = x.oid AND conrelid = t.oid AND contype IN ('p', 'u')
      LEFT JOIN pg_tablespace s ON s.oid = x.reltablespace,
      LATERAL (SELECT format('%s.%I', t.relnamespace::regnamespace, t.relname),
        format('%s.%I', t.relnamespace::regnamespace, x.relname),
        quote_ident(x.relname), quote_ident(conname)) AS names(own, qualified, name, key)
      WHERE indisvalid AND indimmediate AND NOT indisexclusion
        AND pg_has_role(t.relowner, 'USAGE') AND has_schema_privilege(t.relnamespace, 'CREATE')
        AND (s.oid IS NULL OR has_tablespace_privilege(s.oid, 'CREATE'))
        AND NOT EXISTS (SELECT FROM pg_depend
          WHERE refclassid = 'pg_class'::regclass AND refobjid = x.oid)
        AND NOT EXISTS (SELECT FROM pg_depend
          WHERE refclassid = 'pg_constraint'::regclass AND refobjid = c.oid AND objid <> x.oid)
        AND NOT EXISTS (SELECT FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND objid = x.oid AND deptype NOT IN ('a', 'i', 'n'))
        AND NOT EXISTS (SELECT FROM pg_attribute part
          LEFT JOIN pg_attribute source ON source.attrelid = t.oid AND source.attnum = indkey[part.attnum - 1]
          WHERE part.attrelid = x.oid AND (part.attstattarget >= 0 OR part.attname <> source.attname))
        AND NOT ((indisprimary OR indisreplident) AND current_setting('wal_level') = 'logical')
        AND t.oid =\s""";

  private record Index(boolean unique, String drop, String build) {}

  private final SharedSession main;
  private final String action;
  private final PgTable table;
  private final Shortcuts shortcuts;
  private final boolean setsAside;
  private long rows;
  private List<Index> dropped = List.of();

  private TruncatedTable(SharedSession main, String action, PgTable table, LoadContext context) {
    this.main = main;
    this.action = action;
    this.table = table;
    shortcuts = Shortcuts.of(context);
    setsAside = context.keepsRawText();
  }

  /**
   * Returns null if the table allows no shortcuts.
   *
   * @param action how a failure's message starts
   */
  static @Nullable TruncatedTable ifPlain(
      SharedSession main, String action, PgTable table, LoadContext context) {
    return main.call(action, session -> session.isTrue(PLAIN.formatted(table.oid())))
        ? new TruncatedTable(main, action, table, context)
        : null;
  }

  private static boolean driverSetsSavepoints(PgSession session) throws SQLException {
    return session.connection().unwrap(PGConnection.class).getAutosave() != AutoSave.NEVER;
  }

  /**
   * A statement that lets each index of the transaction be built by as many processes as the load
   * has jobs, unless the server was given a number. Its limits on workers and memory still hold.
   */
  static String buildInParallel(int jobs) {
    return """
        SELECT set_config(name, '%s', true) FROM pg_settings
        WHERE name = 'max_parallel_maintenance_workers' AND source = 'default' AND setting::int < %<s"""
        .formatted(jobs - 1);
  }

  /** Whether COPY may write the rows frozen, which spares readers and VACUUM a rewrite of each. */
  boolean freezes() {
    // The server freezes no rows behind a savepoint that is younger than the TRUNCATE.
    return !setsAside && !main.call(action, TruncatedTable::driverSetsSavepoints);
  }

  /** Drops the indexes when the rows turn out to be many. */
  @Override
  public void beforeRows(int count) {
    boolean wereFew = rows < MANY_ROWS;
    rows += count;
    if (wereFew && rows >= MANY_ROWS && shortcuts.allow(INDEXES_LAST)) {
      // Where bad rows are expected, a duplicate must not cost a second attempt.
      dropped =
          main.call(action, this::indexes).stream()
              .filter(index -> !(setsAside && index.unique()))
              .toList();
      dropped.forEach(index -> run(index.drop()));
    }
  }

  private List<Index> indexes(PgSession session) throws SQLException {
    return session.query(
        INDEXES + table.oid() + " ORDER BY x.oid",
        row -> new Index(row.getBoolean(1), row.getString(2), row.getString(3)));
  }

  /** Builds the indexes that were dropped. */
  @Override
  public void afterRows(long droppedRows) {
    dropped.forEach(index -> run(index.build()));
  }

  private void run(String statements) {
    main.run(
        action,
        session -> {
          try {
            session.execute(statements);
          } catch (SQLException e) {
            if (ServerErrors.meansConnectionLost(e) || ServerErrors.is(e, CANCELLED)) {
              throw e;
            }
            throw new Shortcuts.FailedException(INDEXES_LAST, e);
          }
        });
  }
}
