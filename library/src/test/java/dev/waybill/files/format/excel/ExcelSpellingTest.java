package dev.waybill.files.format.excel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.files.source.FileLoads;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExcelSpellingTest extends FileLoads {
  @Test
  void aCellThatReachesATextColumnThroughSqlKeepsItsSpelling() throws Exception {
    Path file =
        write(
            "a.xlsx",
            TestWorkbook.sheet().row("id", "code").row(1, 1.25).row(2, 2.5).row(3, 1000).bytes());
    query("CREATE TABLE t (id INTEGER, code VARCHAR)");
    for (Load load :
        List.of(
            from("a.xlsx").select("id, /* sku */ (code)"),
            Load.query("SELECT id, code FROM '%s' JOIN range(9) ON id = range".formatted(file)),
            Load.query("FROM read_xlsx('%s') WHERE code > 1".formatted(file)))) {
      load(load.mode(Mode.REPLACE));
      assertThat(rows()).containsExactlyInAnyOrder("1|1.25", "2|2.5", "3|1000");
    }
  }
}
