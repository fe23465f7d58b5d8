package dev.waybill.testkit.suite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a target that keeps parts must do. A load is stopped by a bad value, which is then mended
 * behind its back; and a finished file is changed likewise, to show that it is not read again.
 */
abstract class ResumeSuite extends TargetSuite {

  ResumeSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  @BeforeEach
  void needsResume() {
    assumeAbility(Ability.RESUME);
  }

  private Path write(String name, String content) throws IOException {
    Path file = folder.resolve("in").resolve(name);
    Files.createDirectories(folder.resolve("in"));
    return Files.writeString(file, content);
  }

  /** Changes a file so that its size and time stay the same. */
  private void disguise(String name, String from, String to) throws IOException {
    Path file = folder.resolve("in").resolve(name);
    FileTime time = Files.getLastModifiedTime(file);
    Files.writeString(file, Files.readString(file).replace(from, to));
    Files.setLastModifiedTime(file, time);
  }

  private Load files() {
    return route().from(folder.resolve("in")).to(target().location()).table("t").jobs(1);
  }

  /** Fails at a row whose v is {@code bad}. */
  private Load guarded() {
    return files().where("CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END");
  }

  private void threeFiles() throws IOException {
    write("1.csv", "id,v\n1,one\n\n2,two\n");
    write("2.csv", "id,v\n3,tri\n");
    write("3.csv", "id,v\n4,bad\n");
  }

  private void mend() throws IOException {
    disguise("1.csv", "one", "ONE");
    disguise("3.csv", "bad", "for");
  }

  private static void stop(Load load) {
    assertThat(refusal(load)).hasMessageContaining("a bad row");
  }

  private List<@Nullable String> values(String table, String column) {
    return target().values(new TableName(null, table), column, DataType.VARCHAR);
  }

  private TableReport finish(Load load) {
    TableReport report = load.run().tables().get(0);
    assertThat(target().leftovers()).isEmpty();
    return report;
  }

  @Test
  void onlyTheRestIsReadAndEveryRowIsAccountedFor() throws IOException {
    threeFiles();
    write("2.csv", "id,v\n3,tri\n9,too,long\n");
    Path rejects = folder.resolve("rejects.jsonl");
    Supplier<Load> load =
        () -> guarded().resume().rejects(rejects).verifyValues().check("count(*) = 4");
    stop(load.get());
    assertThat(target().tables()).doesNotContain("t");
    mend();
    TableReport report = finish(load.get());
    assertThat(values("t", "v")).containsExactly("one", "two", "tri", "for");
    assertThat(List.of(report.rowsRead(), report.rowsLoaded(), report.rowsRejected()))
        .containsExactly(6L, 4L, 1L);
    assertThat(report.skipped()).isEqualTo(Map.of("blank line", 1L));
    assertThat(report.notices()).contains("resumed: an earlier run had finished 2 of 3 parts");
    assertThat(Files.readAllLines(rejects))
        .singleElement()
        .asString()
        .contains("2.csv", "9,too,long");
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "REPLACE", "MERGE"})
  void anExistingTableChangesAllAtOnce(Mode mode) throws IOException {
    assumeMode(mode);
    Load.query("FROM (VALUES (0, 'old'), (3, 'old')) r(id, v)")
        .to(target().location())
        .table("t")
        .run();
    threeFiles();
    Supplier<Load> load =
        () ->
            (mode == Mode.MERGE ? guarded().key("id") : guarded()).mode(mode).loadId("x").resume();
    stop(load.get());
    assertThat(values("t", "v")).containsExactly("old", "old");
    mend();
    TableReport report = finish(load.get());
    assertThat(report.rowsRemoved()).isEqualTo(mode == Mode.REPLACE ? 2 : 0);
    load.get().run();
    assertThat(values("t", "v"))
        .containsOnlyOnce("one", "two", "tri", "for")
        .hasSize(mode == Mode.APPEND ? 6 : mode == Mode.MERGE ? 5 : 4);
    assertThat(report.merged()).isEqualTo(mode == Mode.MERGE ? new MergeCounts(3, 1, 0) : null);
  }

  @Test
  void aKeyInTwoFilesIsTreatedAsWithoutResume() throws IOException {
    assumeAbility(Ability.MERGE);
    write("1.csv", "id,v\n1,one\n");
    write("2.csv", "id,v\n1,uno\n2,two\n");
    Supplier<Load> load = () -> files().mode(Mode.MERGE).key("id").resume();
    assertThat(refusal(load.get()).code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
    write("2.csv", "id,v\n1,one\n2,two\n");
    assertThat(finish(load.get()).skipped()).isEqualTo(Map.of("superseded row", 1L));
    assertThat(values("t", "v")).containsExactly("one", "two");
  }

  @Test
  void aResumedMergeKeepsWhatItsRecordsLack() throws IOException {
    assumeAbility(Ability.MERGE);
    Load.query("FROM (VALUES (1, 'old', 'a'), (2, 'old', 'b')) r(id, v, w)")
        .to(target().location())
        .table("t")
        .run();
    write("1.jsonl", "{\"id\":1,\"v\":\"one\"}\n");
    write("2.jsonl", "{\"id\":2,\"w\":\"B\"}\n{\"id\":3,\"v\":\"bad\"}\n");
    Supplier<Load> load = () -> guarded().mode(Mode.MERGE).key("id").resume();
    stop(load.get());
    disguise("2.jsonl", "bad", "tri");
    finish(load.get());

    assertThat(values("t", "v")).containsExactly("one", "old", "tri");
    assertThat(values("t", "w")).containsExactly("a", "B", null);
  }

  @Test
  void aChangedFileOrOptionIsRefusedAndAPlainLoadStartsOver() throws IOException {
    threeFiles();
    stop(guarded().resume());
    assertThat(refusal(files().resume())).hasMessageContainingAll("--where", "without --resume");
    write("4.csv", "id,v\n5,fiv\n");
    assertThat(refusal(guarded().resume())).hasMessageContaining("4.csv was added since");
    write("1.csv", "id,v\n1,first\n");
    assertThat(refusal(guarded().resume())).hasMessageContaining("1.csv has changed since");
    Load.query("SELECT 1 AS id").to(target().location()).table("other").run();
    assertThat(target().leftovers()).isNotEmpty();
    finish(files());
    assertThat(values("t", "v")).containsExactly("first", "tri", "bad", "fiv");
  }

  @Test
  void aTableThatHasChangedIsRefused() throws IOException {
    Load.query("SELECT 0 AS id, 'old' AS v, 1 AS spare").to(target().location()).table("t").run();
    threeFiles();
    stop(guarded().mode(Mode.APPEND).resume());
    target().renameColumn("t", "spare", "other");
    assertThat(refusal(guarded().mode(Mode.APPEND).resume()))
        .hasMessageContaining("not as they were");
  }

  @Test
  void allTablesAppearTogetherWithTheirCursors() throws IOException {
    write("a.csv", "id,v\n1,one\n");
    write("b.csv", "id,v\n2,bad\n");
    Supplier<Load> load =
        () -> guarded().table("{file}").mode(Mode.APPEND).cursor("id").key("id").resume();
    stop(load.get());
    assertThat(target().tables()).doesNotContain("a", "b");
    disguise("a.csv", "one", "ONE");
    disguise("b.csv", "bad", "two");
    finish(load.get());
    assertThat(finish(load.get()).rowsLoaded()).isZero();
    assertThat(values("a", "v")).containsExactly("one");
    assertThat(values("b", "v")).containsExactly("two");
  }

  @Test
  void aFileThatArrivesMeanwhileIsLeftForTheNextLoadOfNewFiles() throws IOException {
    threeFiles();
    Supplier<Load> load = () -> guarded().mode(Mode.APPEND).newFiles().resume();
    stop(load.get());
    mend();
    write("0.csv", "id,v\n5,fiv\n");
    assertThat(finish(load.get()).rowsLoaded()).isEqualTo(4);
    assertThat(finish(load.get()).rowsLoaded()).isEqualTo(1);
    assertThat(values("t", "v")).containsExactly("one", "two", "tri", "for", "fiv");
  }

  @Test
  void aLateValueWidensItsColumnAndCostsKeptPartsOnlyOnce() throws IOException {
    write("1.csv", "id,v,n\n1,one,1\n");
    // Several times the bytes from which a column's type is guessed.
    write(
        "2.csv",
        IntStream.range(2, 3000)
            .mapToObj(id -> id + "," + "any".repeat(300) + ",1\n")
            .collect(joining("", "id,v,n\n", "3000,any,word\n")));
    write("3.csv", "id,v,n\n3001,bad,1\n");
    stop(guarded().resume());
    mend();
    assertThat(finish(guarded().resume()).notices())
        .contains("resumed: an earlier run had finished 2 of 3 parts");
    assertThat(values("t", "n")).hasSize(3001).endsWith("word", "1");
  }

  @Test
  void aColumnThatEvolveWidenedStaysWideForTheNextRun() throws IOException {
    Load.query("SELECT 0::SMALLINT AS id, '' AS v WHERE false")
        .to(target().location())
        .table("t")
        .run();
    threeFiles();
    write("2.csv", "id,v\n70000,tri\n");
    Supplier<Load> load = () -> guarded().mode(Mode.APPEND).evolve().resume();
    stop(load.get());
    mend();
    finish(load.get());
    assertThat(values("t", "v")).containsExactly("one", "two", "for", "tri");
  }

  @Test
  void aSelectListOverSeveralRowsSeesAllFiles() throws IOException {
    threeFiles();
    finish(files().select("id, (sum(id) OVER ())::VARCHAR AS total").resume());
    finish(files().table("u").select("max(id) AS id, count(*)::VARCHAR AS n").resume());
    assertThat(values("t", "total")).containsOnly("10");
    assertThat(values("u", "n")).containsExactly("4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jsonl", "parquet"})
  void partitionedFoldersOfAnyFormatResumeByFile(String format) throws IOException {
    for (int day = 1; day <= 3; day++) {
      Path partition = Files.createDirectories(folder.resolve("in/day=d" + day));
      Judge.query(
          "COPY (SELECT %s AS id, 'any' AS v%s) TO %s"
              .formatted(
                  day,
                  day == 3 ? ", 'x' AS late" : "",
                  DuckDbSql.fileLiteral(partition.resolve("rows." + format))));
    }
    Path flag = Files.writeString(folder.resolve("flag"), "3");
    Supplier<Load> load =
        () ->
            files()
                .where(
                    "CASE WHEN id = (SELECT content::INTEGER FROM read_text('%s')) THEN error('a bad row') ELSE true END"
                        .formatted(flag))
                .resume();
    stop(load.get());
    Files.writeString(flag, "1");
    finish(load.get());
    assertThat(values("t", "day")).containsExactly("d1", "d2", "d3");
    assertThat(values("t", "late")).containsExactly(null, null, "x");
  }

  @Test
  void aDatabasesFinishedTablesAreKeptAndTheOthersStartAgain() {
    DuckDbTestTarget source = new DuckDbTestTarget(folder.resolve("source.duckdb"));
    source.execute(
        "CREATE TABLE a (id INTEGER PRIMARY KEY, v VARCHAR); COMMENT ON TABLE a IS 'first'; INSERT INTO a VALUES (1, 'one'); CREATE TABLE b AS SELECT 1 AS id, 'bad' AS v");
    Supplier<Load> load =
        () ->
            Load.from(source.location())
                .to(target().location())
                .where("CASE WHEN v = 'bad' THEN error('a bad row') ELSE true END")
                .keepKeys()
                .jobs(1)
                .resume();
    stop(load.get());
    source.execute("UPDATE a SET v = 'ONE'; UPDATE b SET v = 'two'");
    assertThat(load.get().run().tables())
        .satisfiesExactly(
            a ->
                assertThat(a.notices()).anyMatch(text -> text.startsWith("kept as an earlier run")),
            b ->
                assertThat(b.notices())
                    .anyMatch(text -> text.startsWith("read again from its start")));
    assertThat(values("a", "v")).containsExactly("one");
    assertThat(values("b", "v")).containsExactly("two");
    assertThat(target().leftovers()).isEmpty();
  }
}
