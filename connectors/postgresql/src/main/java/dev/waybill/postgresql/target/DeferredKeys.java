package dev.waybill.postgresql.target;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Foreign keys that close a circle, and that are deferrable only for as long as the load's
 * transaction.
 */
final class DeferredKeys {

  private static final String FIND =
      """
      SELECT format('ALTER TABLE %%s ALTER CONSTRAINT %%I', conrelid::regclass, conname) FROM pg_constraint
      WHERE contype = 'f' AND NOT condeferrable AND conparentid = 0 AND conrelid = %s AND confrelid = %s""";

  private final List<String> alterations = new ArrayList<>();

  /**
   * Has the keys from one table to another checked at the commit.
   *
   * @return false if this user does not own the table
   */
  boolean defer(PgSession session, long child, long parent) throws SQLException {
    for (String alteration : session.texts(FIND.formatted(child, parent))) {
      if (!session.attempt(alteration + " DEFERRABLE INITIALLY DEFERRED", "42501")) {
        return false;
      }
      alterations.add(alteration);
    }
    return true;
  }

  /** The statements that make them as they were, once they are checked. */
  List<String> restoration() {
    return alterations.stream().map(alteration -> alteration + " NOT DEFERRABLE").toList();
  }
}
