package dev.waybill.files.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PathColumnsTest extends FileLoads {
  @Test
  void partitionFoldersBecomeTypedColumns() throws Exception {
    write("env=prod/sales/day=2031-05-06/month=01/city=S%C3%A3o+P%2F5%/a.csv", "n\n1\n");
    write("env=prod/sales/day=2031-05-07/month=10/city=__HIVE_DEFAULT_PARTITION__/a.csv", "n\n2\n");
    assertThat(loaded(from("env=prod/sales")))
        .containsExactly("1|2031-05-06|01|São+P/5%", "2|2031-05-07|10|null");
    assertThat(columns()).containsExactly("n BIGINT", "day DATE", "month VARCHAR", "city VARCHAR");
    assertThat(loaded(from("env=prod/sales").type("month", "INTEGER").select("month")))
        .containsExactly("1", "10");
  }

  @Test
  void patternGivesTheSameWhenAShellExpandsIt() throws Exception {
    parquet("y=1/m=1/a.parquet", "SELECT 5 AS n");
    parquet("y=1/m=2/a.parquet", "SELECT 6 AS n");
    assertThat(loaded(from("y=1/*/*.parquet")))
        .containsExactly("5|1|1", "6|1|2")
        .isEqualTo(loaded(from("y=1/m=1/a.parquet", "y=1/m=2/a.parquet")));
  }

  @Test
  void fileNamedAloneFillsOnlyAColumnThatTheTableHas() throws Exception {
    write("env=prod/k=3/x.csv", "n\n1\n");
    assertThat(loaded(from("env=prod/k=3/x.csv"))).containsExactly("1");
    query("ALTER TABLE t ADD COLUMN k INTEGER");
    load(from("env=prod/k=3/x.csv").mode(Mode.APPEND));
    assertThat(rows()).containsExactly("1|null", "1|3");
  }

  @Test
  void ownColumnIsNeitherOverwrittenNorPrunedBy() throws Exception {
    parquet("in/id=9/a.parquet", "SELECT 1 AS id");
    parquet("in/id=1/a.parquet", "SELECT 9 AS id");
    TableReport report = load(from("in").where("id = 1"));
    assertThat(rows()).containsExactly("1|9");
    assertThat(report.notices().toString()).contains("id_2");
  }

  @Test
  void prunedFilesAreNeverOpened() throws Exception {
    write("in/y=2030/a.parquet", "not Parquet");
    parquet("in/y=2031/a.parquet", "FROM range(3) AS r(n)");
    write("in/y=2032/a.parquet", "not Parquet");
    TableReport report =
        load(from("in").where("(n > 0 AND Y BETWEEN 2031 AND 2031) AND 'or' <> '' -- y"));
    assertThat(rows()).containsExactly("1|2031", "2|2031");
    assertThat(report.decisions().toString()).contains("rules out 2 of 3 files");
  }

  @Test
  void conditionThatNeedsTheRowsPrunesNothing() throws Exception {
    write("in/y=1/a.csv", "n\n1\n");
    write("in/y=2/a.csv", "n\n2\n");
    for (String where :
        List.of(
            "y = 1 OR n = 2",
            "y = 1 AND n = 1 OR n = 2",
            "y = n",
            "CASE WHEN n > 5 AND y = 1 AND true THEN false ELSE true END")) {
      assertThat(loaded(from("in").where(where))).as(where).containsExactly("1|1", "2|2");
    }
    assertThat(loaded(from("in").where("y = 3"))).isEmpty();
  }

  @Test
  void filenameIsAColumnOnRequest() throws Exception {
    write("a.csv", "filename\nown\n");
    write("b.csv", "filename\nother\n");
    assertThat(loaded(from("*.csv").fileOptions(FileOptions.builder().withFilename(true).build())))
        .containsExactly("own|" + folder + "/a.csv", "other|" + folder + "/b.csv");
  }

  @Test
  void lateValuesAndBadRowsAreHandledAsWithoutPartitions() throws Exception {
    write(
        "in/k=1/a.csv",
        "n,s\n" + "1,padding padding padding\n".repeat(200_000) + "1,x,surplus\n1.5,x\n");
    Path rejects = targetFolder.resolve("rejects.jsonl");
    TableReport report = load(from("in").rejects(rejects));
    assertThat(query("SELECT sum(n), max(k) FROM t")).containsExactly("200001.5000|1");
    assertThat(report.rowsRejected()).isEqualTo(1);
    assertThat(Files.readString(rejects)).contains("200002", "surplus");
  }
}
