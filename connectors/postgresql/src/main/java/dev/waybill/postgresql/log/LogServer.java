package dev.waybill.postgresql.log;

import dev.waybill.api.source.LogRequest;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a server says of itself and of this user, as far as its log is concerned.
 *
 * @param id the cluster's identifier and the database's
 * @param clockLead how far its clock is ahead of this machine's
 */
record LogServer(
    String id,
    String started,
    Duration clockLead,
    boolean isStandby,
    boolean isLogical,
    boolean mayReplicate,
    boolean mayCreate,
    String user,
    int slots,
    int freeSlots) {
  /** Before it, {@code pgoutput} sends no binary values. */
  static final int OLDEST_VERSION = 14;

  /** Amazon's servers grant replication by a role. */
  private static final String QUERY =
      """
      SELECT (SELECT system_identifier FROM pg_control_system()) || '/' || (SELECT oid FROM pg_database WHERE datname = current_database()),
        extract(epoch FROM pg_postmaster_start_time())::text, clock_timestamp(), pg_is_in_recovery(),
        current_setting('wal_level') = 'logical',
        EXISTS (SELECT FROM pg_roles WHERE CASE rolname WHEN current_user THEN rolsuper OR rolreplication
          WHEN 'rds_replication' THEN pg_has_role(oid, 'USAGE') END),
        has_database_privilege(current_database(), 'CREATE'), quote_ident(current_user),
        current_setting('max_replication_slots')::int, (SELECT count(*) FROM pg_replication_slots)""";

  static LogServer of(PgSession session) throws SQLException {
    return session
        .query(
            QUERY,
            row ->
                new LogServer(
                    row.getString(1),
                    row.getString(2),
                    Duration.between(Instant.now(), row.getObject(3, OffsetDateTime.class)),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getBoolean(6),
                    row.getBoolean(7),
                    row.getString(8),
                    row.getInt(9),
                    row.getInt(9) - row.getInt(10)))
        .get(0);
  }

  /**
   * Refuses a server that is not ready, with all that an administrator must do.
   *
   * @param publishing a statement that must run and that this user may not; null if there is none
   */
  void requireReady(String description, boolean needsSlot, @Nullable String publishing) {
    List<String> problems = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    if (!mayReplicate) {
      problems.add("user %s may not replicate".formatted(user));
      statements.add("ALTER ROLE %s REPLICATION;".formatted(user));
    }
    if (publishing != null) {
      problems.add("user %s may not publish the tables".formatted(user));
      statements.add(publishing);
    }
    int withoutRestart = statements.size();
    if (!isLogical) {
      problems.add("wal_level is not logical");
      statements.add("ALTER SYSTEM SET wal_level = logical;");
    }
    if (needsSlot && freeSlots < 1) {
      problems.add("no replication slot is free");
      statements.add("ALTER SYSTEM SET max_replication_slots = %s;".formatted(slots + 2));
    }
    if (statements.size() > withoutRestart) {
      statements.add("-- and then restart the server");
    }
    if (!problems.isEmpty()) {
      throw LogRequest.notSetUp(description, problems, statements);
    }
  }
}
