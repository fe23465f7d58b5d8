package dev.waybill.jdbc.mysql;

import static dev.waybill.jdbc.Refusals.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbTextTest {
  private final MariaDbDatabase database = new MariaDbDatabase();

  @SuppressWarnings("NullAway.Init")
  @TempDir
  private Path folder;

  private DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  private Load load() {
    return Load.from(database.location()).to(copy().location()).table("t").mode(Mode.REPLACE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "VARCHAR(9) CHARACTER SET sjis | '日?' | x'8740' | 日? | x'8740'",
        "TEXT CHARACTER SET cp1250 | 'č?' | x'3F81' | č? | x'3F81'",
        "VARCHAR(9) CHARACTER SET utf8mb3 | 'é' | x'EDA0BDEDB880' | é | \\xED\\xA0",
        "VARCHAR(9) CHARACTER SET ucs2 | 'é' | x'D83D' | é | \\xED\\xA0",
        "JSON | '[1.0]' | '{\"a\":1.}' | [1.0] | is not valid JSON"
      })
  void aValueWithoutItsCharactersIsNamedOrSetAside(
      String type, String good, String bad, String arrives, String shown) throws IOException {
    database.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v %s); INSERT INTO t VALUES (1, %s); INSERT INTO t VALUES (2, %s), (3, NULL)"
            .formatted(type, good, bad));

    LoadException refusal = refusal(load()::run);
    assertThat(refusal).hasMessageContainingAll("id = 2", "column \"v\"", shown);
    assertThat(refusal.code()).isEqualTo(ErrorCode.VALUE_REFUSED);

    Path rejects = folder.resolve("bad.jsonl");
    load().rejects(rejects).splitBy("id").jobs(2).run();
    assertThat(copy().query("SELECT v FROM t ORDER BY id")).containsExactly(arrives, null);
    assertThat(Files.readAllLines(rejects)).singleElement().asString().contains("id = 2");

    String remedy = type.equals("JSON") ? "CAST(v AS CHAR)" : "hex(v)";
    assertThat(
            load()
                .select("id, " + remedy + " AS v")
                .table("remedied")
                .run()
                .tables()
                .get(0)
                .rowsLoaded())
        .isEqualTo(3);
  }

  @Test
  void aQueryIsGuardedAndKeepsItsOrder() {
    database.execute(
        "CREATE TABLE t (id INT, v CHAR(3) CHARACTER SET sjis); INSERT INTO t VALUES (1, 'a'), (2, 'b?'), (3, x'8740')");

    for (String list : List.of("v", "v, v", "concat(v, 'x')")) {
      assertThat(refusal(load().withQuery("SELECT " + list + " FROM t ORDER BY id")::run))
          .hasMessageContaining("x'8740");
    }
    load().withQuery("SELECT v FROM t WHERE id < 3 ORDER BY id DESC").jobs(1).run();
    assertThat(copy().query("SELECT v FROM t")).containsExactly("b?", "a");
    load().table("listed").withQuery("SHOW TABLES").run();
    assertThat(copy().query("FROM listed")).containsExactly("t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT SQL_NO_CACHE * FROM sj",
        "SELECT * FROM sj; -- all",
        "SELECT * FROM sj UNION ALL SELECT * FROM wide",
        "SELECT * FROM united",
        "SELECT * FROM converted",
        "SELECT concat(sj.v, wide.v) AS v FROM sj, wide"
      })
  void aCodeIsNoticedWhereverTheServerConvertsIt(String query) {
    database.execute(
        """
        CREATE TABLE sj (v VARCHAR(9) CHARACTER SET sjis); INSERT INTO sj VALUES (x'8740'), ('日?');
        CREATE TABLE wide (v VARCHAR(9) CHARACTER SET utf8mb3); INSERT INTO wide VALUES ('');
        CREATE VIEW converted AS SELECT CONVERT(v USING utf8mb4) AS v FROM sj;
        CREATE VIEW united AS SELECT v FROM sj UNION SELECT v FROM wide""");

    LoadException refusal = refusal(load().withQuery(query)::run);
    assertThat(refusal).hasMessageContaining("8740");
    assertThat(refusal.code()).isEqualTo(ErrorCode.VALUE_REFUSED);

    database.execute("DELETE FROM sj WHERE hex(v) = '8740'");
    load().withQuery(query).run();
    assertThat(copy().query("SELECT v FROM t WHERE v <> ''")).containsExactly("日?");
  }

  @Test
  void aCommentsEmojiIsWrittenByItsNumber() {
    copy().execute("CREATE TABLE t (id INT); COMMENT ON COLUMN t.id IS 'née 😀'");

    assertThat(Load.from(copy().location()).to(database.location()).run().tables().get(0).notices())
        .anyMatch(notice -> notice.startsWith("the comment of column \"id\""));
    assertThat(
            database.query(
                "SELECT column_comment FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 't'"))
        .containsExactly("née <U+1F600>");
  }
}
