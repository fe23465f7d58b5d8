package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class LakeRepeatingTest extends TargetTestBase {
  @Override
  protected TestTarget target() {
    return new TestLake(CatalogDialect.SQLITE, folder);
  }

  @Test
  void aReplaceDoesNotCountRowsThatWereDeletedBefore() throws IOException {
    load("id,v\n1,a\n2,b\n3,c\n", Mode.CREATE).run();
    load("id,v\n2,B\n4,d\n", Mode.MERGE).key("id").run();

    assertThat(load("id,v\n1,a\n", Mode.REPLACE).run().tables().get(0).rowsRemoved()).isEqualTo(4);
  }

  @Test
  void aRowKeepsItsIdThroughMerges() throws IOException {
    load("id,v\n1,a\n2,b\n3,c\n", Mode.CREATE).run();
    load("id,v\n3,C\n", Mode.MERGE).key("id").run();
    load("id,v\n2,x\n3,y\n", Mode.MERGE).key("id").run();
    assertThat(
            Judge.query(
                "SELECT v || rowid FROM (%s)".formatted(((TestLake) target()).reader().rows("t"))))
        .containsExactlyInAnyOrder("a0", "x1", "y2");
  }

  record Row(long id) {}

  @Test
  void ofTwoLoadsAtOnceWithAnIdThatIsTakenOnlyOneCommits() throws IOException {
    load("id\n0\n", Mode.CREATE).run();
    load("id\n0\n", Mode.CREATE).table("other").loadId("x").run();
    Load faster = load("id\n1\n", Mode.APPEND).loadId("x");
    Iterable<Row> rows =
        () -> {
          faster.run();
          return List.of(new Row(2)).iterator();
        };
    Load slower =
        Load.from(rows, Row.class).to(target().location()).table("t").mode(Mode.APPEND).loadId("x");

    assertThatThrownBy(slower::run).hasMessageContaining("another load with the id");

    assertThat(values("id")).containsExactly("0", "1");
  }

  @Test
  void aRestoreTakesTheCursorBackWithTheRows() {
    Function<Integer, Waybill> load =
        rows ->
            Load.query("SELECT range AS id FROM range(" + rows + ")")
                .to(target().location())
                .table("t")
                .mode(Mode.APPEND)
                .cursor("id")
                .cursorName("ids")
                .run();
    long first = requireNonNull(load.apply(2).snapshot());
    assertThat(load.apply(4).rowsLoaded()).isEqualTo(2);
    Lake.at(target().location())
        .options(new LakeOptions(null, null, null, "" + first))
        .restore(List.of());
    assertThat(load.apply(5).rowsLoaded()).isEqualTo(3);
    assertThat(target().values(new TableName(null, "t"), "id", DataType.BIGINT))
        .containsExactly("0", "1", "2", "3", "4");
  }

  @Test
  void aRangeDropsItsPartitionsFileAndLeavesTheOthers() {
    load("FROM (VALUES (1, 'a'), (2, 'b')) t(id, k)")
        .outputOptions(new OutputOptions(List.of("k"), null, null))
        .run();
    Lake lake = Lake.at(target().location());
    List<Lake.DataFile> before = lake.files(List.of());

    load("SELECT 3 AS id, 'a' AS k").replaceWhere("k = 'a'").run();

    assertThat(ids()).containsExactly("2", "3");
    assertThat(lake.files(List.of())).isSubsetOf(before).singleElement().asString().contains("k=b");
  }
}
