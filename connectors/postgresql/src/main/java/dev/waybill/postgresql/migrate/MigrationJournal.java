package dev.waybill.postgresql.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.stage.LoadSessions;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * A migration's own schema, and its list of the objects that it has had to make in sight: those
 * that tables need, such as types. The schema's name holds the key of an advisory lock, so one
 * whose lock is free has no running migration.
 */
final class MigrationJournal {

  private static final String PREFIX = "_waybill_stage_migration_";
  private static final int KEY_DIGITS = 16;

  /** A table takes a lock for each of its indexes and constraints. */
  private static final int TABLES_PER_COMMIT = 25;

  final long key;
  final String schema;
  private final Map<String, String> hidden = new ConcurrentHashMap<>();

  private MigrationJournal(long key) {
    this.key = key;
    schema = PREFIX + HexFormat.of().toHexDigits(key);
  }

  /** The same for each run from one source. */
  static MigrationJournal of(String origin) {
    return new MigrationJournal(digest(origin).getLeastSignificantBits());
  }

  private static UUID digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }

  /** Those that this very user has left. What another has written must not run with our rights. */
  private static List<MigrationJournal> findAll(PgSession session) throws SQLException {
    return session.query(
        "SELECT nspname FROM pg_namespace WHERE nspname ~ '^%s[0-9a-f]{%s}$' AND pg_get_userbyid(nspowner) = current_user"
            .formatted(PREFIX, KEY_DIGITS),
        row ->
            new MigrationJournal(
                HexFormat.fromHexDigitsToLong(row.getString(1).substring(PREFIX.length()))));
  }

  boolean exists(PgSession session) throws SQLException {
    return findAll(session).stream().anyMatch(found -> found.key == key);
  }

  /**
   * Keeps another run from the same source away, and undoes the migrations that no longer run.
   *
   * @param resumes whether this one's own is to stay
   */
  void claim(PgSession session, LoadSessions sessions, boolean resumes) throws SQLException {
    try {
      sessions.claim(session, List.of(key));
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "55P03")) {
        throw e;
      }
      throw new LoadException(
          ErrorCode.TARGET_LOCKED,
          "another migration from this source into this database is running; wait until it ends",
          e);
    }
    for (MigrationJournal left : findAll(session)) {
      if (left.key == key
          ? !resumes
          : session.isTrue("pg_try_advisory_xact_lock(" + left.key + ")")) {
        left.undo(session);
      }
    }
  }

  /** The schema in which the tables of another wait. */
  String hidden(String own) {
    return hidden.computeIfAbsent(
        own, any -> schema + "_" + digest(own).toString().substring(0, 8));
  }

  /** Its name holds the version of its format. */
  private String table() {
    return Sql.name(schema, "journal1");
  }

  /** The table in which {@code --resume} notes the tables that are filled. */
  String notes() {
    return Sql.name(schema, "notes");
  }

  void create(PgSession session) throws SQLException {
    session.execute(
        """
        CREATE SCHEMA %s; CREATE TABLE %s (number integer GENERATED ALWAYS AS IDENTITY, step text NOT NULL, undo text);
        CREATE TABLE %s (table_name text, part integer, note text NOT NULL, PRIMARY KEY (table_name, part))"""
            .formatted(Sql.name(schema), table(), notes()));
  }

  /** Tells the steps that have been run. */
  Predicate<SchemaStep> done(PgSession session) throws SQLException {
    Set<String> digests = Set.copyOf(session.texts("SELECT step FROM " + table()));
    return step -> digests.contains(digest(step.sql()).toString());
  }

  /** The statement that notes a step. */
  String note(SchemaStep step) {
    return "INSERT INTO %s (step, undo) VALUES ('%s', %s)"
        .formatted(
            table(), digest(step.sql()), step.undo() == null ? "NULL" : Sql.literal(step.undo()));
  }

  /** Drops its schemas, and what is still in them. */
  void dropSchemas(PgSession session) throws SQLException {
    for (String each :
        session.texts(
            "SELECT nspname FROM pg_namespace WHERE starts_with(nspname, '%s')"
                .formatted(schema))) {
      session.execute("DROP SCHEMA %s CASCADE".formatted(Sql.name(each)));
    }
  }

  /**
   * Removes all that the migration has made, over several commits. An object that is in use stays.
   */
  void undo(PgSession session) throws SQLException {
    List<String> tables =
        session.texts(
            "SELECT c.oid::regclass FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE starts_with(nspname, '%s_') AND relkind IN ('r', 'p')"
                .formatted(schema));
    session.execute("DELETE FROM " + notes());
    for (int from = 0; from < tables.size(); from += TABLES_PER_COMMIT) {
      session.execute(
          "DROP TABLE IF EXISTS %s CASCADE"
              .formatted(
                  String.join(
                      ", ",
                      tables.subList(from, Math.min(tables.size(), from + TABLES_PER_COMMIT)))));
      session.commitAndChain();
    }
    for (String undo :
        session.texts("SELECT undo FROM %s ORDER BY number DESC".formatted(table()))) {
      Steps.attempt(session, List.of(undo), true);
    }
    dropSchemas(session);
    session.commitAndChain();
  }
}
