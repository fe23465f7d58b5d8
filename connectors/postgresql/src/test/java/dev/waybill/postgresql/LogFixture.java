package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Timeout;

/** A database whose log can be followed. Dropping it drops its slots. */
@Timeout(120)
abstract class LogFixture extends SourceFixture {
  static final String TABLE =
      "create table t (id int primary key, v text); insert into t values (1, 'a'), (2, 'b');";

  @Override
  PostgresServer server() {
    return PostgresServer.logical();
  }

  Load sync() {
    return copy().log();
  }

  /** Runs a sync, whose first table must take its changes from the log. */
  static TableReport logged(Load sync) {
    TableReport report = report(sync);
    assertThat(report.decisions()).contains("read from the log");
    return report;
  }

  static void assertCompared(Load sync, String reason) {
    assertThat(report(sync).decisions())
        .anyMatch(
            decision -> decision.startsWith("not read from the log") && decision.contains(reason));
  }

  /** Both sides give these rows for a select list over table t. */
  void assertCopied(String list) {
    String query = "select concat_ws('|', %s) from t".formatted(list);
    assertThat(copied(query)).containsExactlyInAnyOrderElementsOf(database.rows(query));
  }

  /** The slots and publications of the database. */
  List<String> made() {
    return database.rows(
        "select slot_name from pg_replication_slots where database = current_database() union all select pubname from pg_publication");
  }

  /** Leaves a transaction open after some statements. */
  Connection begin(String sql) throws SQLException {
    Connection connection = database.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }
}
