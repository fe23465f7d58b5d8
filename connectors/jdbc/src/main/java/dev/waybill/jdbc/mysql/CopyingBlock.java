package dev.waybill.jdbc.mysql;

import dev.waybill.api.TableName;
import dev.waybill.jdbc.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Publishes new tables by creating each from its stage. A replica that takes tables by name has no
 * stage to rename, and would stop. It is one statement, which MariaDB runs to its end even if this
 * process is killed, and which drops the tables that it has made if it fails.
 */
final class CopyingBlock {
  /** The start of the name of a lock, held while a block runs. The connection's id follows. */
  static final String RUNNING = "waybill_publishing_";

  private final MySql database;
  private final List<String> creating = new ArrayList<>();
  private final List<String> undoing = new ArrayList<>();
  private final List<String> clearing = new ArrayList<>();

  CopyingBlock(MySql database) {
    this.database = database;
  }

  /** Whether the server sends rows to replicas. It cannot tell which of them have filters. */
  static boolean isNeeded(Session session) throws SQLException {
    return session.number(
            "SELECT count(*) FROM information_schema.global_status WHERE @@log_bin AND @@binlog_format <> 'STATEMENT' AND variable_name IN ('SLAVE_CONNECTIONS', 'SLAVES_CONNECTED') AND variable_value > 0")
        > 0;
  }

  void add(TableName stage, TableName table, String createTable) {
    int number = creating.size() + 1;
    creating.add(
        "%s SELECT * FROM %s %s; SET _waybill_made = %s"
            .formatted(createTable, database.quote(stage), MySqlTarget.LOGGED_AS_ROWS, number));
    undoing.add(
        "IF _waybill_made >= %s THEN DROP TABLE %s; END IF"
            .formatted(number, database.quote(table)));
    clearing.add("DROP TABLE IF EXISTS " + database.quote(stage));
  }

  /**
   * The statement. Its session is not killed while it runs, so it is left to time out if idle.
   *
   * @param then statements to run once all tables are there
   */
  String sql(List<String> then) {
    List<String> steps = new ArrayList<>(creating);
    steps.addAll(then);
    return """
        BEGIN NOT ATOMIC
          DECLARE _waybill_made INT DEFAULT 0;
          SET SESSION wait_timeout = 600;
          DO GET_LOCK(%1$s, 0);
          BEGIN
            DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN %2$s; DO RELEASE_LOCK(%1$s); RESIGNAL; END;
            %3$s;
          END;
          %4$s;
          DO RELEASE_LOCK(%1$s);
        END"""
        .formatted(
            "concat('" + RUNNING + "', CONNECTION_ID())",
            String.join("; ", undoing),
            String.join("; ", steps),
            String.join("; ", clearing));
  }
}
