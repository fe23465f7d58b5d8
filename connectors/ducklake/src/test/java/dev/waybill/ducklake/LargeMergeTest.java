package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.ducklake.catalog.CatalogDialect;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Into a table so large that a merge looks for one column that tells the changed rows. */
class LargeMergeTest {
  @Test
  void rowsThatThisColumnDoesNotTellAreComparedWhole(@TempDir Path folder) {
    TestLake lake = new TestLake(CatalogDialect.SQLITE, folder);
    lake.append("SELECT range AS id, 0 AS a, 0 AS changed, 0 AS b FROM range(1000000)").run();
    Function<String, MergeCounts> merge =
        values ->
            lake.append("SELECT range AS id, %s FROM range(0, 1000100, 100)".formatted(values))
                .mode(Mode.MERGE)
                .key("id")
                .run()
                .tables()
                .get(0)
                .merged();

    assertThat(merge.apply("0 AS a, 1 AS changed, 1 AS b"))
        .isEqualTo(new MergeCounts(1, 10_000, 0));
    assertThat(merge.apply("(id = 999900)::INT AS a, if(id < 999800, 2, 1) AS changed, 1 AS b"))
        .isEqualTo(new MergeCounts(0, 9_999, 2));

    assertThat(lake.summary("count(*), sum(a), sum(changed), sum(b), count(*) FILTER (rowid = id)"))
        .isEqualTo("1000001|1|19999|10001|1000000");
  }
}
