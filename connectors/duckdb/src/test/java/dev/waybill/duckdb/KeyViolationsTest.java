package dev.waybill.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.TargetTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyViolationsTest {
  @TempDir Path folder;

  private DuckDbTestTarget target() {
    return new DuckDbTestTarget(folder.resolve("shop.duckdb"));
  }

  private Load load(String file, String text, Mode mode) throws IOException {
    return into(Load.from(Files.writeString(folder.resolve(file), text)), mode);
  }

  private Load into(Load load, Mode mode) {
    return load.to(target().location())
        .table("t")
        .mode(mode)
        .rejects(folder.resolve("rejects.jsonl"));
  }

  private List<@Nullable String> rows() {
    return target().query("SELECT concat_ws(' ', *COLUMNS(*)) FROM t ORDER BY id");
  }

  private List<@Nullable String> rejectedLines() {
    return target()
        .query(
            "SELECT line FROM read_json('%s') ORDER BY line"
                .formatted(folder.resolve("rejects.jsonl")));
  }

  @Test
  void rowsThatBreakAKeyAreSetAsideAndTheFirstOfTwoStays() throws IOException {
    target()
        .execute(
            """
        CREATE TABLE teams (id INT PRIMARY KEY);
        INSERT INTO teams VALUES (7);
        CREATE TABLE t (id INT PRIMARY KEY, "e mail" TEXT COLLATE nocase, team INT REFERENCES teams (id));
        CREATE UNIQUE INDEX mails ON t ("e mail");
        INSERT INTO t VALUES (1, 'a', 7)""");
    String csv =
        """
        id,e mail,team
        1,x,7
        2,a,7
        3,c,8
        3,c,7
        3,d,7
        4,d,
        5,d,7
        6,A,7
        7,,7
        8,,7
        """;

    assertThat(
            TargetTestBase.refusal(
                    Load.from(Files.writeString(folder.resolve("t.csv"), csv))
                        .to(target().location())
                        .mode(Mode.APPEND))
                .code())
        .isEqualTo(ErrorCode.CONSTRAINT_VIOLATED);
    load("t.csv", csv, Mode.APPEND).run();

    assertThat(rows()).containsExactly("1 a 7", "3 c 7", "4 d", "6 A 7", "7 7", "8 7");
    assertThat(rejectedLines()).containsExactly("2", "3", "4", "6", "8");
  }

  @Test
  void aReplaceIgnoresTheOldRows() throws IOException {
    target().execute("CREATE TABLE t (id INT, n INT, UNIQUE (id, n)); INSERT INTO t VALUES (1, 1)");

    load("t.csv", "id,n\n1,1\n2,1\n2,1\n", Mode.REPLACE).run();

    assertThat(rows()).containsExactly("1 1", "2 1");
    assertThat(rejectedLines()).containsExactly("4");
  }

  @Test
  void aMergeLetsARowKeepItsOwnValueAndNeedsARequiredOneOnlyForNewRows() throws IOException {
    target()
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY, mail TEXT UNIQUE, name TEXT NOT NULL); INSERT INTO t VALUES (1, 'a', 'ann'), (2, 'b', 'bob')");

    load(
            "t.jsonl",
            """
        {"id":1,"mail":"a","name":"anne"}
        {"id":2,"mail":"c"}
        {"id":3,"mail":"a","name":"cy"}
        {"id":4,"mail":"d"}
        {"id":5,"mail":"d","name":"eve"}
        """,
            Mode.MERGE)
        .run();

    assertThat(rows()).containsExactly("1 a anne", "2 c bob", "5 d eve");
    assertThat(rejectedLines()).containsExactly("3", "4");
  }

  @Test
  void aResumedSplitIsHeldAgainstTheEarlierOnes() throws IOException {
    target().execute("CREATE TABLE t (id INT PRIMARY KEY, name TEXT)");
    Path files = Files.createDirectory(folder.resolve("in"));
    Files.writeString(files.resolve("a.csv"), "id,name\n1,first\n");
    Files.writeString(files.resolve("b.csv"), "id,name\n2,other\n1,second\n");

    into(Load.from(files), Mode.APPEND).resume().run();

    assertThat(rows()).containsExactly("1 first", "2 other");
    assertThat(rejectedLines()).containsExactly("3");
  }

  @Test
  void eachTableOfALoadIsJudgedByItsOwnConstraints() throws IOException {
    target()
        .execute(
            "CREATE TABLE a (id INTEGER PRIMARY KEY); CREATE TABLE b (id INTEGER CHECK (id > 1)); CREATE TABLE c (id INTEGER); CREATE SCHEMA other; CREATE TABLE other.c (id INTEGER CHECK (id < 0))");
    for (String table : List.of("a", "b", "c")) {
      Files.writeString(folder.resolve(table + ".csv"), "id\n1\n2\n2\n");
    }

    into(Load.from(folder + "/*.csv"), Mode.APPEND).table("{file}").jobs(2).run();

    assertThat(
            target()
                .query(
                    "SELECT concat_ws(' ', (SELECT list(id ORDER BY id)::VARCHAR FROM a), (SELECT list(id)::VARCHAR FROM b), (SELECT list(id ORDER BY id)::VARCHAR FROM c))"))
        .containsExactly("[1, 2] [2, 2] [1, 2, 2]");
  }
}
