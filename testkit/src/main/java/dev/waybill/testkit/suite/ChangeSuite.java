package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.State;
import dev.waybill.TableMemory;
import dev.waybill.api.Ability;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The writes that take rows away or keep their past, and columns that follow the source. */
abstract class ChangeSuite extends TargetSuite {
  private static final String STOCK = "id,bay,note\n1,1,a\n2,1,b\n3,2,c\n4,,d\n";

  ChangeSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  private Load merge(String csv) throws IOException {
    assumeAbility(Ability.MERGE);
    return load(csv, Mode.MERGE).key("id");
  }

  private List<Boolean> areSet(String column) {
    return target().values(TABLE, column, DataType.TIMESTAMPTZ).stream()
        .map(Objects::nonNull)
        .toList();
  }

  @Test
  void rowsThatTheSourceLacksAreDeletedButOnlyWithinWhere() throws IOException {
    run(merge(STOCK));

    TableReport report =
        run(merge("id,bay,note\n1,1,new\n5,1,e\n").deletes(Deletes.HARD).where("bay = 1"));

    assertThat(report.merged()).isEqualTo(new MergeCounts(1, 1, 0, 1));
    assertThat(values("note")).containsExactly("new", "c", "d", "e");
    Load none = merge("id,bay,note\n").deletes(Deletes.HARD);
    assertThat(refusal(none)).hasMessageContaining("--allow-empty");
    assertThat(run(none.allowEmpty()).merged()).isEqualTo(new MergeCounts(0, 0, 0, 4));
    assertThat(ids()).isEmpty();
  }

  @Test
  void aSoftDeleteMarksItsRowOnceAndTheMarkGoesWhenTheRowReturns() throws IOException {
    run(merge(STOCK));
    Load fewer = merge("id,bay,note\n1,1,a\n4,,d\n").deletes(Deletes.SOFT);

    assertThat(run(fewer).merged()).isEqualTo(new MergeCounts(0, 0, 2, 2));
    assertThat(run(fewer).merged()).isEqualTo(new MergeCounts(0, 0, 2, 0));
    assertThat(values("note")).containsExactly("a", "b", "c", "d");
    assertThat(areSet("_deleted_at")).containsExactly(false, true, true, false);

    run(merge("id,bay,note\n1,1,a\n3,2,c\n4,,d\n").deletes(Deletes.SOFT));
    assertThat(areSet("_deleted_at")).containsExactly(false, true, false, false);
  }

  @Test
  void eachVersionOfARowIsKeptAndADeleteClosesTheLast() throws IOException {
    assumeAbility(Ability.MERGE);
    run(load(STOCK, Mode.SCD2).key("id"));
    Load second =
        load("id,bay,note\n1,1,a2\n3,2,c\n4,,d\n5,1,e\n", Mode.SCD2)
            .key("id")
            .deletes(Deletes.HARD);

    assertThat(run(second).merged()).isEqualTo(new MergeCounts(1, 1, 2, 1));
    assertThat(run(second).merged()).isEqualTo(new MergeCounts(0, 0, 4, 0));

    assertThat(values("note")).containsExactlyInAnyOrder("a", "a2", "b", "c", "d", "e");
    assertThat(areSet("_valid_to").subList(0, 2)).containsExactlyInAnyOrder(true, false);
    assertThat(areSet("_valid_to").subList(2, 6)).containsExactly(true, false, false, false);
    List<@Nullable String> ends = target().values(TABLE, "_valid_to", DataType.TIMESTAMPTZ);
    assertThat(target().values(TABLE, "_valid_from", DataType.TIMESTAMPTZ).subList(0, 2))
        .as("a version begins when the one before it ends")
        .containsOnlyOnce(ends.get(2));
    assertThat(refusal(merge(STOCK))).hasMessageContaining("--mode scd2");
    assertThat(refusal(load(STOCK, Mode.APPEND))).hasMessageContaining("--mode scd2");
  }

  @Test
  void insertOnlyAndLatestByKeepStoredRows() throws IOException {
    run(merge(STOCK));

    assertThat(run(merge("id,bay,note\n1,9,x\n5,1,e\n").insertOnly()).merged())
        .isEqualTo(new MergeCounts(1, 0, 1));
    run(merge("id,bay,note\n2,5,latest\n2,4,later\n3,1,older\n").latestBy("bay"));

    assertThat(values("note")).containsExactly("a", "latest", "c", "d", "e");
  }

  @Test
  void aRangeIsReplacedAndRowsOutsideItAreRefused() throws IOException {
    assumeAbility(Ability.REPLACE_SOME);
    run(load(STOCK, Mode.CREATE));

    for (String outside : List.of("8,2,y\n", "8,,y\n")) {
      Load load = load("id,bay,note\n7,1,x\n" + outside, Mode.REPLACE).replaceWhere("bay = 1");
      assertThat(refusal(load).code()).isEqualTo(ErrorCode.OUTSIDE_RANGE);
    }
    assertThat(ids()).containsExactly("1", "2", "3", "4");
    TableReport report = run(load("id,bay,note\n7,1,x\n", Mode.REPLACE).replaceWhere("bay = 1"));

    assertThat(report.rowsRemoved()).isEqualTo(2);
    assertThat(values("note")).containsExactly("c", "d", "x");
  }

  @Test
  void aRecreatedTableTakesTheSourcesColumnsOrStaysAsItWas() throws IOException {
    run(load(STOCK, Mode.CREATE));
    String other = "id,bay,colour\n9,north,red\n";

    refusal(load(other, Mode.RECREATE).check("id > 9"));
    assertThat(values("note")).containsExactly("a", "b", "c", "d");
    run(load(other, Mode.RECREATE));

    assertThat(values("bay")).containsExactly("north");
    assertThat(values("colour")).containsExactly("red");
    assertThat(target().tables()).hasSize(1);
  }

  @Test
  void aColumnFollowsFromWholeNumbersToFractionsToText() throws IOException {
    assumeAbility(Ability.EVOLVE);
    assumeTrue(appends());
    run(load("id,qty\n1,5\n", Mode.CREATE));

    assertThat(refusal(load("id,qty\n2,5.25\n", Mode.APPEND))).hasMessageContaining("--evolve");
    run(load("id,qty\n2,5.25\n", Mode.APPEND).evolve());
    assertThat(numbers(target().values(TABLE, "qty", DataType.decimal(38, 4))))
        .containsExactly(5.0, 5.25);
    assertThat(refusal(load("id,qty\n3,many\n", Mode.APPEND))).hasMessageContaining("--evolve");
    run(load("id,qty\n3,many\n4,007\n", Mode.APPEND).evolve());

    assertThat(numbers(values("qty").subList(0, 2))).containsExactly(5.0, 5.25);
    assertThat(values("qty")).endsWith("many", "007");
  }

  private static List<Double> numbers(List<@Nullable String> texts) {
    return texts.stream().map(text -> Double.valueOf(String.valueOf(text))).toList();
  }

  @Test
  void aNewTableHasRoomForALongerFraction() throws IOException {
    assumeTrue(appends());
    run(load("id,qty\n1,1.5\n", Mode.CREATE));
    run(load("id,qty\n2,1000001.55\n", Mode.APPEND));

    assertThat(numbers(target().values(TABLE, "qty", DataType.decimal(18, 4))))
        .containsExactly(1.5, 1000001.55);
  }

  @Test
  void aChangedFileTakesThePlaceOfItsEarlierRows() throws IOException {
    assumeAbility(Ability.REPLACE_SOME);
    assumeAbility(Ability.HISTORY);
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Load load =
        Load.from(inbox)
            .to(target().location())
            .table("t")
            .mode(Mode.APPEND)
            .newFiles()
            .changedFiles(ChangedFiles.REPLACE);
    Files.writeString(inbox.resolve("it's.csv"), "id,qty\n1,10\n2,20");
    Files.writeString(inbox.resolve("other.jsonl"), "{\"id\":4,\"qty\":40}\n");
    run(load);

    Files.writeString(inbox.resolve("it's.csv"), "id,qty\n2,2000\n3,30\n");

    assertThat(run(load).rowsRemoved()).isEqualTo(2);
    assertThat(target().values(TABLE, "qty", DataType.BIGINT)).containsExactly("2000", "30", "40");
  }

  @Test
  void aCursorIsShownSetAndReset() throws IOException {
    assumeAbility(Ability.HISTORY);
    Load load = load(STOCK, Mode.APPEND).cursor("id").lookback("0");
    run(load);
    State state = State.of(target().location()).table("t");
    assertThat(state.show().get(0).cursors())
        .extracting(TableMemory.Position::value)
        .containsExactly("4");

    state.setCursor("6");
    run(load(STOCK + "5,1,e\n6,1,f\n", Mode.APPEND).cursor("id").lookback("0"));

    assertThat(ids()).containsExactly("1", "2", "3", "4", "6");
    assertThat(state.reset().cursors()).isEmpty();
    assertThat(refusal(load)).hasMessageContaining("appending would repeat them");
  }

  @Test
  void aColumnGivesUpNotNullWhenTheSourceDoesOrDropsIt() throws IOException {
    assumeAbility(Ability.SQL_STEPS);
    target().execute("CREATE TABLE t (id INTEGER, bay INTEGER NOT NULL, note VARCHAR(9) NOT NULL)");
    run(load("id,bay,note\n1,1,a\n", Mode.APPEND));

    for (String csv : List.of("id,bay,note\n2,,b\n", "id,bay\n3,3\n")) {
      assertThat(refusal(load(csv, Mode.APPEND))).hasMessageContaining("--evolve");
      run(load(csv, Mode.APPEND).evolve());
    }

    assertThat(target().values(TABLE, "bay", DataType.INTEGER)).containsExactly("1", null, "3");
    assertThat(values("note")).containsExactly("a", "b", null);
  }

  @Test
  void aRowThatLeavesItsDeletedParentKeepsItsChildren() throws IOException {
    assumeAbility(Ability.SQL_STEPS);
    assumeFalse(can(Ability.VIEWS), "DuckDB has no cascades");
    target()
        .execute(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, boss INTEGER, FOREIGN KEY (boss) REFERENCES t (id) ON DELETE CASCADE)");
    for (String row : List.of("1, NULL", "2, 1", "3, 2")) {
      target().execute("INSERT INTO t VALUES (" + row + ")");
    }

    run(merge("id,boss\n2,\n3,2\n").deletes(Deletes.HARD));

    assertThat(ids()).containsExactly("2", "3");
  }
}
