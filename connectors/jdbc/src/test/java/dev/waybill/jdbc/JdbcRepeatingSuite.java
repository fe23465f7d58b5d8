package dev.waybill.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.testkit.RepeatingSuite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the databases that merge and keep a history have in common. */
public abstract class JdbcRepeatingSuite extends RepeatingSuite {
  @Override
  protected abstract TestDatabase target();

  /** A type of text whose comparisons ignore letter case. */
  protected abstract String caselessText();

  @Test
  void onlyAPrimaryKeysCollationMakesKeysEqual() throws IOException {
    target().execute("CREATE TABLE t (id %1$s PRIMARY KEY, note %1$s)".formatted(caselessText()));
    load("id,note\na,x\nb,y\n", Mode.MERGE).run();

    assertThat(load("id,note\nA,x\nb,Y\n", Mode.MERGE).run().tables().get(0).merged())
        .isEqualTo(new MergeCounts(0, 2, 0));
    assertThat(refusal(load("id,note\na,p\nA,q\n", Mode.MERGE)).code())
        .isEqualTo(ErrorCode.DUPLICATE_KEY);
    load("id,note\nc,X\n", Mode.MERGE).key("note").run();

    assertThat(values("id")).containsExactly("A", "b", "c");
    assertThat(values("note")).containsExactly("x", "Y", "X");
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

  @Test
  void aKeyMayBeLongText() throws IOException {
    load("id,note\na,x\n", Mode.MERGE).key("id").run();
    load("id,note\na,y\n", Mode.MERGE).key("id").run();
    assertThat(values("note")).containsExactly("y");
  }

  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE", "REPLACE"})
  void parentsAreLoadedBeforeTheirLargerChildren(Mode mode) throws IOException {
    target().execute("CREATE TABLE parent (id INTEGER PRIMARY KEY)");
    target()
        .execute(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE)");
    target().execute("INSERT INTO parent VALUES (0)");
    target().execute("INSERT INTO t VALUES (0, 0)");
    Path files = Files.createDirectory(folder.resolve("files"));
    Files.writeString(files.resolve("parent.csv"), "id\n1\n");
    Files.writeString(files.resolve("t.csv"), "id,up\n1,1\n2,1\n");

    Load.from(files).to(target().location()).table("{file}").mode(mode).run();

    assertThat(values("id")).hasSize(mode == Mode.REPLACE ? 2 : 3).endsWith("1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "BIGINT | 1 | 7 | 8",
        "DECIMAL(9,2) | 1.5 | 7.25 | 7.26",
        "DATE | '2031-01-01' | '2031-02-03' | '2031-02-04'",
        "DATETIME(6) | '2031-01-01 00:00:00' | '2031-02-03 04:05:06.999998' | '2031-02-03 04:05:06.999999'",
        "TIMESTAMP(6) NULL | '2031-01-01 00:00:00' | '2031-02-03 04:05:06.5' | '2031-02-03 04:05:06.6'"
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
            .cursor("at");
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
