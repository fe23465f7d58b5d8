package dev.waybill.files.format.excel;

import static dev.waybill.files.format.Sandbox.run;
import static dev.waybill.files.format.excel.TestWorkbook.sheet;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Sandbox;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExcelSheetsTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  private Load load(TestWorkbook workbook) {
    return load(workbook.bytes());
  }

  private Load load(byte[] content) {
    return box.load(box.file("a.xlsx", content));
  }

  @Test
  void aStarMakesATableOfEachVisibleSheet() {
    TestWorkbook one = new TestWorkbook().sheet("May", "visible").row("n").row(1);
    one.sheet("Old", "hidden").row("n").row(9).sheet("Empty", "visible");
    one.sheet("2", "visible").row("s").row("x");
    TestWorkbook two = new TestWorkbook().sheet("MAY", "visible").row("n").row(2);
    String[] files = {box.file("a.xlsx", one.bytes()), box.file("b.xlsx", two.bytes())};
    Load load = box.load(files).fileOptions(options -> options.sheet(FileOptions.ALL_SHEETS));

    assertThat(load.table("{table}").run().tables().get(0).notices())
        .anyMatch(notice -> notice.contains("hidden sheet: \"Old\""));
    load.table("{file}").run();

    assertThat(box.query("SHOW TABLES"))
        .containsExactlyInAnyOrder("May", "2", "a_May", "a_2", "b_MAY");
    assertThat(box.query("FROM May ORDER BY n")).containsExactly("1", "2");
    assertThat(box.query("FROM a_2")).containsExactly("x");
    assertThat(
            box.refusal(
                box.load(box.file("c.csv", "a\n1\n")).fileOptions(options -> options.sheet("*"))))
        .contains("c.csv is no workbook");
  }

  @Test
  void notesOverSeveralCellsAreTitles() {
    TestWorkbook workbook =
        TestWorkbook.sheet().row("Lots of people").row("like", null, "to", "write");
    workbook.row("notes", null, null, "here").row("Name", "Job", "Age", "Kids");
    TableReport report =
        run(load(workbook.row("Ann", "cook", 60, true).row("Bob", "clerk", 61, false)));
    assertThat(box.columns())
        .containsExactly("Name VARCHAR", "Job VARCHAR", "Age BIGINT", "Kids BOOLEAN");
    assertThat(report.rowsSkipped()).isEqualTo(3);
  }

  @Test
  void anAccountsDetailsAboveTheHeaderAreTitlesAndANoteBelowIsDoubted() {
    TestWorkbook workbook = TestWorkbook.sheet().row("Account", 1234, "SGD").row("Period", "May");
    workbook
        .row("Day", "Text", "Out", "In")
        .row("2024-05-02", "rent", 1, 2)
        .row("2024-05-03", "food", 3, 4);
    workbook.row("2024-05-04", "fuel", 5, 6).row("Figures are not final");
    TableReport report = run(load(workbook));
    assertThat(box.columns())
        .containsExactly("Day VARCHAR", "Text VARCHAR", "Out BIGINT", "In BIGINT");
    assertThat(report.notices()).anyMatch(notice -> notice.contains("row 7 looks like a note"));
  }

  @Test
  void theFirstVisibleSheetWithDataIsReadUnlessAnotherIsNamed() {
    TestWorkbook workbook = new TestWorkbook().sheet("Old", "hidden").row("n").row(1);
    workbook.sheet("Cover", "visible").sheet("May", "visible").row("n").row(2);
    workbook.sheet("1", "visible").row("n").row(3);
    assertThat(run(load(workbook)).notices())
        .containsExactly(
            "only sheet \"May\" is loaded, not \"Old\" (hidden), \"Cover\", \"1\";"
                + " choose with --sheet, or load all with --sheet '*'");
    for (String sheet : new String[] {"old", "1", "3"}) {
      run(load(workbook).fileOptions(FileOptions.builder().sheet(sheet).build()));
    }
    assertThat(box.rows()).containsExactly("2", "1", "3", "2");
    assertThat(box.refusal(load(workbook).fileOptions(FileOptions.builder().sheet("June").build())))
        .contains("no sheet \"June\"", "\"May\"");
  }

  @Test
  void namesThatDifferInLetterCaseKeepTheirColumnsInAnyOrder() {
    run(load(sheet().row("x", "X").row(1, "one")));
    run(load(sheet().row("X", "x").row("two", 2)));
    assertThat(box.rows()).containsExactly("1|one", "2|two");
  }

  @Test
  void aTableMayStartAnywhereBelowTitles() {
    TableReport report =
        run(
            load(
                sheet()
                    .row("Stock report")
                    .row()
                    .row("Printed:", "today")
                    .row()
                    .row(null, null, " id ", "bin", "qty", "")
                    .row(null, null, 1, "K7", 5, "")
                    .row("")
                    .row(null, null, 2, null, 6)));
    assertThat(box.columns()).containsExactly("id BIGINT", "bin VARCHAR", "qty BIGINT");
    assertThat(box.rows()).containsExactly("1|K7|5", "2|NULL|6");
    assertThat(report.skipped()).isEqualTo(Map.of("title row", 2L, "blank row", 3L));
  }

  @Test
  void aNoteBesideOneColumnMakesNoTitles() {
    run(load(sheet().row("name").row("a").row("b").row("c", null, "check").row("d")));
    assertThat(box.columns()).containsExactly("name VARCHAR", "column_3 VARCHAR");
    assertThat(box.rows()).hasSize(4);
  }

  @Test
  void aHeaderThatNamesFewColumnsIsNoTitle() {
    run(
        load(
            sheet()
                .row("name", "note")
                .row("a", null, "x", "y", "z")
                .row("b", null, "x", "y", "z")
                .row("c", null, "x", "y", "z")));
    assertThat(box.columns()).startsWith("name VARCHAR", "note VARCHAR");
    assertThat(box.rows()).hasSize(3);
  }

  @Test
  void aHeaderMayLeaveTheRowLabelsUnnamed() {
    run(load(sheet().row(null, "total").row("north", 5).row("south", 6)));
    assertThat(box.columns()).containsExactly("column_1 VARCHAR", "total BIGINT");
    assertThat(box.rows()).containsExactly("north|5", "south|6");
  }

  @Test
  void yearsNameColumnsButOtherNumbersAreData() {
    run(load(sheet().row("region", 2023, 2024).row("north", 5, 6)));
    assertThat(box.columns()).containsExactly("region VARCHAR", "2023 BIGINT", "2024 BIGINT");
    box.query("DROP TABLE t");
    TableReport report = run(load(sheet().row("south", 3, 4).row("north", 5, 6)));
    assertThat(box.rows()).containsExactly("south|3|4", "north|5|6");
    assertThat(report.notices()).singleElement().asString().contains("--header");
  }

  @Test
  void optionsOverruleWhatIsFound() {
    run(
        load(sheet().row("x", "y").row("a", "b").row("c", "d"))
            .fileOptions(FileOptions.builder().skip(1).header(false).build()));
    assertThat(box.columns()).containsExactly("column_1 VARCHAR", "column_2 VARCHAR");
    assertThat(box.rows()).containsExactly("a|b", "c|d");
  }

  @Test
  void repeatedAndMissingNamesAreMadeUp() {
    TableReport report =
        run(load(sheet().row("tag", "Tag", null, "tag_1").row("p", "q", "r", "s")));
    assertThat(box.columns())
        .containsExactly("tag VARCHAR", "Tag_2 VARCHAR", "column_3 VARCHAR", "tag_1 VARCHAR");
    assertThat(box.rows()).containsExactly("p|q|r|s");
    assertThat(report.notices()).hasSize(2);
  }

  @Test
  void rowsAndCellsNeedNoReferences() {
    run(
        load(
            sheet()
                .row("a", "b")
                .xml("<row><c><v>1</v></c><c><v>2</v></c></row><row><c/><c><v>3</v></c></row>")));
    assertThat(box.rows()).containsExactly("1|2", "NULL|3");
  }

  @Test
  void aHeaderAloneGivesAnEmptyTable() {
    run(load(sheet().row("Title").row("a", "b", "c")));
    assertThat(box.columns()).containsExactly("a VARCHAR", "b VARCHAR", "c VARCHAR");
    assertThat(box.rows()).isEmpty();
  }

  @Test
  void filesAreMatchedByName() {
    run(
        box.load(
            box.file("a.xlsx", sheet().row("id", "qty").row(1, 2).bytes()),
            box.file("b.xlsx", sheet().row("QTY", "note", "id").row(2.5, "x", 3).bytes())));
    assertThat(box.rows()).containsExactly("1|2.0000|NULL", "3|2.5000|x");
  }

  private static TestWorkbook numbersUpTo(int rows) {
    TestWorkbook workbook = sheet().row("n", "m");
    for (int i = 1; i <= rows; i++) {
      workbook.row(i, "é" + i);
    }
    return workbook;
  }

  @Test
  void theRowsOfALongSheetKeepTheirOrder() {
    run(load(numbersUpTo(25_000)));
    assertThat(box.query("SELECT count(*) FROM t WHERE n = rowid + 1 AND m = 'é' || n"))
        .containsExactly("25000");
  }

  @Test
  void damageIsNamedAsSuchWhereverItIsAndWhateverItCauses() {
    String sound = new String(numbersUpTo(25_000).bytes(), ISO_8859_1);
    for (String[] change : new String[][] {{"<v>7<", "<v>7>"}, {"©24999<", "©24990<"}}) {
      byte[] changed = sound.replace(change[0], change[1]).getBytes(ISO_8859_1);
      assertThat(box.refusal(load(changed).dryRun())).contains("checksum");
    }
  }

  @Test
  void textArrivesInItsEncodingOrNotAtAll() {
    // Each of the seams between its buffers cuts a character of three bytes in another place.
    TestWorkbook workbook = sheet().row("n").row("€".repeat(600_000));
    run(load(workbook));
    run(load(workbook.bytes(xml -> xml.getBytes(UTF_16))));
    assertThat(box.query("SELECT count(*) FROM t WHERE n = repeat('€', 600000)"))
        .containsExactly("2");
    for (String bytes : List.of("\u00C1\u0081", "\u00F7\u00BF\u00BF\u00BF")) {
      byte[] wrong = sheet().row("n").row(bytes).bytes(xml -> xml.getBytes(ISO_8859_1));
      assertThat(box.refusal(load(wrong))).contains("well-formed");
    }
  }

  @Test
  void entitiesAreNeverExpanded() {
    for (String value :
        List.of("'7'", "SYSTEM '" + Path.of(box.file("seven.txt", "7")).toUri() + "'")) {
      TestWorkbook workbook = sheet().prolog("<!DOCTYPE worksheet [<!ENTITY e " + value + ">]>");
      assertThat(box.refusal(load(workbook.row("n").xml("<row><c><v>&e;</v></c></row>"))))
          .contains("well-formed");
    }
  }

  @Test
  void theParserIsGivenNoEndlessText() {
    String comment = "<!--" + " ".repeat(4 * Xml.LONGEST_TEXT + (1 << 20)) + "-->";
    assertThat(box.refusal(load(sheet().row("n").xml(comment)))).contains("holds more than");
  }

  @Test
  void brokenWorkbooksAreRefused() {
    byte[] sound = sheet().row("n").row(12345).bytes();
    byte[] changed = new String(sound, ISO_8859_1).replace("12345", "12346").getBytes(ISO_8859_1);
    assertThat(box.refusal(load(changed))).contains("a.xlsx", "checksum");
    assertThat(box.refusal(load(Arrays.copyOf(sound, sound.length / 2)))).contains("a.xlsx", "cut");
    assertThat(box.refusal(load(sheet().row("n").xml("<row><c>")))).contains("well-formed");
    assertThat(box.refusal(load(sheet().row("n").xml("<row><c t='s'><v>9</v></c></row>"))))
        .contains("missing string");
    assertThat(box.refusal(load(sheet()))).contains("empty");
  }
}
