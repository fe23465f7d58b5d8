package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.kit.file.upkeep.UpkeepOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The expected values and folders are those that the extension of DuckDB 1.5.5 wrote. */
class PartitioningTest {
  private static final String BUCKETS =
      """
      true | 987380
      (-5)::TINYINT | 803308
      105 | 616534
      9007199254740993 | 845247
      200::UTINYINT | 817639
      4000000000::UINTEGER | 784390
      18446744073709551615::UBIGINT | 697193
      -0.0::DOUBLE | 666669
      1.1::FLOAT | 72828
      'nan'::DOUBLE | 783953
      -14.20::DECIMAL(9,2) | 973928
      14.20::DECIMAL(30,2) | 856844
      DATE '1969-11-16' | 740599
      DATE 'infinity' | 223149
      TIME '22:31:08.5' | 786650
      TIMESTAMP '2031-05-06 07:08:09.123456' | 861216
      TIMESTAMPTZ '2031-05-06 07:08:09+02' | 806145
      TIMESTAMP_NS '2031-05-06 07:08:09.123456789' | 618417
      'größe' | 805921
      '' | 0
      '\\x00\\xFF'::BLOB | 441085
      UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7' | 411843
      """;

  private final TestLake lake;

  PartitioningTest(@TempDir Path folder) {
    lake = new TestLake(CatalogDialect.SQLITE, folder);
  }

  private static OutputOptions keys(List<String> keys) {
    return new OutputOptions(keys, null, null);
  }

  private List<String> folders() {
    return lake.commands().files(List.of()).stream()
        .map(
            file ->
                lake.data()
                    .resolve("main/t")
                    .relativize(Path.of(file.path()).getParent())
                    .toString())
        .toList();
  }

  @Test
  void aValueOfEachTypeFallsInTheExtensionsBucket() {
    List<String[]> cases = BUCKETS.lines().map(line -> line.split(" \\| ", -1)).toList();
    List<String> columns = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (String[] each : cases) {
      keys.add("bucket(1000003, c%s)".formatted(columns.size()));
      columns.add("%s AS c%s".formatted(each[0], columns.size()));
    }
    lake.append("SELECT " + String.join(", ", columns)).outputOptions(keys(keys)).run();
    assertThat(
            lake.catalog(
                "SELECT partition_value FROM ducklake_file_partition_value ORDER BY partition_key_index"))
        .isEqualTo(cases.stream().map(each -> each[1]).toList());
  }

  @Test
  void foldersHaveTheExtensionsNamesUnlessTheLakeWantsNone() {
    String row =
        "SELECT DATE '2030-01-01' AS a, DATE '2031-01-01' AS b, 'NULL' AS s, NULL::INTEGER AS n FROM range(11)";
    lake.append(row).outputOptions(keys(List.of("year(a)", "year(b)", "s", "n"))).run();
    lake.execute("INSERT INTO ducklake_metadata VALUES ('hive_file_pattern', 'false', NULL, NULL)");
    lake.append(row).run();
    assertThat(folders())
        .containsExactly("year=2030/year_b=2031/s=NULL/n=__HIVE_DEFAULT_PARTITION__", "");
    assertThat(lake.select("SELECT count(*) FROM t WHERE s = 'NULL' AND n IS NULL"))
        .containsExactly("22");
  }

  @Test
  void newKeysHoldForLaterLoadsAndCompactionButBucketsAtOnce() {
    String rows = "SELECT range AS id, TIMESTAMP '2031-05-06 07:08' AS sold FROM range(20)";
    lake.append(rows).run();
    lake.commands().partition(List.of("t"), List.of("month(sold)", "day(sold)", "hour(sold)"));
    lake.append(rows).run();
    assertThat(folders()).containsExactly("", "month=5/day=6/hour=7");
    lake.commands().compact(UpkeepOptions.DEFAULT);
    assertThat(folders()).containsExactly("month=5/day=6/hour=7");

    lake.commands().partition(List.of("t"), List.of("bucket(2, id)"));
    assertThat(folders()).containsExactlyInAnyOrder("bucket=0", "bucket=1");
    CatalogRules.check(lake);

    lake.commands().partition(List.of("t"), List.of());
    lake.append(rows).run();
    assertThat(folders()).contains("");
    assertThat(lake.summary("count(*), sum(id)")).isEqualTo("60|570");
    assertThatThrownBy(() -> lake.commands().partition(List.of("t"), List.of("year(id)")))
        .hasMessageContaining("id");
  }
}
