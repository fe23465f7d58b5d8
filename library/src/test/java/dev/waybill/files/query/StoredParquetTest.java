package dev.waybill.files.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.files.source.FileLoads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Parquet files that a stored view or macro reads. */
class StoredParquetTest extends FileLoads {
  private void define(String statements) throws Exception {
    query(statements.replace("@", folder + "/"));
  }

  @Test
  void aFailedChecksumIsRefused() throws Exception {
    sample("crc.parquet");
    parquet("good.parquet", "SELECT 1 AS n");
    define(
        """
        CREATE VIEW v AS FROM '@crc.parquet';
        CREATE VIEW above (a) AS FROM v;
        CREATE VIEW listed AS FROM read_parquet(['@good.parquet', '@c*.parquet'], union_by_name = true);
        CREATE MACRO m() AS TABLE FROM parquet_scan('@crc' || '.parquet');
        CREATE MACRO given(f) AS TABLE FROM read_parquet(f);
        CREATE SCHEMA other;
        CREATE VIEW other.v AS FROM '@good.parquet'""");
    for (String table : List.of("above", "listed", "m()")) {
      assertRefused(
          Load.query("FROM " + table), ErrorCode.MALFORMED_INPUT, "crc.parquet", "checksum");
    }
    assertRefused(
        Load.query("FROM given('%s/crc.parquet')".formatted(folder)),
        ErrorCode.INVALID_SQL,
        "name the files in the query itself");
    Path copy = Files.copy(target(), folder.resolve("source.duckdb"));
    assertRefused(Load.from(copy).fromTable("main.v"), ErrorCode.MALFORMED_INPUT, "checksum");
    assertThat(loaded(Load.from(copy).fromTable("other.v"))).containsExactly("1");
  }

  @Test
  void durationsAreRefusedWhereTheViewReadsThem() throws Exception {
    sample("milliseconds.parquet");
    define(
        """
        CREATE VIEW v AS SELECT d AS took FROM '@milliseconds.parquet';
        CREATE VIEW counted AS SELECT count(*) AS n FROM '@milliseconds.parquet'""");
    assertRefused(Load.query("FROM v"), ErrorCode.INVALID_SQL, "durations", "column \"d\"");
    load(Load.query("FROM counted"));
    assertThat(rows()).containsExactly("1");
  }
}
