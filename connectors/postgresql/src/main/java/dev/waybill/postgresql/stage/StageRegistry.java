package dev.waybill.postgresql.stage;

import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.SharedSession;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * Names one load's stages, and removes those of dead loads. Each name holds the key of an advisory
 * lock that the load's transaction keeps, so a stage whose lock is free has no owner.
 */
public final class StageRegistry {
  private static final String PREFIX = "_waybill_stage_";
  private static final int KEY_DIGITS = 16;
  private static final String FIND =
      """
      SELECT relname, format('DROP TABLE IF EXISTS %%s.%%I', relnamespace::regnamespace, relname), 1
      FROM pg_class
      WHERE relname ~ '^%s_[0-9]+$' AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')
      UNION ALL
      SELECT nspname, format('DROP SCHEMA IF EXISTS %%I', nspname), 2
      FROM pg_namespace WHERE nspname ~ '^%1$s$' AND pg_has_role(nspowner, 'USAGE')
      ORDER BY 3""";

  private record Leftover(long key, String drop) {}

  private final long key = new SecureRandom().nextLong();
  private final String name = PREFIX + HexFormat.of().toHexDigits(key);
  private final Set<String> ensured = new HashSet<>();
  private int tables;
  private int temporaries;
  private boolean hasSchema;

  /** The statement that marks these stages as owned until its transaction ends. */
  public String lock() {
    return "SELECT pg_advisory_xact_lock(" + key + ")";
  }

  public synchronized String nextName() {
    return name + "_" + ++tables;
  }

  public synchronized String nextTemporaryName() {
    return "_waybill_rows_" + ++temporaries;
  }

  /** The schema for stages whose own schema does not exist yet. */
  public synchronized String schema(LoadSessions sessions, String action) {
    if (!hasSchema) {
      hasSchema = true;
      sessions.runForAll(action, session -> session.execute("CREATE SCHEMA " + Sql.name(name)));
    }
    return name;
  }

  /** Creates the schema that the commit moves a stage to, unless it is there. */
  public synchronized void ensureSchema(SharedSession main, String action, String schema) {
    if (ensured.add(schema)) {
      main.run(
          action,
          session -> {
            if (!TableCatalog.hasSchema(session, schema)) {
              // If another load is creating the same schema, this one waits for it and goes on.
              session.attempt("CREATE SCHEMA " + Sql.name(schema), "42P06", "23505");
            }
          });
    }
  }

  /** Drops the stages' own schema, once the commit has moved its tables out. */
  public synchronized void dropSchema(PgSession session) throws SQLException {
    if (hasSchema) {
      session.execute("DROP SCHEMA " + Sql.name(name));
    }
  }

  public synchronized boolean any() {
    return tables > 0 || hasSchema;
  }

  /** Drops this load's stages. */
  public void discard(PgSession session) throws SQLException {
    for (Leftover leftover : find(session, name)) {
      session.execute("SET LOCAL lock_timeout = '10s'; " + leftover.drop());
      session.commitAndChain();
    }
  }

  /** Drops the stages of dead loads, as far as this user may. */
  static void sweep(PgSession session) throws SQLException {

    for (Leftover leftover : find(session, PREFIX + "[0-9a-f]{" + KEY_DIGITS + "}")) {
      try {
        session.execute("SAVEPOINT waybill_sweep; SET LOCAL lock_timeout = '1s'");
        if (session.isTrue("pg_try_advisory_xact_lock(" + leftover.key() + ")")) {
          session.execute(leftover.drop());
        }
      } catch (SQLException e) {
        // Someone is reading it, or built on it. That is no reason to fail this load.
        session.execute("ROLLBACK TO waybill_sweep");
      }
      session.commitAndChain();
    }
  }

  private static List<Leftover> find(PgSession session, String pattern) throws SQLException {
    return session.query(
        FIND.formatted(pattern),
        row ->
            new Leftover(
                HexFormat.fromHexDigitsToLong(
                    row.getString(1), PREFIX.length(), PREFIX.length() + KEY_DIGITS),
                row.getString(2)));
  }
}
