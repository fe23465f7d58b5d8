package dev.waybill.files.format.header;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.TableReport;
import dev.waybill.files.format.Sandbox;
import dev.waybill.files.format.excel.TestWorkbook;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table starts in the same row of delimited text and of a sheet. */
class HeaderSearchTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Staff list,/name,city/ann,Rome                       | name city              | 1 | 1
          Staff list/name,city/ann,Rome                        | name city              | 1 | 1
          Staff,,/Date:,May,/,,/name,city,job/ann,Rome,cook    | name city job          | 1 | 2
          Staff list, May/,/name,age/ann,31/bob,42             | name age               | 2 | 1
          Staff,/,/1,ann/2,bob                                 | column_1 column_2      | 2 | 1
          Staff,/,age/ann,31/bob,42                            | column_1 age           | 2 | 1
          name,/ann,Rome                                       | name column_2          | 1 | 0
          name,/ann,Rome/bob,Oslo                              | name column_2          | 2 | 0
          name,,/ann,1,2/bob,3,4                               | name column_2 column_3 | 2 | 0
          name,/ann,/bob,/cy,check/di,/ed,/flo,                | name column_2          | 6 | 0
          name,city,/ann,Rome,cook/bob,Oslo,vet                | name city column_3     | 2 | 0
          """)
  void titlesAreSkippedWithANotice(String lines, String names, long rows, long titles) {
    Sandbox box = new Sandbox(folder);
    TestWorkbook workbook = TestWorkbook.sheet();
    for (String line : lines.split("/", -1)) {
      workbook.row(
          Arrays.stream(line.split(",")).map(cell -> cell.isEmpty() ? null : cell).toArray());
    }
    for (String file :
        List.of(
            box.file("a.csv", lines.replace('/', '\n')), box.file("a.xlsx", workbook.bytes()))) {
      box.query("DROP TABLE IF EXISTS t");
      TableReport report = Sandbox.run(box.load(file));

      assertThat(box.query("SELECT column_name FROM (DESCRIBE t)"))
          .as(file)
          .containsExactly(names.split(" "));
      assertThat(report.rowsLoaded()).as(file).isEqualTo(rows);
      assertThat(report.skipped().getOrDefault("title row", 0L)).as(file).isEqualTo(titles);
      assertThat(report.notices())
          .as(file)
          .filteredOn(notice -> notice.contains("starting \"Staff"))
          .hasSize(titles > 0 ? 1 : 0);
    }
  }
}
