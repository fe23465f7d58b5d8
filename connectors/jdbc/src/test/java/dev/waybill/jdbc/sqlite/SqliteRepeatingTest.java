package dev.waybill.jdbc.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.jdbc.JdbcRepeatingSuite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SqliteRepeatingTest extends JdbcRepeatingSuite {
  @Override
  protected SqliteFile target() {
    return new SqliteFile(folder.resolve("target.db"));
  }

  @Override
  protected String caselessText() {
    return "TEXT COLLATE NOCASE";
  }

  /** SQLite adds columns, and cannot change their types. */
  @Override
  @ParameterizedTest
  @EnumSource(
      value = Mode.class,
      names = {"APPEND", "MERGE"})
  protected void aTableEvolvesOnlyWhenAskedAndOnlyWithItsRows(Mode mode) throws IOException {
    target().execute("CREATE TABLE t (id INTEGER PRIMARY KEY, qty SMALLINT)");
    refusal(load("id,note\n2,new\n", mode).evolve().check("id > 9"));
    assertThat(refusal(load("id,note\n2,new\n", mode))).hasMessageContaining("--evolve");
    assertThat(refusal(load("id,qty\n2,70000\n", mode).evolve()))
        .hasMessageContaining("cannot change a column's type");

    load("id,note\n2,new\n", mode).evolve().run();
    assertThat(values("note")).containsExactly("new");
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
}
