package dev.waybill.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Files of one table with different columns, as Waybill reads them back. */
@Timeout(120)
final class FolderEvolutionTest {
  @TempDir Path folder;

  private Load append(String columns) {
    return Load.query("SELECT " + columns)
        .to(folder + "/out/")
        .table("t")
        .mode(Mode.APPEND)
        .jobs(1);
  }

  private List<@Nullable String> readBack(String values) {
    Load.from(folder + "/out/t").to(folder + "/copy.parquet").mode(Mode.REPLACE).run();
    return FilesTestTarget.query(
        "SELECT %s FROM '%s/copy.parquet' ORDER BY id".formatted(values, folder));
  }

  @Test
  void aLoadThatChangesTheColumnsSaysHowOthersMustRead() {
    append("1 AS id").run();
    assertThat(append("2 AS id").evolve().run().tables().get(0).notices()).isEmpty();
    assertThat(append("3000000000 AS id").evolve().run().tables().get(0).notices())
        .anyMatch(notice -> notice.contains("union_by_name"));
  }

  @Test
  void everyKindOfWiderColumnIsReadBackExactly() {
    append(
            "1 AS id, 7::SMALLINT AS n, 1.25 AS d, 0.5::FLOAT AS f, DATE '2031-02-03' AS day, TIMESTAMP '2031-02-03 04:05:06' AS t, [1] AS l")
        .run();

    append(
            "2 AS id, 3000000000 AS n, 123456.0625 AS d, 0.1::DOUBLE AS f, TIMESTAMP '2031-02-04 10:00:00' AS day, TIMESTAMP_NS '2031-02-03 04:05:06.000000007' AS t, [3000000000] AS l, 'x' AS added")
        .evolve()
        .verifyValues()
        .run();

    assertThat(readBack("concat_ws('|', n, d, f, day, t, l::VARCHAR, added)"))
        .containsExactly(
            "7|1.2500|0.5|2031-02-03 00:00:00|2031-02-03 04:05:06|[1]",
            "3000000000|123456.0625|0.1|2031-02-04 10:00:00|2031-02-03 04:05:06.000000007|[3000000000]|x");
  }

  @Test
  void laterLoadsKeepTheNewColumnsInWhicheverPartition() {
    append("1 AS id, 9::SMALLINT AS k")
        .outputOptions(new OutputOptions(List.of("k"), null, null))
        .run();
    append("2 AS id, 70000 AS k, 'b' AS v").evolve().run();
    append("0 AS id, 0 AS k, '' AS w WHERE false").evolve().run();

    append("3 AS id, 100000 AS k, 'c' AS v, 'd' AS w").run();

    assertThat(readBack("concat_ws('|', k, typeof(k), v, w)"))
        .containsExactly("9|INTEGER", "70000|INTEGER|b", "100000|INTEGER|c|d");
  }

  @Test
  void whereAWiderTypeWouldLoseAnOldValueTheColumnBecomesText() {
    append("1 AS id, TIMESTAMP '9999-01-01' AS t").run();

    append("2 AS id, TIMESTAMP_NS '2031-02-03 04:05:06.000000007' AS t").evolve().run();

    assertThat(readBack("t"))
        .containsExactly("9999-01-01 00:00:00", "2031-02-03 04:05:06.000000007");
  }
}
