package dev.waybill.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.jdbc.Contexts;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TcpProxy;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MariaDbTargetTest extends TargetTestBase {
  private final MariaDbDatabase database = new MariaDbDatabase();

  @Override
  protected TestTarget target() {
    return database;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "VARCHAR(3) | 'abc' | 'abcd' | abc",
        "VARCHAR(3) | 'ab ' | 'abc  ' | \"ab \"",
        "CHAR(3) | 'ab' | 'ab ' | ab",
        "VARCHAR(3) CHARACTER SET latin1 | 'é' | '日' | é",
        "TINYTEXT | 'a' | repeat('x', 256) | a",
        "ENUM('a','it''s') | 'it''s' | 'A' | it's",
        "SET('a','b') | 'a,b' | 'b,a' | \"a,b\"",
        "MEDIUMINT | 8388607 | 8388608 | 8388607",
        "YEAR | 2031 | 31 | 2031",
        "BIT(3) | 5 | 8 | 5",
        "BINARY(2) | 'ab'::BLOB | 'a'::BLOB | ab",
        "DOUBLE(5,2) | 1.25::DOUBLE | 1.255::DOUBLE | 1.25",
        "DECIMAL(50,1) | 1.5 | 1.55 | 1.5",
        "DATETIME | TIMESTAMP '2031-01-02 03:04:05' | TIMESTAMP '2031-01-02 03:04:05.5' | 2031-01-02 03:04:05",
        "TIMESTAMP NULL | TIMESTAMPTZ '2031-01-02 03:04:05+01' | TIMESTAMPTZ '2131-01-01 00:00:00+00' | 2031-01-02 02:04:05",
        "TIME | INTERVAL '-100 hours' | INTERVAL '900 hours' | -100:00:00",
        "INT CHECK (v > 0) | 1 | -1 | 1",
        "JSON | '[1]' | '[1' | [1]"
      })
  void whatTheServerWouldChangeIsRefused(String type, String fits, String doesNot, String stored) {
    database.execute("CREATE TABLE t (id INT, v %s)".formatted(type));
    load("SELECT 1 AS id, %s AS v".formatted(fits)).mode(Mode.APPEND).run();

    LoadException refusal =
        refusal(load("SELECT 2 AS id, %s AS v".formatted(doesNot)).mode(Mode.APPEND));

    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(
            database.query(
                "SELECT CAST(v%s AS CHAR) FROM t".formatted(type.startsWith("BIT") ? " + 0" : "")))
        .containsExactly(stored);
  }

  @Test
  void aWarningIsTracedToItsLineAndColumn(@TempDir Path folder) throws IOException {
    database.execute("CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(3))");
    Path csv =
        Files.writeString(folder.resolve("t.csv"), "id,code\n1,a\n2,toolong\n3,c\n1,d\n5,e\n");
    Load load = Load.from(csv).to(database.location()).mode(Mode.APPEND);

    assertThat(refusal(load)).hasMessageContainingAll("line 3", "column \"code\"", "toolong");
    assertThat(ids()).isEmpty();

    Path rejects = folder.resolve("rejects.jsonl");
    load.rejects(rejects).run();
    assertThat(database.query("SELECT code FROM t ORDER BY id")).containsExactly("a", "c", "e");
    assertThat(Files.readString(rejects)).contains("\"line\":3", "\"line\":5", "Duplicate entry");
  }

  @Test
  void aZeroKeyIsKeptAndANullOneRefused() {
    database.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
    load("SELECT 0 AS id").mode(Mode.APPEND).run();
    refusal(load("SELECT NULL::INTEGER AS id").mode(Mode.APPEND));
    assertThat(ids()).containsExactly("0");
  }

  @Test
  void aTableWithoutTransactionsIsRefused() {
    database.execute("CREATE TABLE t (id INT) ENGINE=MyISAM");
    assertThat(refusal(load("SELECT 1 AS id").mode(Mode.APPEND)))
        .hasMessageContainingAll("MyISAM", "InnoDB");
  }

  @Test
  void aReplaceThatWouldCascadeIsRefused() {
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE child (id INT REFERENCES t (id) ON DELETE CASCADE)");
    assertThat(refusal(load("SELECT 1 AS id").mode(Mode.REPLACE))).hasMessageContaining("child");
  }

  @Test
  void aDeadLoadsStageIsDroppedAndARunningOnesKept() throws SQLException {
    database.execute(
        "CREATE TABLE waybill_stage_dead_1 (id INT); CREATE TABLE waybill_stage_alive_1 (id INT)");
    try (Connection running = database.connect();
        Statement statement = running.createStatement()) {
      statement.execute("DO GET_LOCK('waybill_alive', 0)");
      load("SELECT 1 AS id").run();
    }
    assertThat(database.tables()).containsExactlyInAnyOrder("t", "waybill_stage_alive_1");
  }

  @Test
  void aMissingDatabaseIsCreatedOnlyByALoadThatCommits() {
    String other = database.server.name() + "_other";
    refusal(load("SELECT 1 AS id").table(other + ".t").check("id = 2"));
    assertThat(database.query("SHOW DATABASES")).doesNotContain(other);

    load("SELECT 1 AS id").table(other + ".t").run();
    assertThat(database.query("SELECT id FROM " + other + ".t")).containsExactly("1");
  }

  @Test
  void definitionsCarryOverFromAnotherDatabase() {
    MariaDbDatabase source = new MariaDbDatabase();
    source.execute(
        "CREATE TABLE t (id VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY, n INT NOT NULL COMMENT 'it''s a \\\\') COMMENT 'all'; INSERT INTO t VALUES ('a', 1), ('A', 2)");

    Load.from(source.location()).to(database.location()).keepKeys().verifyValues().run();

    assertThat(
            database.query(
                "SELECT concat_ws('|', column_type, is_nullable, column_key, column_comment) FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't' ORDER BY ordinal_position"))
        .containsExactly("varchar(9)|NO|PRI|", "int(11)|NO||it's a \\");
    assertThat(
            database.query(
                "SELECT table_comment FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 't'"))
        .containsExactly("all");
    assertThat(ids()).containsExactly("A", "a");
  }

  @Test
  void aUserWhoMayOnlyInsertCanAppend() {
    String user = MariaDbServer.shared().newUser("secret");
    database.execute("CREATE TABLE t (id INT); GRANT INSERT ON t TO " + user);
    load("SELECT 1 AS id").to(database.server.url(user, "secret")).mode(Mode.APPEND).run();
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void aLostReplyToTheCommitIsSettledFromTheHistory() throws IOException {
    database.execute("CREATE TABLE t (id INT)");
    try (TcpProxy proxy =
        new TcpProxy(database.server.port(), "\3COMMIT", TcpProxy.Fault.CUT_REPLY)) {
      load("SELECT 1 AS id")
          .to(proxy.in(database.location()))
          .mode(Mode.APPEND)
          .loadId("night")
          .run();
    }
    load("SELECT 1 AS id").mode(Mode.APPEND).loadId("night").run();
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void withoutAHistoryALostReplyToTheCommitIsAnUnknownOutcome() throws IOException {
    String user = MariaDbServer.shared().newUser("secret");
    database.execute("CREATE TABLE t (id INT); GRANT INSERT ON t TO " + user);
    try (TcpProxy proxy =
        new TcpProxy(database.server.port(), "\3COMMIT", TcpProxy.Fault.CUT_REPLY)) {
      assertThat(
              refusal(
                      load("SELECT 1 AS id")
                          .to(proxy.in(database.server.url(user, "secret")))
                          .mode(Mode.APPEND))
                  .code())
          .isEqualTo(ErrorCode.COMMIT_UNKNOWN);
    }
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void aFileThatTheServerAsksForIsNotSent(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("private.txt"), "7\n");
    database.execute("CREATE TABLE t (id INT)");
    try (JdbcSession session =
        new MySql(Location.of(database.location()), Contexts.plain())
            .open(JdbcDatabase.Access.WRITE)) {
      session.execute("LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE t");
    }
    assertThat(ids()).isEmpty();
  }

  @Test
  void aReplaceCountsTheRowsThatGoWithTheirParents() {
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, parent INT REFERENCES t (id) ON DELETE CASCADE); INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2)");
    assertThat(load("SELECT 9 AS id").mode(Mode.REPLACE).run().tables().get(0).rowsRemoved())
        .isEqualTo(3);
  }

  @Test
  void aReplaceSaysThatItDoesNotTruncate() {
    load("SELECT 1 AS id").run();

    assertThat(load("SELECT 2 AS id").mode(Mode.REPLACE).truncate().run().tables().get(0).notices())
        .anyMatch(notice -> notice.startsWith("--truncate has no effect"));
    assertThat(ids()).containsExactly("2");
  }

  @Test
  void keysThatDifferInTrailingSpacesStayApart() {
    load("SELECT 1 AS id, 'a' AS k").mode(Mode.MERGE).key("k").run();
    load("SELECT 2 AS id, 'a ' AS k").mode(Mode.MERGE).key("k").run();

    assertThat(ids()).containsExactly("1", "2");
  }
}
