package dev.waybill.motherduck.service;

import dev.waybill.api.Cancellation;
import dev.waybill.api.net.StalledException;
import dev.waybill.api.net.Watch;
import dev.waybill.api.net.Watch.Finding;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Tells a long statement from a dead service, by whether that answers a second connection. */
final class Ping implements Watch.Examiner {
  /** The native client would answer {@code SELECT 1} by itself. */
  private static final String QUESTION = "SELECT count(*) FROM md_information_schema.databases";

  private static final Finding ALIVE = new Finding("it is at work on a statement", false);
  private static final Finding DEAD =
      new Finding("it does not answer a second connection either", true);

  private final Watch.Connecting<Connection, SQLException> service;
  private final Cancellation cancellation;
  private volatile boolean downloadsClient;

  /**
   * @param downloadsClient whether connecting may download an extension, which takes what it takes
   */
  Ping(
      Watch.Connecting<Connection, SQLException> service,
      boolean downloadsClient,
      Cancellation cancellation) {
    this.service = service;
    this.downloadsClient = downloadsClient;
    this.cancellation = cancellation;
  }

  void connected() {
    downloadsClient = false;
  }

  @Override
  public Finding examine() {
    if (downloadsClient) {
      return new Finding("its client is still connecting", false);
    }
    try (Watch watch = Watch.ofExaminer(cancellation)) {
      return watch.<Finding, SQLException>call(() -> ask(watch));
    } catch (StalledException e) {
      return DEAD;
    } catch (SQLException e) {
      // Any error but that of a connection is an answer.
      return String.valueOf(e.getSQLState()).startsWith("08") ? DEAD : ALIVE;
    }
  }

  private Finding ask(Watch watch) throws SQLException {
    try (Connection connection = watch.connect(service);
        Statement statement = connection.createStatement()) {
      statement.execute(QUESTION);
      return ALIVE;
    }
  }
}
