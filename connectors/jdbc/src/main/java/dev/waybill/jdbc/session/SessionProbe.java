package dev.waybill.jdbc.session;

import dev.waybill.api.net.Watch;
import java.sql.SQLException;

/** Looks at one session from a second one, to learn why its server is silent. */
public interface SessionProbe {
  Watch.Finding examine(JdbcSession other) throws SQLException;

  /** Ends the session on the server, which frees its locks. */
  default void end(JdbcSession other) throws SQLException {}
}
