package dev.waybill.files.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.run.LoadScope;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ImportedScan;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class FindingFilesTest extends FileLoads {
  @Test
  void pathThatExistsIsNoPattern() throws Exception {
    write("r[1].csv", "n\n1\n");
    write("r1.csv", "n\n2\n");
    parquet("p1.parquet", "SELECT 9");
    assertThat(loaded(from("r[1].csv"))).containsExactly("1");
    assertThat(loaded(from("r[12].csv"))).containsExactly("2");
    for (String name :
        List.of(
            "p[1].parquet",
            "p*.parquet",
            "p?.parquet",
            "it's {a} 100%.parquet",
            "a\\b[1].parquet")) {
      parquet(name, "SELECT 3");
      assertThat(loaded(from(name))).as(name).containsExactly("3");
    }
  }

  @Test
  void folderIsReadInOrderWithoutItsBookkeeping() throws Exception {
    write("orders/b.CSV", "n\n2\n");
    write("orders/a.csv", "n\n1\n");
    write("orders/deeper/c.csv", "n\n3\n");
    write("orders/empty.csv", "");
    write("orders/_SUCCESS", "");
    write("orders/.a.csv.crc", "x");
    write("orders/_temporary/d.csv", "n\n4\n");
    write("orders/_old.csv", "n\n5\n");
    write("orders/README.md", "# Orders");
    Files.createSymbolicLink(folder.resolve("orders/loop"), folder.resolve("orders"));

    TableReport report = from("orders").to(target()).run().tables().get(0);

    assertThat(query("FROM orders")).containsExactly("1", "2", "3");
    assertThat(report.decisions().toString()).contains("empty.csv", "_SUCCESS", "_temporary");
    assertThat(report.notices().toString()).contains("_old.csv", "README.md");
    assertThat(loaded(from("orders/**/*.csv"))).containsExactly("1", "2", "3");
    assertThat(loaded(from("orders/**"))).containsExactly("1", "2", "3");
    assertThat(loaded(from("*/*.csv"))).containsExactly("1", "2");
    assertThat(loaded(from("orders/_*.csv"))).containsExactly("5");
  }

  @Test
  void formatsMixAndUnknownFilesAreRefusedByName() throws Exception {
    write("mixed/a.csv", "n\n1\n");
    parquet("mixed/b.parquet", "SELECT 1 AS n");
    write("stray/a.csv", "n\n1\n");
    write("stray/a.csv.bak", "n\n1\n");
    write("delta/_delta_log/0.json", "{}");

    assertRefused(from("stray"), ErrorCode.MALFORMED_INPUT, "a.csv.bak", "--format");
    assertRefused(from("delta"), ErrorCode.UNSUPPORTED_LOCATION, "Delta table");
    load(from("mixed"));
    assertThat(rows()).containsExactly("1", "1");
  }

  @Test
  void fileNamedTwiceIsReadOnce() throws Exception {
    write("in/a.csv", "n\n1\n");
    TableReport report = load(from("in/a.csv", "in/../in/a.csv", "in"));
    assertThat(rows()).containsExactly("1");
    assertThat(report.notices().toString()).contains("named again");
  }

  @Test
  void nothingToReadIsRefused() throws Exception {
    write("empty.csv", "");
    write("done/_SUCCESS", "");
    assertRefused(from("missing.csv"), ErrorCode.SOURCE_NOT_FOUND, "missing.csv", "no such file");
    assertRefused(from("*.tsv"), ErrorCode.SOURCE_NOT_FOUND, "no file matches");
    assertRefused(from("done"), ErrorCode.SOURCE_NOT_FOUND, "_SUCCESS");
    assertRefused(from("empty.csv"), ErrorCode.MALFORMED_INPUT, "empty.csv is empty");
  }

  @Test
  void firstBytesBeatTheExtension() throws Exception {
    parquet("really.csv", "SELECT 1");
    write("unpacked.csv.gz", "PAR1,b\n1,2\n");
    write("old.xls", HexFormat.of().parseHex("d0cf11e0a1b11ae1"));
    write("tabs.xls", "a\tb\n1\t2\n");
    assertThat(loaded(from("really.csv"))).containsExactly("1");
    assertRefused(
        from("old.xls").mode(Mode.APPEND), ErrorCode.MALFORMED_INPUT, "old.xls", "cut short");
    assertThat(loaded(from("unpacked.csv.gz"))).containsExactly("1|2");
    assertThat(loaded(from("tabs.xls"))).containsExactly("1|2");
  }

  @Test
  void standardInputIsKnownByItsContent() throws Exception {
    InputStream original = System.in;
    try {
      for (Path file :
          List.of(
              write("c", "[id]\n7\n"), write("j", " {\"id\": 7}\n"), parquet("p", "SELECT 7"))) {
        System.setIn(new ByteArrayInputStream(Files.readAllBytes(file)));
        assertThat(loaded(Load.from("-"))).as(file.toString()).containsExactly("7");
      }
    } finally {
      System.setIn(original);
    }
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void namedPipeIsReadOnce() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process writer =
        new ProcessBuilder("cp", write("a.csv", "n\n1\n").toString(), pipe.toString()).start();
    try {
      assertThat(
              loaded(
                  Load.query(
                      "FROM read_csv('%1$s') UNION ALL FROM read_csv('%1$s')".formatted(pipe))))
          .containsExactly("1", "1");
    } finally {
      writer.destroy();
    }
  }

  @Test
  void eachFileMayBeATable() throws Exception {
    write("in/Orders.2031.01.CSV", "n\n1\n");
    parquet("in/items.snappy.parquet", "SELECT 2");
    from("in").to(target()).table("raw_{file}").run();
    assertThat(query("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"))
        .containsExactlyInAnyOrder("raw_Orders.2031.01", "raw_items");
  }

  @Test
  void fileThatChangesAfterPlanningIsRefused() throws Exception {
    for (Path file :
        List.of(
            write("a.csv", "n\n1\n"), parquet("a.parquet", "SELECT 1"), sample("polars.arrow"))) {
      try (LoadScope session = session()) {
        SqlScan scan = ImportedScan.of(plan(file, session));
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        assertThatThrownBy(
                () -> {
                  try (Closer closer = new Closer()) {
                    String rows = scan.open(DuckDb.of(session.context()), new NoRejects(), closer);
                    DuckDb.of(session.context()).queryLong("SELECT count(*) FROM (" + rows + ")");
                  }
                })
            .hasMessageContaining(file + " changed while it was being read");
      }
    }
  }
}
