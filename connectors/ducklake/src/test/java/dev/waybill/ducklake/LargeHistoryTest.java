package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogDialect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Waybills and cursors that are longer than a catalog's driver takes in a statement by default. */
class LargeHistoryTest {
  private static final int MEGABYTE = 1_000_000;
  private static final int ROWS = 25_000;

  @TempDir Path folder;

  private static long number(TestLake lake, String query) {
    return Long.parseLong(requireNonNull(lake.catalog(query).get(0)));
  }

  private static long tagLength(TestLake lake) {
    return number(lake, "SELECT sum(length(value)) FROM ducklake_tag");
  }

  @Test
  void manyWideTablesLoadIntoASqliteCatalog() {
    String columns =
        IntStream.range(0, 60)
            .mapToObj(i -> i + " AS measurement_" + i)
            .collect(Collectors.joining(", "));
    Path source = folder.resolve("source.duckdb");
    TestLake.query(
        "jdbc:duckdb:" + source,
        IntStream.range(0, 150)
            .mapToObj(i -> "CREATE TABLE t%s AS SELECT %s".formatted(i, columns))
            .collect(Collectors.joining("; ")));
    TestLake lake = new TestLake(CatalogDialect.SQLITE, folder);

    Load.from(source.toString()).to(lake.location()).run();

    assertThat(tagLength(lake)).isGreaterThan(MEGABYTE);
    assertThat(lake.tables()).hasSize(150);
    assertThat(number(lake, "SELECT count(*) FROM ducklake_file_column_stats")).isEqualTo(9000);
  }

  /** All rows are of the cursor's last day, so the state lists each. */
  private static Waybill appendDay(TestLake lake, int rows) {
    return Load.query("SELECT range AS id, DATE '2024-01-05' AS day FROM range(%s)".formatted(rows))
        .to(lake.location())
        .table("t")
        .mode(Mode.APPEND)
        .cursor("day")
        .cursorName("days")
        .run();
  }

  @ParameterizedTest
  @EnumSource
  void aLongCursorIsStoredOnceAndThenGrowsWithTheNewRows(CatalogDialect dialect) {
    TestLake lake = new TestLake(dialect, folder);
    appendDay(lake, ROWS);
    long first = tagLength(lake);
    assertThat(first).isGreaterThan(MEGABYTE);

    Waybill second = appendDay(lake, ROWS + 1);
    assertThat(second.rowsLoaded()).isEqualTo(1);
    assertThat(appendDay(lake, ROWS + 3).rowsLoaded()).isEqualTo(2);
    assertThat(tagLength(lake) - first).isLessThan(10_000);

    Lake.at(lake.location())
        .options(new LakeOptions(null, null, null, String.valueOf(second.snapshot())))
        .restore(List.of());
    assertThat(appendDay(lake, ROWS + 4).rowsLoaded()).isEqualTo(3);
    assertThat(tagLength(lake) - first).isLessThan(20_000);
    assertThat(lake.values(new TableName(null, "t"), "id", DataType.BIGINT))
        .hasSize(ROWS + 4)
        .doesNotHaveDuplicates();
  }
}
