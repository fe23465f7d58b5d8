package dev.waybill.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Further tests of repeated loads, whose SQL only these two databases take. */
public abstract class MariaDbAndSqliteSuite extends JdbcRepeatingSuite {
  @Test
  void aUniqueKeysCollationMakesKeysEqual() throws IOException {
    target().execute("CREATE TABLE t (id INTEGER, mail %s UNIQUE)".formatted(caselessText()));
    load("id,mail\n1,a@x\n", Mode.MERGE).key("mail").run();

    load("id,mail\n2,A@x\n", Mode.MERGE).key("mail").run();

    assertThat(values("id")).containsExactly("2");
    assertThat(values("mail")).containsExactly("A@x");
  }

  @Test
  void theHistoryPassesOverWhatIsNoWaybill() throws IOException {
    load("id\n1\n", Mode.APPEND).loadId("real").run();
    target()
        .execute(
            "INSERT INTO _waybill_loads (load_id, waybill) VALUES ('a', 'x'), ('b', '{oops}'), ('c', ''), ('d', '{}'), ('e', '7')");

    for (int limit : new int[] {1, 20}) {
      assertThat(History.of(target().location(), limit))
          .singleElement()
          .asString()
          .contains("\"real\"");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "BIGINT | 1 | 7 | 8",
        "DECIMAL(9,2) | 1.5 | 7.25 | 7.26",
        "DATE | '2021-01-01' | '2021-02-03' | '2021-02-04'",
        "DATETIME(6) | '2021-01-01 00:00:00' | '2021-02-03 04:05:06.999998' | '2021-02-03 04:05:06.999999'",
        "TIMESTAMP(6) NULL | '2021-01-01 00:00:00' | '2021-02-03 04:05:06.5' | '2021-02-03 04:05:06.6'"
      })
  void rowsBelowTheCursorStayInTheDatabase(String type, String old, String last, String later) {
    target().execute("CREATE TABLE t (id INTEGER, at %s, qty BIGINT)".formatted(type));
    target().execute("INSERT INTO t VALUES (1, %s, 0), (2, %s, 0)".formatted(old, last));
    Path copy = folder.resolve("copy.duckdb");
    Load load =
        Load.from(target().location())
            .withQuery("SELECT id, at, abs(qty) AS size FROM t")
            .to(copy.toString())
            .table("t")
            .mode(Mode.APPEND)
            .cursor("at")
            .lookback("0");
    load.run();
    // Reading the old row would now overflow.
    target().execute("UPDATE t SET qty = -9223372036854775807 - 1 WHERE id = 1");
    target()
        .execute(
            "INSERT INTO t VALUES (3, %s, 0), (4, %s, 0), (5, NULL, 0)".formatted(last, later));

    assertThat(load.run().tables().get(0).rowsLoaded()).isEqualTo(3);
    assertThat(load.run().tables().get(0).rowsLoaded()).isZero();
  }
}
