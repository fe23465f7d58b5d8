package dev.waybill.files.format.excel;

import static dev.waybill.files.format.Sandbox.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.TableReport;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Sandbox;
import dev.waybill.files.io.LocalFileIo;
import dev.waybill.files.table.TableStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.usermodel.HSSFFormulaEvaluator;
import org.apache.poi.hssf.usermodel.HSSFRow;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XlsTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  /** Written by xlwt, and by LibreOffice from that; see make-workbooks.py. */
  static byte[] sample(String name) throws IOException {
    try (InputStream in = XlsTest.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"kinds.xls", "kinds-calculated.xls"})
  void cellsMeanWhatTheyDoInANewWorkbook(String name) throws IOException {
    TableReport report = run(box.load(box.file("a.xls", sample(name))));
    assertThat(box.columns())
        .containsExactly(
            "n BIGINT",
            "price DECIMAL(18,4)",
            "zip VARCHAR",
            "name VARCHAR",
            "day DATE",
            "at TIMESTAMP",
            "ok BOOLEAN",
            "third DOUBLE");
    assertThat(box.rows())
        .containsExactly(
            "1|19.9900|00731|Zoë 日本|2024-03-05|2024-03-05 14:30:00|true|0.3333333333333333",
            "12345678901234|-0.3000|12345|007|1999-12-31|1999-12-31 23:59:59|false|NULL");
    assertThat(report.rowsSkipped()).isEqualTo(2);
  }

  @Test
  void formulasGiveTheirResultsAndEachSheetItsTable() throws IOException {
    box.load(box.file("a.xls", sample("kinds-calculated.xls")))
        .table("{table}")
        .fileOptions(options -> options.sheet("*"))
        .run();
    assertThat(box.query("SHOW TABLES")).containsExactlyInAnyOrder("Kinds", "Formulas");
    assertThat(box.query("FROM Formulas")).containsExactly("3|#DIV/0!");
    Load uncalculated = box.load(box.file("b.xls", sample("kinds.xls")));
    assertThat(box.refusal(uncalculated.fileOptions(options -> options.sheet("2"))))
        .contains("row 2", "without its result");
  }

  @Test
  void aFormulaMayGiveTextOrATruthValue() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (HSSFWorkbook workbook = new HSSFWorkbook()) {
      HSSFRow row = workbook.createSheet().createRow(0);
      List<String> formulas = List.of("\"a\"&\"b\"", "TRIM(\" \")", "1<2");
      formulas.forEach(
          formula -> row.createCell(formulas.indexOf(formula)).setCellFormula(formula));
      HSSFFormulaEvaluator.evaluateAllFormulaCells(workbook);
      workbook.write(bytes);
    }
    run(
        box.load(box.file("a.xls", bytes.toByteArray()))
            .fileOptions(options -> options.header(false)));
    assertThat(box.rows()).containsExactly("ab|true");
  }

  @Test
  void cellsMayComeInAnyOrder() throws IOException {
    XlsCells cells = new XlsCells();
    int[][] written = {{1, 1, 4}, {0, 1, 2}, {1, 0, 9}, {0, 0, 1}, {1, 0, 3}};
    for (int[] cell : written) {
      NumberRecord record = new NumberRecord();
      record.setRow(cell[0] * 65_535);
      record.setColumn((short) cell[1]);
      cells.add(record, Cell.Kind.NUMBER, Double.doubleToLongBits(cell[2]));
    }
    cells.finish(true);
    List<String> rows = new ArrayList<>();
    try (LoadScope scope =
        new LoadScope(Resources.of(1, null, box.folder(), null), false, new Cancellation())) {
      InputFile file =
          new TableStore(new LocalFileIo(scope.context()), scope.context())
              .file(box.file("a.xls", sample("kinds.xls")));
      try (Workbook formats = new XlsWorkbook(file, scope.context())) {
        for (Row row : cells.rows(formats, List.of()).next(1 << 10, 2)) {
          rows.add(
              row.number() + ": " + row.cells().stream().map(Cell::text).collect(joining(" ")));
        }
      }
    }
    assertThat(rows).containsExactly("1: 1 2", "65536: 3 4");
  }

  @Test
  void aCutOrOversizedWorkbookIsRefused() throws IOException {
    byte[] whole = sample("kinds.xls");
    assertThat(box.refusal(box.load(box.file("a.xls", Arrays.copyOf(whole, whole.length / 2)))))
        .contains("a.xls", "damaged");
    assertThat(
            box.refusal(
                box.load(box.file("a.xls", Arrays.copyOf(whole, 5 << 20))).memory(64 << 20)))
        .contains("4MB", "--memory");
  }

  @Test
  void aPasswordIsNamedAsTheCause() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (POIFSFileSystem container = new POIFSFileSystem()) {
      container.createDocument(new ByteArrayInputStream(new byte[8]), "EncryptedPackage");
      container.writeFilesystem(bytes);
    }
    assertThat(box.refusal(box.load(box.file("a.xlsx", bytes.toByteArray()))))
        .contains("has a password");
  }
}
