package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.names;
import static dev.waybill.folder.FilesTestTarget.query;
import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ParquetFileTargetTest extends TargetTestBase {

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(folder, "t.parquet");
  }

  private List<@Nullable String> select(String expression) {
    return query("SELECT %s FROM %s".formatted(expression, literal(target().location())));
  }

  @Test
  void hugeIntegersStayDistinctNumbers() {
    Waybill waybill =
        load("SELECT 10000000000000000000000000 + range AS n FROM range(10000)").run();

    assertThat(select("concat_ws(' ', count(DISTINCT n), max(n), typeof(max(n)))"))
        .containsExactly("10000 10000000000000000000009999 DECIMAL(38,0)");
    assertThat(waybill.tables().get(0).notices())
        .anyMatch(notice -> notice.contains("DECIMAL(38,0)"));
  }

  @Test
  void aCheckComparesTwoWideColumnsRightly() {
    load("SELECT range::HUGEINT AS a, range::HUGEINT AS b FROM range(5000)").check("a = b").run();

    Load oneDiffers =
        load("SELECT range::HUGEINT AS a, least(range, 4998)::HUGEINT AS b FROM range(5000)");
    assertThat(refusal(oneDiffers.mode(Mode.REPLACE).check("a = b")).code())
        .isEqualTo(ErrorCode.CHECK_FAILED);
  }

  @Test
  void typesThatParquetWouldChangeAreKeptAtAnyDepth() {
    load("SELECT [{h: 70000000000000000001::HUGEINT, i: -INTERVAL 7 MICROSECOND, z: '12:00:00+05:45'::TIMETZ, m: MAP {'k': (1, 'POINT (1 2)'::GEOMETRY)}}] AS v")
        .verifyValues()
        .run();

    assertThat(select("v::VARCHAR").get(0))
        .contains("70000000000000000001", "-00:00:00.000007", "12:00:00+05:45", "POINT (1 2)");
  }

  @Test
  void aQueryNeedsNoTableNameAndKeepsItsOrder() {
    Load.query("SELECT range AS id FROM range(400000) ORDER BY id DESC")
        .to(target().location())
        .jobs(2)
        .run();

    assertThat(select("count(*) FILTER (id + file_row_number = 399999)")).containsExactly("400000");
  }

  @Test
  void theFileThatIsReadCanBeReplacedWithOtherColumnsAndStaysPrivate() throws IOException {
    Path file = folder.resolve("t.parquet");
    load("SELECT 1 AS id").run();
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

    Load.from(file.toString())
        .to(file.toString())
        .select("id + 0.5 AS half")
        .mode(Mode.REPLACE)
        .run();

    assertThat(select("half")).containsExactly("1.5");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void severalTablesAreRefused(@TempDir Path input) throws IOException {
    Files.writeString(input.resolve("a.csv"), "id\n1\n");
    Files.writeString(input.resolve("b.csv"), "id\n2\n");

    assertThat(refusal(Load.from(input.toString()).table("{file}").to(target().location())))
        .hasMessageContaining("holds one table");
  }

  @Test
  void optionsThatWouldBeIgnoredAreRefused() {
    OutputOptions partitioned = new OutputOptions(List.of("id"), null, null);
    OutputOptions zstd = new OutputOptions(List.of(), "zstd", null);

    for (Load load :
        List.of(
            load("SELECT 1 AS id, 2 AS v").outputOptions(partitioned),
            load("SELECT 1").outputOptions(new OutputOptions(List.of(), "rar", null)),
            load("SELECT 1").outputOptions(zstd).to(folder + "/t.csv"))) {
      assertThat(refusal(load).code()).isEqualTo(ErrorCode.INVALID_OPTION);
    }
    assertThat(names(folder)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "gzip", "lz4", "brotli"})
  void compressionIsAsAsked(String codec) {
    load("SELECT 1 AS id").outputOptions(new OutputOptions(List.of(), codec, null)).run();

    assertThat(
            query(
                    "SELECT compression FROM parquet_metadata(%s)"
                        .formatted(literal(target().location())))
                .get(0))
        .startsWithIgnoringCase(codec);
  }
}
