package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.names;
import static dev.waybill.testkit.TargetTestBase.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.write.excel.XlsxFormat;
import dev.waybill.folder.Sheet.Stored;
import dev.waybill.testkit.EdgeValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class XlsxTargetTest {
  @TempDir Path folder;

  private Path book() {
    return folder.resolve("t.xlsx");
  }

  private Load load(String query) {
    return Load.query(query).to(book());
  }

  private static List<String> notices(Load load) {
    return load.run().tables().get(0).notices();
  }

  @Test
  void textStaysText() throws IOException {
    String rows =
        """
        SELECT unnest(['=1+1', '00731', '12345678901234567890', '_x0041_', '_x41_', '_x0041' || chr(1),
          chr(0) || chr(65535), ' a ', e'a\\r\\nb', '<&"🦆', 'a_x_b']) AS v
        """;
    load(rows).verifyValues().run();

    List<Stored> cells = Sheet.of(book()).column('A');
    assertThat(cells)
        .allMatch(cell -> cell.type().equals("inlineStr") && cell.format().equals("@"));
    assertThat(cells)
        .map(Stored::value)
        .containsExactly(
            "=1+1",
            "00731",
            "12345678901234567890",
            "_x005F_x0041_",
            "_x005F_x41_",
            "_x005F_x0041_x0001_",
            "_x0000__xFFFF_",
            " a ",
            "a\r\nb",
            "<&\"🦆",
            "a_x_b");
    assertThat(cells)
        .filteredOn(Stored::keepsSpace)
        .map(Stored::place)
        .containsExactly("A9", "A10");
    assertThat(asCsv(Load.from(book()))).isEqualTo(asCsv(Load.query(rows)));
  }

  private static String asCsv(Load load) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    load.to(out).run();
    return out.toString(UTF_8);
  }

  @Test
  void aValueIsANumberJustIfExcelHoldsIt() throws IOException {
    // A value, and its cell's type, content and format.
    List<String[]> cases =
        """
        -999999999999999 | n | -999999999999999 | 0
        1000000000000000 | inlineStr | 1000000000000000 | @
        7::HUGEINT | n | 7 | 0
        100::DECIMAL(9,2) | n | 100 | 0.00
        0::DECIMAL(9,2) | n | 0 | 0.00
        1234567890123.45 | n | 1234567890123.45 | 0.00
        12345678901234.56 | inlineStr | 12345678901234.56 | @
        0.000123456789012345::DECIMAL(38,20) | n | 0.000123456789012345 | General
        0.1::FLOAT | n | 0.1 | General
        0.1::DOUBLE + 0.2 | n | 0.30000000000000004 | General
        'nan'::DOUBLE | inlineStr | NaN | @
        '-0.0'::DOUBLE | inlineStr | -0.0 | @
        1e-320 | inlineStr | 1e-320 | @
        true | b | 1 | General
        DATE '1900-03-01' | n | 61 | yyyy-mm-dd
        DATE '1900-02-28' | inlineStr | 1900-02-28 | @
        DATE '9999-12-31' | n | 2958465 | yyyy-mm-dd
        TIMESTAMP '2024-01-01 18:00:00' | n | 45292.75 | yyyy-mm-dd hh:mm:ss
        TIMESTAMP '2024-01-01 00:00:00.0001' | inlineStr | 2024-01-01 00:00:00.0001 | @
        TIME '00:11:15' | n | 0.0078125 | hh:mm:ss
        TIME '00:05:37.5' | n | 0.00390625 | hh:mm:ss.000
        TIMESTAMPTZ '2024-01-01 12:00:00+01' | inlineStr | 2024-01-01 11:00:00+00 | @
        'ab'::BLOB | inlineStr | \\x6162 | @
        [1, 2] | inlineStr | [1,2] | @
        """
            .lines()
            .map(line -> line.split(" \\| ", -1))
            .toList();
    String select =
        IntStream.range(0, cases.size())
            .mapToObj(i -> cases.get(i)[0] + " AS c" + i)
            .collect(joining(", ", "SELECT ", ""));

    List<String> notices = notices(load(select).verifyValues());

    List<Stored> cells = Sheet.of(book()).cells();
    for (int i = 0; i < cases.size(); i++) {
      Stored cell = cells.get(cases.size() + i);
      assertThat(List.of(cases.get(i)[0], cell.type(), cell.value(), cell.format()))
          .containsExactly(cases.get(i));
      String column = "column \"c" + i + "\" ";
      assertThat(notices.stream().anyMatch(notice -> notice.startsWith(column)))
          .as("a notice for " + cases.get(i)[0])
          .isEqualTo(cell.type().equals("inlineStr"));
    }
  }

  @Test
  void everyTypeIsReadBackForAVerification() throws IOException {
    String rows = EdgeValues.table(EdgeValues.all()).replace("x".repeat(70_000), "x");
    Waybill waybill = load(rows).verifyValues().check("count(*) > 0").run();
    assertThat(Sheet.of(book()).rows()).isEqualTo(waybill.tables().get(0).rowsLoaded() + 1);
  }

  @Test
  void waybillReadsTheSameValuesBack() {
    String rows =
        """
        SELECT range AS id, range * 99999999999999 AS large, (range * 1.25)::DECIMAL(20,2) AS amount,
          range / 7 AS share, DATE '1899-12-01' + range::INTEGER AS day, range % 2 = 0 AS even,
          TIMESTAMP '2031-01-01' + to_microseconds(range * 1000000500) AS moment,
          TIME '00:00:00' + to_milliseconds(range * 7001) AS time, nullif('n' || range % 3, 'n0') AS note
        FROM range(5000)
        """;
    load(rows).run();
    assertThat(asCsv(Load.from(book()))).isEqualTo(asCsv(Load.query(rows)));
  }

  @Test
  void theRemedyForZonesGivesRealTimes() throws IOException {
    Load load = load("SELECT TIMESTAMPTZ '2024-01-01 11:00:00+00' AS t").mode(Mode.REPLACE);
    assertThat(notices(load)).singleElement().asString().contains("TIMESTAMP in --select");
    load.select("t::TIMESTAMP AS t").timeZone(ZoneId.of("Europe/Berlin")).run();
    assertThat(Sheet.of(book()).column('A')).map(Stored::value).containsExactly("45292.5");
  }

  @Test
  void blankRowsAreWrittenAndReported() throws IOException {
    assertThat(notices(load("FROM (VALUES ('a'), (NULL), (''), (NULL)) t(v)").verifyValues()))
        .singleElement()
        .asString()
        .startsWith("row 3 of the sheet is blank");
    assertThat(Sheet.of(book()).rows()).isEqualTo(5);
  }

  @Test
  void noRowsGiveAHeaderOnASheetWithANameThatExcelTakes() throws IOException {
    String name = "'a[b]" + "c".repeat(25) + "🦆";
    Path file = folder.resolve(name + ".xlsx");
    Load.query("SELECT 1 AS id LIMIT 0").to(file).check("count(*) = 0").run();
    Sheet sheet = Sheet.of(file);
    assertThat(sheet.cells()).map(Stored::value).containsExactly("id");
    assertThat(sheet.name()).isEqualTo("_a_b_" + "c".repeat(25));
  }

  @Test
  void aTextThatNoCellHoldsIsRefusedWithItsPlace(@TempDir Path other) throws IOException {
    String longest = "é".repeat(32_765) + "🦆";
    Path csv =
        Files.writeString(other.resolve("in.csv"), "id,v\n1,%s\n2,x%1$s\n3,y\n".formatted(longest));

    assertThat(refusal(Load.from(csv).to(book())))
        .hasMessageContainingAll("in.csv line 3", "\"v\"", "32,767 characters");
    assertThat(names(folder)).isEmpty();

    Load.from(csv).to(book()).rejects(other.resolve("bad.jsonl")).verifyValues().run();
    assertThat(Sheet.of(book()).column('B')).map(Stored::value).containsExactly(longest, "y");
    Load.from(csv).to(book()).select("left(v, 2) AS v").mode(Mode.REPLACE).run();
    assertThat(Sheet.of(book()).column('A')).map(Stored::value).containsExactly("éé", "xé", "y");
  }

  @Test
  void tooManyRowsAreRefused() throws IOException {
    Load load = load("SELECT range AS id FROM range(1048576)");
    LoadException refusal = refusal(load);
    assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    assertThat(refusal).hasMessageContainingAll("table t", "1,048,575 rows", "--where");
    assertThat(names(folder)).isEmpty();

    load.where("id < 2").run();
    assertThat(Sheet.of(book()).rows()).isEqualTo(3);
  }

  @Test
  void tooManyColumnsAreRefused() {
    List<Column> columns = Collections.nCopies(16_385, Column.of("c", DataType.INTEGER));
    assertThat(new XlsxFormat().review(columns.subList(1, columns.size()))).isEmpty();
    assertThatThrownBy(() -> new XlsxFormat().review(columns))
        .hasMessageContainingAll("16,385 columns", "--select");
  }

  @Test
  void whatAWorkbookCannotDoIsRefused() throws IOException {
    load("SELECT 1 AS id").run();
    assertThat(refusal(load("SELECT 2 AS id").mode(Mode.APPEND)).code())
        .isEqualTo(ErrorCode.TABLE_EXISTS);
    Load replace = load("SELECT 2 AS id").mode(Mode.REPLACE).check("id = 1");
    assertThat(refusal(replace).code()).isEqualTo(ErrorCode.CHECK_FAILED);
    assertThat(refusal(replace.outputOptions(new OutputOptions(List.of(), "zstd", null))))
        .hasMessageContaining("does not apply to a workbook");
    assertThat(Sheet.of(book()).column('A')).map(Stored::value).containsExactly("1");
    assertThat(names(folder)).containsExactly("t.xlsx");
  }
}
