package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.names;
import static dev.waybill.folder.FilesTestTarget.query;
import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ParquetFolderTargetTest extends TargetTestBase {

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(folder, "out/");
  }

  private Load partitioned(String rows, String... columns) {
    return load(rows).outputOptions(new OutputOptions(List.of(columns), null, null));
  }

  @Test
  void partitionValuesStayTextAndApartFromNull() {
    partitioned(
            "FROM (VALUES (1, NULL), (2, 'NULL'), (3, ''), (4, '../../ü 🦆/a=%2F+'), (5, '__HIVE_DEFAULT_PARTITION__')) t(id, k)",
            "K")
        .verifyValues()
        .check("count(k) = 4")
        .run();

    assertThat(values("k"))
        .containsExactly(null, "NULL", "", "../../ü 🦆/a=%2F+", "__HIVE_DEFAULT_PARTITION__");
    assertThat(names(folder.resolve("out/t")))
        .hasSize(5)
        .contains("k=", "k=%4EULL", "k=__HIVE_DEFAULT_PARTITION__");
  }

  @Test
  void namesCannotLeaveTheFolder() {
    load("SELECT 1 AS id").table("\"..\".\"../_x\"").run();

    assertThat(names(folder)).containsExactly("out");
    assertThat(names(folder.resolve("out/%2E%2E"))).containsExactly("%2E.%2F_x");
  }

  @Test
  void appendKeepsPartitioningAndTypesAndMatchesColumnsByName() {
    partitioned("SELECT 1 AS id, 7 AS k, 1.25 AS price, 'a' AS note", "k").run();

    load("SELECT 2 AS PRICE, 8 AS k, 2 AS id").mode(Mode.APPEND).verifyValues().run();

    assertThat(names(folder.resolve("out/t"))).containsExactly("k=7", "k=8");
    assertThat(values("price")).containsExactly("1.25", "2.00");
    assertThat(values("note")).containsExactly("a", null);
    assertThat(refusal(load("SELECT 3 AS id, 7 AS k, 1.255 AS price").mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(refusal(load("SELECT 3 AS id, 'x' AS k").mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(refusal(partitioned("SELECT 3 AS id, 7 AS k", "id").mode(Mode.APPEND)))
        .hasMessageContaining("partitioned by \"k\"");
  }

  @Test
  void appendContinuesAnotherToolsFolder() throws IOException {
    Files.createDirectories(folder.resolve("out"));
    query(
        "COPY (SELECT 1 AS id, 'a' AS k) TO %s (FORMAT parquet, PARTITION_BY k)"
            .formatted(literal(folder + "/out/t")));

    load("SELECT 'b' AS k, 2 AS id").mode(Mode.APPEND).run();

    assertThat(values("k")).containsExactly("a", "b");
  }

  @Test
  void aPartitionedTableWithoutRowsKeepsItsColumns() {
    partitioned("SELECT 1 AS id, 'a' AS k LIMIT 0", "k").check("count(k) = 0").run();
    assertThat(ids()).isEmpty();

    load("SELECT 1 AS id, 'a' AS k").mode(Mode.APPEND).run();
    assertThat(values("k")).containsExactly("a");
  }

  @Test
  void aValueTooLongForAFolderGetsOneMessage() {
    assertThat(refusal(partitioned("SELECT 1 AS id, repeat('x', 300) AS k", "k")))
        .hasMessageContaining("too long for a folder's name");
    assertThat(names(folder)).isEmpty();
  }

  @Test
  void manyPartitionsFitInLittleMemoryWhateverTheJobs(@TempDir Path input) {
    String file = input.resolve("in.parquet").toString();
    query(
        "COPY (SELECT range AS id, repeat(md5(range::VARCHAR), 8) AS v, range %% 300 AS k FROM range(80000)) TO %s (ROW_GROUP_SIZE 10000)"
            .formatted(literal(file)));

    Load.from(file)
        .to(target().location())
        .table("t")
        .outputOptions(new OutputOptions(List.of("k"), null, null))
        .jobs(8)
        .memory(256L << 20)
        .run();

    assertThat(names(folder.resolve("out/t"))).hasSize(300);
  }

  @Test
  void filesEndNearTheSizeAsked() throws IOException {
    load("SELECT range::INTEGER AS id, md5(range::VARCHAR) AS v FROM range(100000)")
        .outputOptions(new OutputOptions(List.of(), "none", 1L << 20))
        .run();

    assertThat(ids()).hasSize(100_000);
    assertThat(names(folder.resolve("out/t"))).hasSizeBetween(2, 6);
    for (String file : names(folder.resolve("out/t"))) {
      assertThat(Files.size(folder.resolve("out/t").resolve(file))).isLessThan(2L << 20);
    }
  }

  @Test
  void aRangeLeavesTheFilesOfOtherPartitionsAlone() throws IOException {
    partitioned("FROM (VALUES (1, 'a'), (2, 'b')) t(id, k)", "k").run();
    Path other = folder.resolve("out/t/k=b");
    List<String> before = names(other);
    Object identity = Files.getAttribute(other.resolve(before.get(0)), "fileKey");

    load("SELECT 3 AS id, 'a' AS k").replaceWhere("k = 'a'").run();

    assertThat(ids()).containsExactly("2", "3");
    assertThat(names(other)).isEqualTo(before);
    assertThat(Files.getAttribute(other.resolve(before.get(0)), "fileKey")).isEqualTo(identity);
  }
}
