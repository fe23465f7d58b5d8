package dev.waybill.jdbc.sqlite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.MariaDbAndSqliteSuite;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SqliteRepeatingTest extends MariaDbAndSqliteSuite {
  @Override
  protected SqliteFile target() {
    return new SqliteFile(folder.resolve("target.db"));
  }

  @Override
  protected String caselessText() {
    return "TEXT COLLATE NOCASE";
  }

  /** All of SQLite's new integer columns are alike, and its changes of type are its own. */
  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE"})
  void aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows(Mode mode) throws IOException {
    target().execute("CREATE TABLE t (id INTEGER PRIMARY KEY, qty SMALLINT, day DATE)");
    refusal(load("id,note\n2,new\n", mode).evolve().check("id > 9"));
    assertThat(refusal(load("id,note\n2,new\n", mode))).hasMessageContaining("--evolve");
    assertThat(refusal(load("id,qty\n2,70000\n", mode))).hasMessageContaining("--evolve");
    target().execute("CREATE INDEX by_day ON t (day)");
    target().execute("INSERT INTO t VALUES (1, 7, '2031-02-01')");

    load("id,qty,day,note\n2,70000,2031-02-03 04:05:06,new\n", mode).evolve().run();

    assertThat(values("day")).containsExactly("2031-02-01 00:00:00", "2031-02-03 04:05:06");
    target().execute("CREATE VIEW checked AS SELECT 1 AS id, * FROM pragma_integrity_check");
    assertThat(target().values(new TableName(null, "checked"), "integrity_check", DataType.VARCHAR))
        .containsExactly("ok");
    assertThat(values("qty")).containsExactly("7", "70000");
    assertThat(values("note")).containsExactly(null, "new");
  }

  @Test
  void aColumnsCollationMakesKeysEqualWithoutAnIndex() throws IOException {
    target().execute("CREATE TABLE t (id INTEGER, k TEXT COLLATE NOCASE)");
    load("id,k\n1,abc\n", Mode.APPEND).run();

    assertThat(refusal(load("id,k\n2,ABC\n3,Abc\n", Mode.MERGE).key("k")).code())
        .isEqualTo(ErrorCode.DUPLICATE_KEY);
    load("id,k\n2,ABC\n", Mode.MERGE).key("k").run();

    assertThat(values("k")).containsExactly("ABC");
  }

  @Test
  void theLaterCursorWinsHoweverTheStoredOneIsSpelled() throws IOException {
    target().execute("CREATE TABLE t (id INTEGER PRIMARY KEY, seen TIMESTAMP, note TEXT)");
    target()
        .execute(
            "INSERT INTO t VALUES (1, '2031-01-05T09:00:00', 'old'), (2, '2031-01-05T10:00:00.000', 'tie'), (3, '2031-01-05 10:00:00.000002', 'later')");

    load(
            "id,seen,note\n1,2031-01-05 10:00:00,a\n2,2031-01-05 10:00:00,b\n3,2031-01-05 10:00:00.000001,c\n",
            Mode.MERGE)
        .cursor("seen")
        .run();

    assertThat(values("note")).containsExactly("a", "b", "later");
  }

  @Test
  void aTableOfManyColumnsTakesAMerge() throws IOException {
    String header =
        IntStream.range(0, 600).mapToObj(i -> ",c" + i).collect(joining("", "id", "\n"));
    load(header + "1" + ",5".repeat(600), Mode.MERGE).key("id").run();

    load(header + "1" + ",5".repeat(599) + ",6", Mode.MERGE).key("id").run();

    assertThat(values("c599")).containsExactly("6");
  }

  @Test
  void aLoadIdAndACursorCountForEverySpellingOfAName() throws IOException {
    for (String table : List.of("t", "T")) {
      load("id\n1\n", Mode.APPEND).table(table).cursor("id").run();
    }
    for (String table : List.of("t", "T")) {
      load("id\n2\n", Mode.APPEND).table(table).loadId("x").run();
    }
    assertThat(values("id")).containsExactly("1", "2");
  }

  @AfterEach
  void noLockFileStays() {
    assertThat(folder).isDirectoryNotContaining("glob:**target.db-*");
  }
}
