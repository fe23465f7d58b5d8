package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Ability;
import dev.waybill.api.Absent;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.DataType;
import dev.waybill.testkit.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The meaning of {@link Write.Merge}, which is the same in every target. */
abstract class MergeSuite extends TargetSuite {
  private static final String PEOPLE = "id,name,email\n1,ann,a@x\n2,bob,b@x\n";

  MergeSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  @BeforeEach
  void needsMerge() {
    assumeAbility(Ability.MERGE);
  }

  /** Merges JSON Lines, which are written with single quotes. */
  private Load records(String... lines) throws IOException {
    Path file =
        Files.writeString(folder.resolve("t.jsonl"), String.join("\n", lines).replace('\'', '"'));
    return route().from(file).to(target().location()).mode(Mode.MERGE).key("id");
  }

  @Test
  void aMergeInsertsUpdatesAndLeavesAlone() throws IOException {
    assertThat(run(load("id,note,kept\n1,a,x\n2,b,y\n3,,z\n", Mode.MERGE).key("ID")).merged())
        .isEqualTo(new MergeCounts(3, 0, 0));

    assertThat(
            run(load("id,note\n2,B\n3,\n4,d\n", Mode.MERGE)
                    .key("id")
                    .check("count(*) = 3")
                    .verifyValues())
                .merged())
        .isEqualTo(new MergeCounts(1, 1, 1));

    assertThat(values("note")).containsExactly("a", "B", null, "d");
    assertThat(values("kept")).containsExactly("x", "y", "z", null);
    assertThat(target().tables()).containsExactly("t");
  }

  @Test
  void aFailedMergeChangesNothing() throws IOException {
    run(load("id,qty\n1,5\n", Mode.CREATE));

    assertThat(refusal(load("id,qty\n1,6\n2,-1\n", Mode.MERGE).key("id").check("qty > 0")).code())
        .isEqualTo(ErrorCode.CHECK_FAILED);
    assertThat(refusal(load("id,qty\n1,6\n", Mode.MERGE))).hasMessageContaining("--key");
    assertThat(values("qty")).containsExactly("5");
  }

  @Test
  void aNullInAKeyEqualsANull() throws IOException {
    run(load("id,bay,note\n7,,old\n8,1,other\n", Mode.MERGE).key("id", "bay"));
    run(load("id,bay,note\n7,,new\n", Mode.MERGE).key("id", "bay"));

    assertThat(values("note")).containsExactly("new", "other");
  }

  @Test
  void ofTwoRowsWithOneKeyTheGreaterCursorWinsOrTheMergeIsRefused() throws IOException {
    String twice = "id,note,version\n5,late,2\n5,early,1\n6,same,1\n6,same,1\n";

    assertThat(refusal(load(twice, Mode.MERGE).key("id")))
        .hasMessageContainingAll("line 2", "line 3", "{\"id\":5}", "--latest-by");
    TableReport report = run(load(twice, Mode.MERGE).key("id").cursor("version"));

    assertThat(report.rowsRead()).isEqualTo(4);
    assertThat(report.skipped()).isEqualTo(Map.of("superseded row", 2L));
    assertThat(values("note")).containsExactly("late", "same");
  }

  @Test
  void aValueThatIsEqualButNotTheSameIsWritten() throws IOException {
    run(load("id,note\n1,abc\n2,x\n", Mode.CREATE));
    assertThat(run(load("id,note\n1,ABC\n2,\"x \"\n", Mode.MERGE).key("id")).merged())
        .isEqualTo(new MergeCounts(0, 2, 0));
    assertThat(values("note")).containsExactly("ABC", "x ");
  }

  @Test
  void aNegativeZeroIsWrittenOverZero() {
    Function<String, Load> merge =
        zero ->
            route()
                .query("SELECT 1 AS id, '%s'::DOUBLE AS v".formatted(zero))
                .to(target().location())
                .table("t")
                .mode(Mode.MERGE)
                .key("id");
    run(merge.apply("0.0"));
    if (target().refuses(DataType.DOUBLE, "-0.0")) {
      assertThat(refusal(merge.apply("-0.0")).code()).isEqualTo(ErrorCode.VALUE_REFUSED);
      return;
    }
    assertThat(run(merge.apply("-0.0")).merged()).isEqualTo(new MergeCounts(0, 1, 0));
    assertThat(target().values(TABLE, "v", DataType.DOUBLE))
        .singleElement()
        .asString()
        .startsWith("-0");
  }

  @Test
  void theGreaterCursorWinsAcrossLoadsToo() throws IOException {
    run(
        load("id,seen,note\n1,2031-01-05,new\n2,2031-01-03,first\n3,,none\n", Mode.MERGE)
            .key("id")
            .cursor("seen")
            .lookback("5d"));
    TableReport report =
        run(
            load(
                    "id,seen,note\n1,2031-01-04,old\n2,2031-01-03,tie\n3,2031-01-02,some\n",
                    Mode.MERGE)
                .key("id")
                .cursor("seen")
                .lookback("5d"));
    assertThat(report.merged()).isEqualTo(new MergeCounts(0, 2, 1));
    assertThat(values("note")).containsExactly("new", "tie", "some");
  }

  @Test
  void whatARecordLacksIsKeptAndAnExplicitNullClears() throws IOException {
    run(load(PEOPLE + "3,cy,c@x\n4,di,d@x\n", Mode.CREATE));
    TableReport report =
        run(
            records(
                    "{'id':1,'name':'anne'}",
                    "{'id':2,'email':'b@y'}",
                    "{'id':3,'email':null}",
                    "{'id':4}",
                    "{'id':5,'name':'ed'}")
                .verifyValues());
    assertThat(report.merged()).isEqualTo(new MergeCounts(1, 3, 1));
    assertThat(values("name")).containsExactly("anne", "bob", "cy", "di", "ed");
    assertThat(values("email")).containsExactly("a@x", "b@y", null, "d@x", null);
  }

  @Test
  void theFirstMergeTooKeepsWhatTheLatestRecordOfAKeyLacks() throws IOException {
    run(
        records("{'id':1,'seen':2,'name':'anne'}", "{'id':1,'seen':1,'name':'ann','email':'a@x'}")
            .cursor("seen")
            .verifyValues());
    assertThat(values("name")).containsExactly("anne");
    assertThat(values("email")).containsExactly("a@x");
  }

  @Test
  void aColumnWithTheNameOfTheMarksIsNeverTakenForThem() throws IOException {
    run(records("{'id':1,'_waybill_absent':'x','name':'ann'}"));
    Load merge = records("{'id':1,'_waybill_absent':'111','name':'anne'}", "{'id':2}");
    assertThat(refusal(merge)).hasMessageContainingAll("_waybill_absent", "--absent null");
    run(merge.absent(Absent.NULL));
    assertThat(values("name")).containsExactly("anne", null);
  }

  @Test
  void wholeRowsMayEndWithAColumnThatHasTheNameOfTheMarks() throws IOException {
    run(load("id,_waybill_absent\n1,x\n", Mode.MERGE).key("id").cursor("id"));
    run(load("id,_waybill_absent\n1,y\n", Mode.MERGE).key("id"));
    assertThat(values("_waybill_absent")).containsExactly("y");
  }

  @Test
  void whatOneOfSeveralFilesLacksIsKept() throws IOException {
    run(load(PEOPLE, Mode.CREATE));
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Files.writeString(inbox.resolve("a.csv"), "id,name\n1,anne\n");
    Files.writeString(inbox.resolve("b.csv"), "id,name,email\n2,bo,\n");
    run(route().from(inbox).to(target().location()).table("t").mode(Mode.MERGE).key("id"));
    assertThat(values("name")).containsExactly("anne", "bo");
    assertThat(values("email")).containsExactly("a@x", null);
  }

  @Test
  void wholeRecordsClearWhatTheyLackWhateverElseComesWithThem() throws IOException {
    run(load(PEOPLE + "3,cy,c@x\n", Mode.CREATE));
    run(records("{'id':1,'name':'anne'}", "{'id':2,'email':'b@y'}").absent(Absent.NULL));
    run(records("{'id':3,'name':'cy'}").absent(Absent.NULL));
    assertThat(values("name")).containsExactly("anne", null, "cy");
    assertThat(values("email")).containsExactly(null, "b@y", null);
  }
}
