package dev.waybill.jdbc.binlog;

import static java.util.stream.Collectors.toMap;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.api.source.LogRequest;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server's settings, and the end of its log. */
record BinlogServer(
    MySql database, Map<String, String> variables, String account, boolean isReplica) {
  private static final int NO_SUCH_STATEMENT = 1064;

  private static final String VARIABLES =
      """
      SHOW GLOBAL VARIABLES WHERE variable_name IN ('log_bin', 'binlog_format', 'log_bin_compress',
        'binlog_transaction_compression', 'gtid_mode', 'log_slave_updates', 'log_replica_updates', 'read_only',
        'wsrep_on', 'gtid_slave_pos', 'lower_case_table_names')""";

  /**
   * The end of the log.
   *
   * @param only the databases that it is restricted to; empty for none
   */
  record End(Coordinates at, List<String> only, List<String> ignored) {
    boolean logs(String schema) {
      return only.isEmpty() ? !ignored.contains(schema) : only.contains(schema);
    }
  }

  static BinlogServer of(MySql database, JdbcSession session) throws SQLException {
    String user = session.text("SELECT CURRENT_USER()");
    int at = user.lastIndexOf('@');
    return new BinlogServer(
        database,
        values(session, VARIABLES),
        database.quote(user.substring(0, at)) + "@" + database.quote(user.substring(at + 1)),
        values(session, "SHOW GLOBAL STATUS LIKE 'slave_running'").containsValue("ON"));
  }

  static Map<String, String> values(JdbcSession session, String query) throws SQLException {
    return session
        .query(
            query,
            row ->
                Map.entry(
                    row.getString(1).toLowerCase(Locale.ROOT), String.valueOf(row.getString(2))))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  boolean isMariaDb() {
    return variables.containsKey("gtid_slave_pos");
  }

  boolean foldsNames() {
    return !"0".equals(variables.get("lower_case_table_names"));
  }

  private boolean isOn(String variable) {
    return "ON".equals(variables.get(variable));
  }

  /** Refuses a server that is not ready, with all that an administrator must do. */
  void requireReady(JdbcSession session) throws SQLException {
    List<String> problems = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    List<String> options = new ArrayList<>();
    if (!mayAsk(session)) {
      problems.add(mayNotReplicate());
      statements.add(grant());
    }
    if (!"ROW".equals(variables.get("binlog_format"))) {
      problems.add("binlog_format is not ROW");
      statements.add("SET GLOBAL binlog_format = ROW;");
      options.add("binlog_format=ROW");
    }
    for (String compression : List.of("log_bin_compress", "binlog_transaction_compression")) {
      if (isOn(compression)) {
        problems.add(compression + " is on");
        statements.add("SET GLOBAL %s = OFF;".formatted(compression));
      }
    }
    if (!isMariaDb() && !isOn("gtid_mode")) {
      problems.add("gtid_mode is not ON");
      statements.add(
          "SET PERSIST enforce_gtid_consistency = ON; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = ON_PERMISSIVE; SET PERSIST gtid_mode = ON;");
    }
    if (!isOn("log_bin")) {
      problems.add("it keeps no binary log");
      options.add("log_bin");
    }
    if (mayApplyOthersChanges() && !isOn("log_slave_updates") && !isOn("log_replica_updates")) {
      problems.add("it does not log the changes that it replicates");
      options.add("log_slave_updates");
    }
    if (!options.isEmpty()) {
      statements.add(
          "-- put %s into the server's option file, and restart it"
              .formatted(String.join(" and ", options)));
    }
    if (!problems.isEmpty()) {
      throw LogRequest.notSetUp(database.location().toString(), problems, statements);
    }
  }

  private boolean mayApplyOthersChanges() {
    return !isMariaDb()
        || isReplica
        || isOn("read_only")
        || isOn("wsrep_on")
        || !variables.getOrDefault("gtid_slave_pos", "").isEmpty();
  }

  private boolean mayAsk(JdbcSession session) throws SQLException {
    try {
      status(session);
      return true;
    } catch (SQLException e) {
      if (database.classify(e) != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      return false;
    }
  }

  private String mayNotReplicate() {
    return "user %s may not read it".formatted(account);
  }

  private String grant() {
    return "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s;".formatted(account);
  }

  LoadException denied() {
    return LogRequest.notSetUp(
        database.location().toString(), List.of(mayNotReplicate()), List.of(grant()));
  }

  End end(JdbcSession session) throws SQLException {
    return status(session).get(0);
  }

  /** MySQL 8.4 knows only the newer words. */
  private static List<End> status(JdbcSession session) throws SQLException {
    RowReader<End> reader =
        row ->
            new End(
                new Coordinates(row.getString(1), row.getLong(2)),
                names(row.getString(3)),
                names(row.getString(4)));
    try {
      return session.query("SHOW MASTER STATUS", reader);
    } catch (SQLException e) {
      if (e.getErrorCode() != NO_SUCH_STATEMENT) {
        throw e;
      }
      return session.query("SHOW BINARY LOG STATUS", reader);
    }
  }

  private static List<String> names(@Nullable String list) {
    return list == null || list.isEmpty() ? List.of() : List.of(list.split(",", -1));
  }
}
