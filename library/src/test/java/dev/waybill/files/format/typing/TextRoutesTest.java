package dev.waybill.files.format.typing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Sandbox;
import dev.waybill.files.format.excel.TestWorkbook;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same text goes into a typed column alike, whatever it comes from. */
class TextRoutesTest {
  private static final String BERLIN = "Europe/Berlin";

  @TempDir Path folder;

  private Sandbox box() {
    return new Sandbox(folder);
  }

  private String parquet(String query) {
    String file = folder.resolve("v.parquet").toString();
    box().query("COPY (%s) TO '%s'".formatted(query, file));
    return file;
  }

  private Map<String, Load> routes(List<String> texts) {
    TestWorkbook workbook = TestWorkbook.sheet().row("v");
    texts.forEach(workbook::row);
    String query = texts.stream().collect(joining("'), ('", "FROM (VALUES ('", "')) AS given(v)"));
    Map<String, Load> routes = new LinkedHashMap<>();
    routes.put(
        "CSV",
        box()
            .load(
                box()
                    .file(
                        "v.csv", texts.stream().collect(joining("\"\n0,\"", "n,v\n0,\"", "\"\n"))))
            .select("v"));
    routes.put(
        "JSON",
        box()
            .load(
                box()
                    .file(
                        "v.jsonl",
                        texts.stream().collect(joining("\"}\n{\"v\":\"", "{\"v\":\"", "\"}\n")))));
    routes.put("Excel", box().load(box().file("v.xlsx", workbook.bytes())));
    routes.put("Parquet", box().load(parquet(query)));
    routes.put("--select", box().load(parquet(query)).select("v || '' AS v"));
    return routes;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATE         | 20240305;2024-03-06;5 March 2024 |          | 2024-03-05;2024-03-06;2024-03-05
          DATE         | 01/02/2024;25/03/2024            |          | 2024-02-01;2024-03-25
          DATE         | 01/02/2024;03/25/2024            |          | 2024-01-02;2024-03-25
          DATE         | 01/02/2024                       |          | has two meanings; name the order
          DATE         | 01/02/2024;2024-03-06            | %m/%d/%Y | 2024-01-02;2024-03-06
          DATE         | 25/03/2024;03/25/2024            |          | has day and month in another order
          BIGINT       | 1,234,567;7; 8 ;NA               | NA       | 1234567;7;8;NULL
          BIGINT       | 007                              |          | would lose its leading zero
          DECIMAL(9,3) | 1.500;2,25                       |          | 1500.000;2.250
          DECIMAL(9,3) | 1.500                            | comma    | 1500.000
          BOOLEAN      | yes;F;maybe                      |          | is not true or false
          TIMESTAMPTZ  | 2024-10-27 02:30:00+01;27.10.2024 03:00;2024-10-27 01:59:59 | | 2024-10-27 01:30:00+00;2024-10-27 02:00:00+00;2024-10-26 23:59:59+00
          TIMESTAMPTZ  | 2024-03-31 02:30:00              |          | does not occur in Europe/Berlin
          TIMESTAMPTZ  | 2024-10-27 02:30:00              |          | occurs twice in Europe/Berlin
          """)
  void everyRouteReadsTextAlike(String type, String texts, String option, String expected) {
    FileOptions.Builder options = FileOptions.DEFAULT.toBuilder().header(true);
    if ("comma".equals(option)) {
      options.decimalComma(true);
    } else if ("NA".equals(option)) {
      options.nullTexts(List.of(option));
    } else {
      options.dateFormat(option);
    }
    routes(List.of(texts.split(";")))
        .forEach(
            (route, load) -> {
              box().query("CREATE OR REPLACE TABLE t (v %s)".formatted(type));
              load.fileOptions(options.build()).timeZone(ZoneId.of(BERLIN));
              if (Character.isDigit(expected.charAt(0))) {
                load.run();
                assertThat(box().rows()).as(route).containsExactly(expected.split(";"));
              } else {
                assertThat(box().refusal(load)).as(route).contains("v.", "column \"v\"", expected);
              }
            });
  }

  @Test
  void theLastRowSetsTheOrderForTheFirst() {
    String file =
        parquet("SELECT if(range = 9999, '03/25/2024', '01/02/2024') AS v FROM range(10000)");
    TableReport report = Sandbox.run(box().load(file).type("v", "DATE"));

    assertThat(box().query("SELECT v, count(*) FROM t GROUP BY v ORDER BY v"))
        .containsExactly("2024-01-02|9999", "2024-03-25|1");
    assertThat(report.decisions()).contains("column \"v\": dates are month first");
  }

  @Test
  void aCommaThatIsTakenToSeparateThousandsIsReported() {
    String file = parquet("SELECT unnest(['7', '1,500']) AS v");
    TableReport report = Sandbox.run(box().load(file).type("v", "DECIMAL(9,3)"));

    assertThat(box().rows()).containsExactly("7.000", "1500.000");
    assertThat(report.decisions()).contains("column \"v\": thousands separators");
  }

  @Test
  void aDatabasesTextIsReadAlike() {
    Path source = folder.resolve("source.duckdb");
    box()
        .query(
            "ATTACH '%s' AS s; CREATE TABLE s.given AS SELECT unnest(['01/02/2024', '03/25/2024']) AS v"
                .formatted(source));
    box().query("CREATE TABLE t (v DATE)");
    Load.from(source.toString())
        .to(folder.resolve("test.duckdb"))
        .table("t")
        .mode(Mode.APPEND)
        .run();

    assertThat(box().rows()).containsExactly("2024-01-02", "2024-03-25");
  }

  @Test
  void rowsThatComeOnlyOnceNeedTheirFormatNamed() {
    box().query("CREATE TABLE t (v DATE)");
    assertThat(box().refusal(once("03/25/2024"))).contains("row 1", "--date-format");

    once("03/25/2024").fileOptions(FileOptions.builder().dateFormat("%m/%d/%Y").build()).run();
    assertThat(box().rows()).containsExactly("2024-03-25");
  }

  record Given(String v) {}

  private Load once(String text) {
    Iterator<Given> rows = List.of(new Given(text)).iterator();
    return Load.from(() -> rows, Given.class)
        .to(folder.resolve("test.duckdb"))
        .table("t")
        .mode(Mode.APPEND);
  }

  @Test
  void refusedTextIsSetAside() {
    String file = parquet("SELECT unnest(['03/25/2024', 'soon', '01/02/2024', NULL]) AS v");
    box().load(file).type("v", "DATE").rejects(box().rejectsFile()).run();

    assertThat(box().rows()).containsExactly("2024-03-25", "2024-01-02", "NULL");
    assertThat(box().rejects("reason"))
        .singleElement()
        .asString()
        .startsWith("\"soon\" is not a valid DATE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          TIMESTAMP '2024-03-31 02:30:00'              | TIMESTAMPTZ    | Europe/Berlin       | does not occur in Europe/Berlin
          TIMESTAMP '2024-10-27 02:00:00'              | TIMESTAMPTZ    | Europe/Berlin       | occurs twice in Europe/Berlin
          TIMESTAMP_NS '2024-10-27 02:59:59.999999999' | TIMESTAMPTZ_NS | Europe/Berlin       | occurs twice in Europe/Berlin
          TIMESTAMP '2024-04-07 01:45:00'              | TIMESTAMPTZ    | Australia/Lord_Howe | occurs twice
          DATE '2018-11-04'                            | TIMESTAMPTZ    | America/Sao_Paulo   | does not occur
          [TIMESTAMP '2024-10-27 02:30:00']            | TIMESTAMPTZ[]  | Europe/Berlin       | fixed --time-zone
          """)
  void aTimestampAtAChangeOfClocksNeedsAFixedZone(
      String value, String type, String zone, String refusal) {
    Load load = box().load(parquet("SELECT %s AS v".formatted(value)));
    box().query("CREATE TABLE t (v %s)".formatted(type));

    assertThat(box().refusal(load.timeZone(ZoneId.of(zone)))).contains("v.parquet row 1", refusal);
    assertThat(Sandbox.run(load.timeZone(ZoneId.of("+01:00"))).rowsLoaded()).isOne();
  }

  @Test
  void timestampsBesideAChangeOfClocksLoad() {
    String file =
        parquet(
            "SELECT unnest(['2024-10-27 01:59:59.5', '2024-10-27 03:00', '2024-03-31 03:00', 'infinity', NULL]::TIMESTAMP[]) AS v");
    box().load(file).type("v", "TIMESTAMPTZ").timeZone(ZoneId.of(BERLIN)).run();

    assertThat(box().rows())
        .containsExactly(
            "2024-10-26 23:59:59.5+00",
            "2024-10-27 02:00:00+00",
            "2024-03-31 01:00:00+00",
            "infinity",
            "NULL");
  }

  @Test
  void jsonStringsAreDatesAsInCsvButNeverNumbers() {
    box()
        .load(
            box()
                .file(
                    "a.jsonl",
                    """
        {"at": "2001/01/31 00:47", "day": "01/02/2024", "n": "12", "flag": "true"}
        {"at": "2001/02/01 09:00", "day": "03/25/2024", "n": "13", "flag": "false"}
        """))
        .run();

    assertThat(box().columns())
        .containsExactly("at TIMESTAMP", "day DATE", "n VARCHAR", "flag VARCHAR");
    assertThat(box().rows()).startsWith("2001-01-31 00:47:00|2024-01-02|12|true");
  }

  @Test
  void jsonStringsThatMayAllBeCodesStayText() {
    Load load =
        box()
            .load(
                box()
                    .file(
                        "a.jsonl",
                        """
        {"lap": "3:16", "version": "2023.10.1", "part": "1234-5-6", "opens": "9:00", "day": "2024/1/5"}
        {"lap": "12:30", "version": "2023.10.12", "part": "1234-5-7", "opens": "5:30 PM", "day": "2024/12/25"}
        """));
    TableReport report = Sandbox.run(load);

    assertThat(box().rows()).startsWith("3:16|2023.10.1|1234-5-6|09:00:00|2024-01-05");
    assertThat(report.notices()).anyMatch(notice -> notice.endsWith("pass --type \"lap=TIME\""));

    load.type("lap", "TIME").mode(Mode.REPLACE).table("u").run();
    assertThat(box().query("SELECT lap::VARCHAR FROM u")).containsExactly("03:16:00", "12:30:00");
  }

  @Test
  void aJsonNumberKeepsItsPointBesideStringsWithCommas() {
    box()
        .load(box().file("a.jsonl", "{\"v\": 1.500}\n{\"v\": \"2,25\"}\n"))
        .type("v", "DECIMAL(9,3)")
        .run();

    assertThat(box().rows()).containsExactly("1.500", "2.250");
  }
}
