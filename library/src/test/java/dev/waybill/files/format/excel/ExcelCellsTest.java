package dev.waybill.files.format.excel;

import static dev.waybill.files.format.Sandbox.run;
import static dev.waybill.files.format.excel.TestWorkbook.sheet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.Load;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Sandbox;
import dev.waybill.files.format.excel.TestWorkbook.Raw;
import dev.waybill.files.format.excel.TestWorkbook.Styled;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExcelCellsTest {
  private static final Raw NOT_AVAILABLE = new Raw("t='e'><f>NA()</f><v>#N/A</v>");

  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  private Load load(TestWorkbook workbook) {
    return box.load(box.file("a.xlsx", workbook.bytes()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          19.989999999999998 | General | NUMBER | 19.99
          0.30000000000000004 | 0.00 | NUMBER | 0.3
          0.33333333333333331 | General | FRACTION | 0.3333333333333333
          1.0000000000000001E-5 | 0.00E+00 | NUMBER | 0.00001
          1.23456789012345E+17 | 0 | NUMBER | 123456789012345000
          9007199254740993 | General | NUMBER | 9007199254740993
          0.125 | 0% | NUMBER | 0.125
          12 | #,##0 "days";[Red]-0 | NUMBER | 12
          12 | [$-409]General\\ \\m | NUMBER | 12
          731 | 00000 | CODE | 00731
          1234567 | 00000 | CODE | 1234567
          12345678 | 000\\-00\\-0000 | CODE | 012-34-5678
          7.5 | 00000 | NUMBER | 7.5
          45322 | [$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy | DATE | 2024-01-31
          45322.75 | dd/mm/yyyy;@ | TIMESTAMP | 2024-01-31 18:00:00
          45322.999999999 | yyyy-mm-dd hh:mm | TIMESTAMP | 2024-02-01 00:00:00
          45322.000001423614 | yyyy-mm-dd hh:mm:ss.000 | TIMESTAMP | 2024-01-31 00:00:00.123
          1 | d-mmm-yy | DATE | 1900-01-01
          59 | d-mmm-yy | DATE | 1900-02-28
          60 | d-mmm-yy | ERROR | 1900-02-29
          61 | d-mmm-yy | DATE | 1900-03-01
          0 | d-mmm-yy | ERROR | 1900-01-00
          -1 | d-mmm-yy | DATE | 1899-12-29
          20240131 | d-mmm-yy | NUMBER | 20240131
          0.60416666666666663 | h:mm AM/PM | TIME | 14:30:00
          0 | h:mm | TIME | 00:00:00
          1.25 | h:mm | DURATION | 30:00:00
          0.25 | [h]:mm:ss | DURATION | 06:00:00
          -0.5 | [mm]:ss | DURATION | -12:00:00
          """)
  void aFormatTellsWhatANumberMeans(String stored, String format, Cell.Kind kind, String text) {
    Cell cell =
        new NumberCells(false)
            .cell(Cell.of(0, Cell.Kind.NUMBER, stored), NumberFormat.parse(format));
    assertThat(cell.kind()).isEqualTo(kind);
    assertThat(cell.text()).isEqualTo(text);
  }

  @Test
  void aNumberOfFewDigitsHasOneSpelling() {
    Random random = new Random(17);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder stored = new StringBuilder(random.nextBoolean() ? "-" : "");
      random
          .ints(random.nextInt(1, 15), -4, 10)
          .forEach(digit -> stored.append(Math.max(0, digit)));
      if (random.nextInt(4) > 0) {
        stored.insert(stored.length() - random.nextInt(stored.length()), '.');
      }
      Cell number = Cell.of(0, Cell.Kind.NUMBER, stored.toString());
      assertThat(new NumberCells(false).cell(number, NumberFormat.GENERAL).text())
          .isEqualTo(new BigDecimal(stored.toString()).stripTrailingZeros().toPlainString());
    }
  }

  @Test
  void digitsAreRoundedAndSpelledAsBigDecimalDoesIt() {
    Random random = new Random(17);
    for (int i = 0; i < 20_000; i++) {
      double value = random.nextGaussian() * Math.pow(10, random.nextInt(-45, 45));
      BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true));
      int digits = random.nextInt(1, shortest.stripTrailingZeros().precision() + 1);
      BigDecimal rounded = shortest.round(new MathContext(digits)).stripTrailingZeros();
      boolean plain = rounded.scale() <= 38 && rounded.precision() - rounded.scale() <= 38;
      assertThat(Digits.of(value).rounded(digits).cell(0, Cell.Kind.NUMBER).text())
          .isEqualTo(plain ? rounded.toPlainString() : rounded.toString());
    }
  }

  @Test
  void eachKindOfCellHasItsType() {
    run(
        load(
            sheet()
                .row("n", "price", "share", "zip", "day", "at", "clock", "span", "flag")
                .row(
                    1,
                    0.1 + 0.2,
                    1.0 / 3,
                    new Styled("48200", "00000"),
                    new Styled("45322", 14),
                    new Styled("45322.5", 22),
                    new Styled("0.5", 21),
                    new Styled("1.5", 46),
                    true)
                .row(2, 1.234, 0.1 + 0.2, null, new Raw("t='d'><v>2024-02-01</v>"))));
    assertThat(box.columns())
        .containsExactly(
            "n BIGINT",
            "price DECIMAL(18,4)",
            "share DOUBLE",
            "zip VARCHAR",
            "day DATE",
            "at TIMESTAMP",
            "clock TIME",
            "span INTERVAL",
            "flag BOOLEAN");
    assertThat(box.rows())
        .containsExactly(
            "1|0.3000|0.3333333333333333|48200|2024-01-31|2024-01-31 12:00:00|12:00:00|36:00:00|true",
            "2|1.2340|0.30000000000000004|NULL|2024-02-01|NULL|NULL|NULL|NULL");
  }

  @Test
  void datesMayCountFrom1904() {
    run(
        load(
            sheet()
                .settings("<workbookPr date1904='1'/>")
                .row("day")
                .row(new Styled("0", 14))
                .row(new Styled("43860", 14))));
    assertThat(box.rows()).containsExactly("1904-01-01", "2024-01-31");
  }

  @Test
  void anEmptyFirstCellDecidesNothing() {
    run(load(sheet().row("id", "bin").row(1).row(2, "K7")));
    assertThat(box.columns()).containsExactly("id BIGINT", "bin VARCHAR");
    assertThat(box.rows()).containsExactly("1|NULL", "2|K7");
  }

  @Test
  void stringsArriveAsTheyWereTyped() {
    run(
        load(
            sheet()
                .row("s")
                .row(" a_x000D_\nb &amp; _x005F_x000D_ ")
                .row(
                    new Raw(
                        "t='inlineStr'><is><r><rPr><b/></rPr><t>ri</t></r><r><t>ch</t></r>"
                            + "<rPh><t>guide</t></rPh></is>"))
                .row(new Raw("t='str'><f>A1</f><v>_xD83D__xDE00_</v>"))));
    assertThat(box.rows()).containsExactly(" a\r\nb & _x000D_ ", "rich", "😀");
  }

  @Test
  void textIsTypedAsInATextFileAndDoesNotChangeRealNumbers() {
    run(
        load(
            sheet()
                .row("n", "code", "day", "mixed")
                .row("12", "007", "25/04/2024", "1,5")
                .row(13, 8, new Styled("45323", 14), 1.234)));
    assertThat(box.columns()).startsWith("n BIGINT", "code VARCHAR", "day DATE");
    assertThat(box.query("SELECT n, code, day, mixed::VARCHAR FROM t"))
        .containsExactly("12|007|2024-04-25|1.5000", "13|8|2024-02-01|1.2340");
  }

  @Test
  void notAvailableIsNullAmongNumbersOfAnyKind() {
    TestWorkbook workbook = sheet().row("n", "third", "s").row(1, 1.0 / 3, "a");
    TableReport report = run(load(workbook.row(NOT_AVAILABLE, "NA", NOT_AVAILABLE)));
    assertThat(box.columns()).containsExactly("n BIGINT", "third DOUBLE", "s VARCHAR");
    assertThat(box.rows()).endsWith("NULL|NULL|#N/A");
    assertThat(report.decisions()).filteredOn(decision -> decision.contains("are NULL")).hasSize(2);
  }

  @Test
  void textCellsThatDifferByALastZeroStayTextWhereverTheyStand() {
    TestWorkbook workbook = sheet().row("version", "mixed", "price").row("1.1", 1.1, "1.50");
    for (int i = 0; i < ExcelFormat.SAMPLE_CELLS / 3 + 5; i++) {
      workbook.row("1.2", 1.2, "2.25");
    }
    run(load(workbook.row("1.10", "1.10", "3.00")));
    assertThat(box.query("SELECT DISTINCT version, mixed, price::VARCHAR FROM t ORDER BY 3"))
        .containsExactly("1.1|1.1|1.5000", "1.2|1.2|2.2500", "1.10|1.10|3.0000");
  }

  @Test
  void anEmptyAttributeCountsAsAbsent() {
    run(load(sheet().row("n").row(new Raw(" s='' t=''><v>1</v>"))));
    assertThat(box.rows()).containsExactly("1");
  }

  @Test
  void anErrorIsTextUnlessItMeansNull() {
    Raw error = new Raw(" t='e'><v>#DIV/0!</v>");
    Load load = load(sheet().row("n", "s").row(1, "a").row(error, error));
    TableReport report = run(load);
    assertThat(box.rows()).containsExactly("1|a", "#DIV/0!|#DIV/0!");
    assertThat(report.notices()).hasSize(2).allMatch(notice -> notice.contains("row 3"));

    box.query("DROP TABLE t; CREATE TABLE t(n INTEGER, s VARCHAR)");
    assertThat(box.refusal(load)).startsWith("a.xlsx row 3, column \"n\": \"#DIV/0!\"");
    run(load.fileOptions(FileOptions.builder().nullTexts(List.of("#DIV/0!")).build()));
    assertThat(box.rows()).containsExactly("1|a", "NULL|NULL");
  }

  @Test
  void aFormulaNeedsItsResult() {
    run(
        load(sheet()
                .settings("<calcPr fullCalcOnLoad='1'/>")
                .row("id", "sum")
                .row(1, new Raw("><f>1+1</f><v>2</v>"))
                .row(2, new Raw("><f>1+1</f><v/>"))
                .row(3, new Raw("><f>1+1</f><v>0</v>"))
                .row(4, new Raw("t='str'><f>\"\"</f><v></v>")))
            .rejects(box.rejectsFile()));
    assertThat(box.rows()).containsExactly("1|2", "4|NULL");
    assertThat(box.rejects("raw, reason LIKE '%without its result%'"))
        .containsExactly("{\"id\":\"2\",\"sum\":\"\"}|true", "{\"id\":\"3\",\"sum\":\"\"}|true");
  }

  @Test
  void allTextSpellsValuesWithoutTheirFormat() {
    run(
        load(sheet().row("a", "b", "c").row(0.1 + 0.2, new Styled("45322", 14), false))
            .fileOptions(FileOptions.builder().allText(true).build()));
    assertThat(box.columns()).allMatch(column -> column.endsWith(" VARCHAR"));
    assertThat(box.rows()).containsExactly("0.3|2024-01-31|false");
  }

  @Test
  void lateCellsCountAsMuchAsEarlyOnes() {
    List<Object[]> lateRows =
        List.of(
            new Object[] {1.0 / 3},
            new Object[] {new Styled("7", "000")},
            new Object[] {1, "note"});
    List<String> loaded = List.of("0.3333333333333333", "007", "1|note");
    for (int i = 0; i < lateRows.size(); i++) {
      TestWorkbook workbook = sheet().row("n");
      for (int row = 0; row < ExcelFormat.SAMPLE_CELLS + 10; row++) {
        workbook.row(row);
      }
      run(load(workbook.row(lateRows.get(i))));
      assertThat(box.rows()).last().isEqualTo(loaded.get(i));
      box.query("DROP TABLE t");
    }
  }

  @Test
  void stringsBeyondTheMemoryAreReadFromDisk() {
    TestWorkbook workbook = sheet().row("s");
    for (int row = 1; row <= 20_000; row++) {
      workbook.row(row + "é".repeat(200));
    }
    workbook.row(new Raw("t='s'><v>10000</v>"));
    run(load(workbook).memory(64 << 20));
    assertThat(box.query("SELECT count(*) FROM t WHERE s = (rowid + 1) || repeat('é', 200)"))
        .containsExactly("20000");
    assertThat(box.rows()).last().isEqualTo(10_000 + "é".repeat(200));
  }
}
