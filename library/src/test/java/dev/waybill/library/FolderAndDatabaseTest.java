package dev.waybill.library;

import static dev.waybill.sql.DuckDbSql.literal;
import static dev.waybill.testkit.TargetTestBase.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.testkit.DuckDbTestTarget;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a folder keeps of a database's table, and gives back to one. */
final class FolderAndDatabaseTest {
  @TempDir Path folder;

  private String location() {
    return folder + "/out/";
  }

  private Load load(String rows) {
    return Load.query(rows).to(location()).table("t");
  }

  private Load partitioned(String rows, String... columns) {
    return load(rows).outputOptions(new OutputOptions(List.of(columns), null, null));
  }

  private static List<@Nullable String> query(String sql) {
    return new DuckDbTestTarget(Path.of(":memory:")).query(sql);
  }

  @Test
  void notNullAndCommentsOutlastAnAppend(@TempDir Path input) {
    DuckDbTestTarget source = new DuckDbTestTarget(input.resolve("source.duckdb"));
    source.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR); COMMENT ON COLUMN t.v IS 'it''s'; INSERT INTO t VALUES (1, 'a')");

    Waybill waybill = Load.from(source.location()).to(location()).keepKeys().run();
    load("SELECT 2 AS id, NULL::VARCHAR AS v").mode(Mode.APPEND).run();

    assertThat(waybill.tables().get(0).notices()).anyMatch(notice -> notice.contains("no keys"));
    assertThat(refusal(load("SELECT NULL::INTEGER AS id").mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.VALUE_REFUSED);
    assertThat(
            query(
                "SELECT decode(value) ->> '$.columns[1].comment' FROM parquet_kv_metadata(%s)"
                    .formatted(literal(folder + "/out/t/*"))))
        .containsExactly("it's", "it's");
  }

  @Test
  void partitionsAreReadBackInTheirOwnTypes(@TempDir Path elsewhere) {
    partitioned(
            "FROM (VALUES (1, '10', 2::SMALLINT), (2, '20', NULL), (3, '30', 4)) t(id, code, n)",
            "code",
            "n")
        .run();
    DuckDbTestTarget copy = new DuckDbTestTarget(elsewhere.resolve("copy.duckdb"));

    Load.from(location() + "t").where("code < '3'").to(copy.location()).run();

    assertThat(
            copy.query(
                "SELECT concat_ws(' ', code, typeof(code), n, typeof(n)) FROM t ORDER BY id"))
        .containsExactly("10 VARCHAR 2 SMALLINT", "20 VARCHAR SMALLINT");
  }

  @Test
  void theOptionsOfFilesAreRefusedForADatabase() {
    Load load = load("SELECT 1").outputOptions(new OutputOptions(List.of(), "zstd", null));

    assertThat(refusal(load.to(folder + "/t.duckdb")).code()).isEqualTo(ErrorCode.INVALID_OPTION);
    assertThat(folder).isEmptyDirectory();
  }
}
