package dev.waybill.testkit.suite;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.Absent;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** Loading into a table whose definition is already there. */
abstract class ExistingTableSuite extends TargetSuite {

  ExistingTableSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  /** Skips the test where tables have no defaults, constraints or views that SQL could declare. */
  private void create(String definition) {
    assumeTrue(can(Ability.SQL_STEPS), "the target's tables are not defined in SQL");
    target().execute(definition);
  }

  /** Makes an empty table with the column {@code id} and the others. */
  private void createWith(Map<String, String> others) {
    assumeTrue(appends(), "one file is only ever written whole");
    StringJoiner definition = new StringJoiner(", ", "CREATE TABLE t (", ")").add("id INTEGER");
    StringJoiner query = new StringJoiner(", ", "SELECT ", " WHERE false").add("0 AS id");
    others.forEach(
        (name, type) -> {
          definition.add(name + " " + type);
          query.add("NULL::%s AS %s".formatted(type, name));
        });
    if (can(Ability.SQL_STEPS)) {
      target().execute(definition.toString());
    } else {
      load(query.toString()).run();
    }
  }

  @Test
  void columnsMatchByNameAndMissingOnesTakeTheirDefault() {
    create("CREATE TABLE t (id INTEGER, qty INTEGER DEFAULT 7, note VARCHAR(9))");

    load("SELECT 'n' AS NOTE, 1 AS id").mode(Mode.APPEND).run();

    assertThat(target().values(TABLE, "qty", DataType.INTEGER)).containsExactly("7");
    assertThat(target().values(TABLE, "note", DataType.VARCHAR)).containsExactly("n");
  }

  @Test
  void aSourceColumnThatTheTableLacksIsRefused() {
    createWith(Map.of());

    LoadException refusal = refusal(load("SELECT 1 AS id, 2 AS extra").mode(Mode.APPEND));

    assertThat(refusal.code()).isEqualTo(ErrorCode.COLUMN_MISMATCH);
    assertThat(refusal).hasMessageContaining("extra");
    assertThat(ids()).isEmpty();
  }

  @Test
  void aReplaceThatBreaksNotNullKeepsTheOldRows() {
    create("CREATE TABLE t (id INTEGER NOT NULL)");
    target().execute("INSERT INTO t VALUES (1), (2), (3)");

    assertThat(
            refusal(load("FROM (VALUES (8), (NULL)) v(id)").mode(Mode.REPLACE)).code().category())
        .isEqualTo(ErrorCode.Category.DATA);
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aReplaceKeepsTheTablesViewAndKey() {
    create("CREATE TABLE t (id INTEGER PRIMARY KEY)");
    target().execute("INSERT INTO t VALUES (1), (2)");
    target().execute("CREATE VIEW seen AS SELECT id FROM t");

    load("FROM (VALUES (2), (5)) v(id)").mode(Mode.REPLACE).run();

    assertThat(refusal(load("SELECT 5 AS id").mode(Mode.APPEND)).code().category())
        .isEqualTo(ErrorCode.Category.DATA);
    assertThat(target().values(new TableName(null, "seen"), "id", DataType.INTEGER))
        .containsExactly("2", "5");
  }

  /** A column, a value that fits it, and one that does not. */
  private record Limit(String column, String type, String fits, String doesNot) {}

  @Test
  void aValueThatTheColumnWouldRoundOrCutIsRefused() {
    // A table that a load makes may have no integers as small as those of SQL.
    String tooLarge = can(Ability.SQL_STEPS) ? "32768" : "2147483648";
    List<Limit> limits =
        List.of(
            new Limit("fraction", "INTEGER", "2.0", "1.5"),
            new Limit("word", "INTEGER", "'12'", "'twelve'"),
            new Limit("small", "SMALLINT", "32767", tooLarge),
            new Limit("cents", "DECIMAL(9,2)", "1.010", "1.005"),
            new Limit("eighth", "DECIMAL(9,2)", "0.1::DOUBLE", "0.125::DOUBLE"),
            new Limit(
                "evening", "DATE", "TIMESTAMP '2031-05-06'", "TIMESTAMP '2031-05-06 18:20:00.5'"));
    createWith(limits.stream().collect(toMap(Limit::column, Limit::type)));

    load(limits.stream()
            .map(limit -> limit.fits() + " AS " + limit.column())
            .collect(joining(", ", "SELECT 1 AS id, ", "")))
        .mode(Mode.APPEND)
        .run();
    for (Limit limit : limits) {
      LoadException refusal =
          refusal(
              load("SELECT 2 AS id, %s AS %s".formatted(limit.doesNot(), limit.column()))
                  .mode(Mode.APPEND));

      assertThat(refusal.code()).as("%s", limit).isEqualTo(ErrorCode.VALUE_REFUSED);
      assertThat(refusal).hasMessageContaining("column \"%s\"", limit.column());
    }
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void rowsThatTheTableRefusesAreSetAsideWithTheirLines() throws IOException {
    create("CREATE TABLE t (id INTEGER NOT NULL, qty INTEGER)");
    Path csv =
        Files.writeString(folder.resolve("t.csv"), "id,qty\n1,10\n,20\n3,2.5\n4,40,extra\n5,50\n");
    Path rejects = folder.resolve("rejects.jsonl");

    TableReport report =
        route()
            .from(csv)
            .to(target().location())
            .mode(Mode.APPEND)
            .rejects(rejects)
            .run()
            .tables()
            .get(0);

    assertThat(List.of(report.rowsRead(), report.rowsLoaded(), report.rowsRejected()))
        .containsExactly(5L, 2L, 3L);
    assertThat(ids()).containsExactly("1", "5");
    assertThat(Files.readAllLines(rejects))
        .satisfiesExactlyInAnyOrder(
            line ->
                assertThat(line)
                    .contains("\"line\":3", "\"raw\":\",20\"")
                    .containsIgnoringCase("\"column\":\"id\""),
            line ->
                assertThat(line).contains("\"line\":4", "\"column\":\"qty\"", "\"raw\":\"3,2.5\""),
            line -> assertThat(line).contains("\"line\":5", "\"raw\":\"4,40,extra\""));
  }

  @Test
  void aMergeNeedsARequiredColumnOnlyForNewRowsAndClearsNoneWithADefault() throws IOException {
    assumeAbility(Ability.MERGE);
    create(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, note VARCHAR(9) NOT NULL, qty INTEGER, kept INTEGER DEFAULT 7)");
    target().execute("INSERT INTO t VALUES (1, 'a', 1, 8), (2, 'b', 2, 9)");
    Path file = folder.resolve("t.jsonl");
    Load merge = route().from(file).to(target().location()).mode(Mode.MERGE);

    Files.writeString(file, "{\"id\":1,\"qty\":5}\n");
    merge.run();
    Files.writeString(file, "{\"id\":1,\"note\":\"A\"}\n{\"id\":3,\"qty\":5}\n");
    assertThat(refusal(merge).code().category()).isEqualTo(ErrorCode.Category.DATA);
    Files.writeString(file, "{\"id\":2,\"note\":\"B\"}\n");
    merge.absent(Absent.NULL).run();

    assertThat(target().values(TABLE, "note", DataType.VARCHAR)).containsExactly("a", "B");
    assertThat(target().values(TABLE, "qty", DataType.INTEGER)).containsExactly("5", null);
    assertThat(target().values(TABLE, "kept", DataType.INTEGER)).containsExactly("8", "9");
  }

  @Test
  void oneBadFileKeepsEveryTableOfTheLoadOut() throws IOException {
    Files.writeString(folder.resolve("good.csv"), "id\n" + "1\n".repeat(1000));
    Files.writeString(folder.resolve("poor.csv"), "id\n-1\n");

    LoadException refusal =
        refusal(route().from(folder).to(target().location()).table("{file}").check("min(id) > 0"));

    if (target().isOneFile()) {
      assertThat(refusal).hasMessageContaining("holds one table");
    } else {
      assertThat(refusal.code()).isEqualTo(ErrorCode.CHECK_FAILED);
    }
    assertThat(target().tables()).isEmpty();
  }
}
