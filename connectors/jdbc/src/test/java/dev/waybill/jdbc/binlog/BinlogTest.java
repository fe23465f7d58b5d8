package dev.waybill.jdbc.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.SyncNights;
import dev.waybill.testkit.TargetTestBase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sync that follows MariaDB's binary log. */
@Timeout(120)
class BinlogTest {
  private static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9)); INSERT INTO t VALUES (1, 'a'), (2, 'b');";

  private final MariaDbServer server = MariaDbServer.logging();
  private final MariaDbServer.Database database = server.newDatabase();
  @TempDir Path folder;

  private DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  private Load sync() {
    return Load.from(database.url()).to(copy().location()).log();
  }

  private TableReport run(String table) {
    return sync().run().tables().stream()
        .filter(each -> each.name().name().equals(table))
        .findFirst()
        .orElseThrow();
  }

  private TableReport logged() {
    TableReport report = run("t");
    assertThat(report.decisions()).contains("read from the log");
    return report;
  }

  private void assertCopied(String list) throws SQLException {
    String query = "SELECT concat_ws('|', %s) FROM t".formatted(list);
    try (Connection connection = database.connect()) {
      assertThat(copy().query(query))
          .containsExactlyInAnyOrderElementsOf(
              SyncNights.select(connection, query).stream().map(row -> row.get(0)).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "MINIMAL", "NOBLOB"})
  void anyRowImageGivesWholeRows(String image) throws SQLException {
    database.execute(
        "CREATE TABLE t (doc TEXT, a INT, n INT, b INT, twice INT AS (2 * n) VIRTUAL, PRIMARY KEY (b, a)); INSERT INTO t (doc, a, n, b) VALUES ('x', 1, 1, 1), ('y', 2, 2, 2), ('z', 3, 3, 3), ('', 4, 4, 4)");
    sync().run();
    database.execute(
        "SET binlog_row_image = %s; UPDATE t SET n = 9 WHERE a = 1; UPDATE t SET b = 7 WHERE a = 2; DELETE FROM t WHERE a = 3; INSERT INTO t (a, b) VALUES (5, 5)"
            .formatted(image));
    assertThat(logged().merged()).isEqualTo(new MergeCounts(2, 1, 0, 2));
    assertCopied("doc, a, n, b, twice");
    assertThat(logged().rowsRead()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      TINYINT | -3 | true
      MEDIUMINT UNSIGNED | 16777215 | true
      BIGINT UNSIGNED | 18000000000000000007 | true
      DECIMAL(9,2) | -1.5 | true
      VARCHAR(9) | '🦆''\\\\' | true
      CHAR(4) CHARACTER SET latin1 | 'é€' | true
      VARCHAR(4) CHARACTER SET cp1251 | 'я' | false
      VARCHAR(4) CHARACTER SET cp1251 | 'a' | true
      VARCHAR(4) COLLATE utf8mb3_bin | 'Ж ' | true
      VARCHAR(4) COLLATE utf8mb4_unicode_ci | 'ß' | true
      VARCHAR(4) CHARACTER SET utf16 | 'a' | false
      BINARY(3) | x'5C00' | true
      DATE | '1969-12-31' | true
      DATE | '1500-03-01' | false
      DATETIME(6) | '1969-12-31 23:59:59.000001' | true
      TIMESTAMP(3) | '2024-09-29 03:00:00.5' | true
      UUID | '123e4567-e89b-12d3-a456-426655440000' | false
      """)
  void aRowIsFoundAndDeletedByAKeyOfAnyType(String type, String value, boolean isLogged)
      throws SQLException {
    database.execute(
        "CREATE TABLE t (k %s, n INT, PRIMARY KEY (k, n)); INSERT INTO t VALUES (%s, 1)"
            .formatted(type, value));
    sync().run();
    database.execute("UPDATE t SET n = 2");
    assertThat(run("t").decisions().contains("read from the log")).isEqualTo(isLogged);
    assertCopied("n");
  }

  @Test
  void aTableIsFoundByANameInAnyScript() throws SQLException {
    database.execute("CREATE TABLE größe表 (id INT PRIMARY KEY); INSERT INTO größe表 VALUES (1)");
    sync().run();
    database.execute("INSERT INTO größe表 VALUES (2)");
    TableReport report = run("größe表");
    assertThat(report.decisions()).contains("read from the log");
    assertThat(report.rowsRead()).isOne();
  }

  @Test
  void textKeepsItsCharactersAndAKeyItsLetterCase() throws SQLException {
    database.execute(
        "CREATE TABLE t (id VARCHAR(9) PRIMARY KEY, v TEXT CHARACTER SET cp1251); INSERT INTO t VALUES ('a', '')");
    sync().run();
    database.execute("UPDATE t SET id = 'A', v = 'я'");
    logged();
    assertCopied("id, v");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      /* nightly */ TRUNCATE t | id, v
      ALTER TABLE t ADD w INT DEFAULT 7 | id, v, w
      CREATE TABLE next LIKE t; ALTER TABLE next ADD w INT; INSERT INTO next VALUES (1, 'x', 1); RENAME TABLE t TO old, next TO t; DROP TABLE old | id, v, w
      CREATE TABLE next LIKE t; RENAME TABLE t TO old, next TO t; DROP TABLE old | id, v
      CREATE VIEW w AS SELECT * FROM t; SET binlog_format = STATEMENT; UPDATE w SET v = 'x' | id, v
      SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10; UPDATE t SET v = 'squeezed'; SET GLOBAL log_bin_compress = OFF | id, v
      """)
  void whatTheLogCannotTellIsFoundByComparingOnce(String change, String columns)
      throws SQLException {
    database.execute(TABLE);
    sync().run();
    database.execute(change);
    assertThat(run("t").decisions())
        .anyMatch(decision -> decision.startsWith("not read from the log"));
    assertCopied(columns);
    database.execute(
        "FLUSH BINARY LOGS; CREATE TABLE other (id INT); INSERT INTO t (id) VALUES (5)");
    assertThat(logged().rowsRead()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"v TEXT COMPRESSED", "v DATETIME(3)", "v TIMESTAMP(3) NULL", "v TIME(6)"})
  void aColumnThatTheLibraryCannotReadHasOnlyItsOwnTableCompared(String column)
      throws SQLException {
    database.execute(
        TABLE
            + "SET GLOBAL mysql56_temporal_format = OFF; CREATE TABLE u (%s, id INT PRIMARY KEY); SET GLOBAL mysql56_temporal_format = ON; INSERT INTO u VALUES (now(), 1), (now(), 2)"
                .formatted(column));
    sync().run();
    database.execute("DELETE FROM u WHERE id = 1; UPDATE u SET id = 3; UPDATE t SET v = 'x'");
    logged();
    assertCopied("id, v");
    assertThat(copy().query("SELECT id FROM u")).containsExactly("3");
  }

  @Test
  void rowsThatChangeUnderAnotherNameOrByThemselvesAreCompared() throws SQLException {
    database.execute(
        """
        CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=MyISAM; INSERT INTO t VALUES (1, 1);
        CREATE TABLE u (id INT PRIMARY KEY, v INT) ENGINE=MERGE UNION=(t);
        CREATE TABLE w (id INT PRIMARY KEY, v DATE AS (curdate()) VIRTUAL)""");
    sync().run();
    database.execute("UPDATE u SET v = 2");
    assertThat(sync().run().tables())
        .noneMatch(table -> table.decisions().contains("read from the log"));
    assertCopied("id, v");
  }

  @Test
  void aRestartHasTablesComparedAsTheServerMayHaveRunWithoutItsLog() throws Exception {
    database.execute(TABLE);
    sync().run();
    database.execute("SET sql_log_bin = 0; DELETE FROM t WHERE id = 1");
    server.restart();
    assertThat(run("t").decisions()).anyMatch(decision -> decision.contains("restarted"));
    assertCopied("id, v");
    logged();
  }

  @Test
  void aLoggedRowThatTheTableLacksHasItCompared() throws SQLException {
    database.execute(TABLE);
    sync().run();
    database.execute(
        "UPDATE t SET v = 'x' WHERE id = 1; SET sql_log_bin = 0; UPDATE t SET id = id + 10");
    assertThat(run("t").decisions()).anyMatch(decision -> decision.contains("lacks a row"));
    assertCopied("id, v");
  }

  @Test
  void anXaTransactionArrivesWhenItCommits() throws SQLException {
    database.execute(TABLE);
    sync().run();
    database.execute("XA START 'x'; INSERT INTO t VALUES (3, 'c'); XA END 'x'; XA PREPARE 'x'");
    sync().run();
    database.execute("XA COMMIT 'x'");
    sync().run();
    assertCopied("id, v");
  }

  @Test
  void cascadesWhichTheLogLacksAreFoundAlsoFromTablesThatAreNotCopied() throws SQLException {
    database.execute(
        """
        CREATE TABLE top (id INT PRIMARY KEY, v INT); INSERT INTO top VALUES (1, 0), (2, 0), (3, 0);
        CREATE TABLE `mid``dle` (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES top (id) ON DELETE CASCADE ON UPDATE CASCADE);
        CREATE TABLE t (id INT PRIMARY KEY, v INT, FOREIGN KEY (v) REFERENCES `mid``dle` (id) ON DELETE SET NULL ON UPDATE CASCADE);
        INSERT INTO `mid``dle` SELECT id FROM top; INSERT INTO t SELECT id, id FROM top""");
    String user = server.newUser("secret");
    database.execute(
        "GRANT SELECT ON %s.* TO %s; GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %2$s"
            .formatted(database.name(), user));
    Load sync = Load.from(database.url(user, "secret")).fromTable("t").to(copy().location()).log();
    sync.run();
    for (String change :
        List.of(
            "DELETE FROM top WHERE id = 1",
            "UPDATE top SET id = 9 WHERE id = 2",
            "UPDATE top SET v = 1")) {
      database.execute(change);
      assertThat(sync.run().tables().get(0).decisions().contains("read from the log"))
          .isEqualTo(change.contains("v = 1"));
      assertCopied("id, v");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLogThatWasPurgedOrBegunAnewIsRefusedWithAWayToStartOver(boolean isReset) throws Exception {
    database.execute(TABLE + "RESET MASTER");
    sync().run();
    // A file's time has whole seconds.
    Thread.sleep(1100);
    database.execute(
        "DELETE FROM t WHERE id = 1; "
            + (isReset ? "RESET MASTER; INSERT INTO t VALUES (3, 'c')" : "FLUSH BINARY LOGS"));
    try (Connection connection = database.connect()) {
      while (SyncNights.select(connection, "SHOW BINARY LOGS").size() > 1) {
        database.execute("PURGE BINARY LOGS TO 'log.000002'");
      }
    }
    assertThat(TargetTestBase.refusal(sync()))
        .hasMessageContainingAll(isReset ? "another server" : "purged", "--drop-log");
    sync().dropLog();
    sync().run();
    logged();
    assertCopied("id, v");
  }

  @Test
  void aUserOrAServerThatIsNotReadyIsToldWhatToRun() {
    String user = server.newUser("secret");
    database.execute(TABLE + "GRANT SELECT ON t TO " + user);
    Load sync = Load.from(database.url(user, "secret")).to(copy().location()).log();
    for (String rights : List.of("USAGE", "REPLICATION CLIENT")) {
      database.execute(
          "REVOKE REPLICATION SLAVE ON *.* FROM %s; GRANT %s ON *.* TO %1$s"
              .formatted(user, rights));
      String message = TargetTestBase.refusal(sync).getMessage();
      database.execute(message.substring(message.indexOf("GRANT ")));
      assertThat(sync.run().status()).isEqualTo(Waybill.Status.COMMITTED);
    }
    MariaDbServer.Database plain = MariaDbServer.shared().newDatabase();
    plain.execute(TABLE);
    assertThat(TargetTestBase.refusal(Load.from(plain.url()).to(copy().location()).log()))
        .hasMessageContainingAll("SET GLOBAL binlog_format = ROW;", "log_bin", "restart");
  }
}
