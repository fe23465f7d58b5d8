package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.testkit.MariaDbServer;
import dev.waybill.testkit.SqlSourceTestBase;
import dev.waybill.testkit.SqlTestSource;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbSourceTest extends SqlSourceTestBase {
  private static final String DATES =
      "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(9), day DATE NOT NULL); INSERT INTO t VALUES (1, 'a', '2029-04-11'), (2, 'b', '0000-00-00'), (3, NULL, '0007-02-20'), (4, 'd', '2029-00-11')";

  private final MariaDbDatabase database = new MariaDbDatabase();

  @Override
  protected SqlTestSource source() {
    return database;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "TINYINT(1) | 6 | TINYINT 6",
        "TINYINT(1) | -3 | TINYINT -3",
        "TINYINT UNSIGNED | 201 | UTINYINT 201",
        "SMALLINT UNSIGNED | 65535 | USMALLINT 65535",
        "MEDIUMINT | -8388608 | INTEGER -8388608",
        "MEDIUMINT UNSIGNED | 16777215 | INTEGER 16777215",
        "INT(5) ZEROFILL | 4294967295 | UINTEGER 4294967295",
        "BIGINT UNSIGNED | 18000000000000000007 | UBIGINT 18000000000000000007",
        "BIT(1) | 1 | BOOLEAN true",
        "BIT(64) | 18446744073709551615 | UBIGINT 18446744073709551615",
        "YEAR | 2155 | SMALLINT 2155",
        "FLOAT | 1234567.9 | FLOAT 1234567.9",
        "DOUBLE | 0.30000000000000004 | DOUBLE 0.30000000000000004",
        "DECIMAL(9,5) | 0.00042 | DECIMAL(9,5) 0.00042",
        "DECIMAL(5,2) UNSIGNED | 999.99 | DECIMAL(5,2) 999.99",
        "DECIMAL(38,0) | 70000000000000000001 | DECIMAL(38,0) 70000000000000000001",
        "DECIMAL(50,9) | 0.000000001 | VARCHAR 0.000000001",
        "ENUM('a','b') | 'b' | VARCHAR b",
        "SET('a','b') | 'a,b' | VARCHAR a,b",
        "JSON | '[1.10]' | JSON [1.10]",
        "TEXT CHARACTER SET latin1 | 'é' | VARCHAR é",
        "VARCHAR(9) COLLATE utf8mb4_bin | '🦆' | VARCHAR 🦆",
        "VARBINARY(3) | x'00FF' | BLOB \\x00\\xFF",
        "LONGBLOB | x'00FF' | BLOB \\x00\\xFF",
        "UUID | '123e4567-e89b-12d3-a456-426655440000' | UUID 123e4567-e89b-12d3-a456-426655440000",
        "INET6 | '::1' | VARCHAR ::1",
        "DATE | '1582-10-10' | DATE 1582-10-10",
        "DATETIME(6) | '2024-09-29 03:00:00.000001' | TIMESTAMP 2024-09-29 03:00:00.000001",
        "DATETIME | '1582-10-10 00:00:00' | TIMESTAMP 1582-10-10 00:00:00",
        "TIMESTAMP NULL | '2024-09-29 03:00:00' | TIMESTAMP WITH TIME ZONE 2024-09-29 03:00:00+00",
        "TIME(3) | '23:59:59.5' | TIME 23:59:59.5",
        "TIME | '00:00:00' | TIME 00:00:00",
        "TIME | '838:59:59' | INTERVAL 838:59:59",
        "TIME(1) | '-00:00:01.5' | INTERVAL -00:00:01.5"
      })
  void valuesArriveExactly(String type, String value, String expected) {
    execute(
        "CREATE TABLE t (id INT, v %s); INSERT INTO t VALUES (1, %s), (2, NULL)"
            .formatted(type, value));
    load().run();
    assertThat(copy().query("SELECT typeof(v) || ' ' || v::VARCHAR FROM t ORDER BY id"))
        .containsExactly(expected, null);
  }

  @Test
  void aLateTimeBeyondADayChangesTheColumnsType() {
    execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v TIME); INSERT INTO t SELECT seq, if(seq = 5000, '30:00', '1:00') FROM seq_1_to_90000");
    assertThat(load().run().rowsLoaded()).isEqualTo(90_000);
    assertThat(copy().query("SELECT max(v) FROM t")).containsExactly("30:00:00");
  }

  @Test
  void aZeroDateIsRefusedWithItsKey() {
    execute(DATES);
    assertThat(refusal(load()))
        .hasMessageContainingAll(".t at id = 2", "column \"day\"", "0000-00-00", "zeroDates=null");
    assertThat(refusal(load().where("id > 2"))).hasMessageContainingAll("id = 4", "month or day");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0000-00-00 00:00:00", "2029-04-00 10:00:00", "0000-00-00 10:00:00"})
  void aZeroDatetimeIsRefused(String value) {
    execute("CREATE TABLE t (v DATETIME); INSERT INTO t VALUES ('%s')".formatted(value));
    assertThat(refusal(load()).code()).isEqualTo(ErrorCode.VALUE_REFUSED);
  }

  @Test
  void zeroDatesAreNullAndCountedOnRequest() {
    execute(DATES);
    TableReport report =
        Load.from(database.location() + "?zeroDates=null")
            .to(copy().location())
            .run()
            .tables()
            .get(0);
    assertThat(copy().query("SELECT day::VARCHAR FROM t ORDER BY id"))
        .containsExactly("2029-04-11", null, "0007-02-20", null);
    assertThat(report.notices()).contains("column \"day\": 2 zero dates read as NULL");
  }

  @Test
  void zeroDatesCanBeSetAside(@TempDir Path folder) throws IOException {
    execute(DATES);
    load().rejects(folder.resolve("rejects.jsonl")).run();
    assertThat(copy().query("SELECT note FROM t ORDER BY id")).containsExactly("a", null);
    assertThat(Files.readAllLines(folder.resolve("rejects.jsonl"))).hasSize(2);
  }

  @Test
  void whatIsNotOneViewIsNoticed() {
    execute("CREATE TABLE t (id INT) ENGINE=MyISAM; INSERT INTO t VALUES (1), (9)");
    assertThat(load().splitBy("id").run().tables().get(0).notices())
        .satisfiesExactly(
            notice -> assertThat(notice).contains("MyISAM"),
            notice -> assertThat(notice).contains("--split-by"));
  }

  @Test
  void aSplitKeyMayHaveAFractionButMustBeANumber() {
    execute(
        "CREATE TABLE t (v DOUBLE, note TEXT); INSERT INTO t SELECT seq / 7 - 20, 'x' FROM seq_1_to_400");
    assertThat(refusal(load().splitBy("note")).code()).isEqualTo(ErrorCode.INVALID_OPTION);
    assertThat(load().splitBy("v").jobs(4).run().rowsLoaded()).isEqualTo(400);
  }

  @Test
  void aMissingPrivilegeNamesTheTable() {
    String user = MariaDbServer.shared().newUser("secret");
    execute("CREATE TABLE pay (id INT, cents INT); GRANT SELECT (id) ON pay TO " + user);
    Load load = Load.from(database.server.url(user, "secret")).to(copy().location());

    LoadException refusal = refusal(load);

    assertThat(refusal.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
    assertThat(refusal).hasMessageContaining(".pay");
  }

  @Test
  void aConnectionCutInMidStreamNamesTheTable() throws IOException {
    execute("CREATE TABLE wide AS SELECT seq, repeat('x', 1000) AS v FROM seq_1_to_20000");
    try (TcpProxy proxy =
        new TcpProxy(
            database.server.port(), "CONSISTENT SNAPSHOT", TcpProxy.Fault.CUT_REPLY, 8 << 20)) {
      LoadException refusal =
          refusal(Load.from(proxy.in(database.location())).to(copy().location()));

      assertThat(refusal.code()).isEqualTo(ErrorCode.CONNECTION_FAILED);
      assertThat(refusal).hasMessageContaining(".wide");
    }
    assertThat(copy().tables()).isEmpty();
  }

  @Test
  void cancellingInterruptsARunningQuery() {
    Cancellation cancellation = new Cancellation();
    Load load =
        load()
            .withQuery("SELECT seq FROM seq_1_to_100000000000 WHERE md5(seq) = ''")
            .table("t")
            .cancellation(cancellation);
    CompletableFuture<LoadException> refusal =
        CompletableFuture.supplyAsync(() -> refusal(load), task -> new Thread(task).start());
    while (!refusal.isDone()
        && database
            .query(
                "SELECT id FROM information_schema.processlist WHERE command = 'Execute' AND info LIKE '%md5%'")
            .isEmpty()) {
      Thread.onSpinWait();
    }
    cancellation.cancel();
    assertThat(refusal.join().code()).isEqualTo(ErrorCode.CANCELLED);
  }

  @Test
  void manyTablesTakeOneConnection() {
    execute(
        IntStream.range(0, 40)
            .mapToObj(i -> "CREATE TABLE t" + i + " AS SELECT 1 AS id")
            .collect(joining(";")));
    String user = MariaDbServer.shared().newUser("secret");
    execute(
        "GRANT SELECT ON %s.* TO %s WITH MAX_CONNECTIONS_PER_HOUR 1"
            .formatted(database.server.name(), user));
    assertThat(
            Load.from(database.server.url(user, "secret"))
                .to(copy().location())
                .jobs(4)
                .run()
                .rowsLoaded())
        .isEqualTo(40);
  }

  @Test
  void aPasswordWorksAndAppearsInNoFailure() {
    String password = "canary 7'x@";
    String user = MariaDbServer.shared().newUser(password);
    execute("CREATE TABLE t (id INT); GRANT SELECT ON t TO " + user);
    Load.from(database.server.url(user, password)).to(copy().location()).run();

    LoadException refusal =
        refusal(Load.from(database.server.url("nobody", password)).to(copy().location()));

    assertThat(refusal.code()).isEqualTo(ErrorCode.ACCESS_DENIED);
    assertThat(Throwables.getStackTrace(refusal)).doesNotContain("canary");
  }

  @Test
  void aSyncReadsOnlyTheRangesWhoseChecksumsDiffer() {
    execute("CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9))");
    insert("t", 2000, id -> id + ", 'x', NULL");
    load().sync().run();
    execute(
        "UPDATE t SET a = 'X' WHERE id = 5",
        "UPDATE t SET a = NULL, b = 'x' WHERE id = 900",
        "DELETE FROM t WHERE id BETWEEN 1500 AND 1599");

    TableReport report = load().sync().run().tables().get(0);

    assertThat(report.merged()).isEqualTo(new MergeCounts(0, 2, 1898, 100));
    assertThat(report.rowsRead()).isLessThan(100);
    assertThat(
            copy()
                .read(
                    "SELECT concat_ws(' ', id, a, b) FROM t WHERE id IN (5, 900, 1500) ORDER BY id"))
        .containsExactly("5 X", "900 x");
  }

  @Test
  void aCursorOverlapsByDefaultAndSaysSo() {
    execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (3)");
    Load load = load().mode(Mode.APPEND).cursor("id");
    load.run();
    execute("INSERT INTO t VALUES (2)");

    assertThat(load.run().tables().get(0).decisions())
        .anyMatch(decision -> decision.contains("by up to 1000"));
    assertThat(copy().read("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3");
  }

  @Test
  void aConditionThatTheCopyReadsOtherwiseIsRefusedWithARemedyThatWorks() {
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, region CHAR(2)); INSERT INTO t VALUES (1, 'eu'), (2, 'EU'), (3, 'us')");
    assertThat(TargetTestBase.refusal(load().sync().where("region = 'eu'")))
        .hasMessageContainingAll("id = 2", "lower(region) = 'eu'");
    Load sync = load().sync().where("lower(region) = 'eu'");
    sync.run();
    database.execute("DELETE FROM t WHERE id = 2");
    assertThat(sync.run().tables().get(0).merged()).isEqualTo(new MergeCounts(0, 0, 1, 1));
  }
}
