package dev.waybill.files.format.json;

import static dev.waybill.files.format.Sandbox.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.TableReport;
import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.Sandbox;
import dev.waybill.files.format.json.plan.InferredProfile;
import dev.waybill.files.format.json.plan.RecordSurvey;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTypesTest {
  private Sandbox box;

  @BeforeEach
  void start(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  /** Takes apostrophes for quotes. */
  private Load lines(String... lines) {
    return box.load(box.file("a.jsonl", String.join("\n", lines).replace('\'', '"') + "\n"));
  }

  /** Enough copies of a record, padded, to put what follows beyond any sample. */
  private static String beyondSample(String record) {
    String line = record + " ".repeat(1000);
    return (line + "\n").repeat(3 * RecordSurvey.SAMPLE_BYTES / 1000) + line;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 | 9223372036854775807 | BIGINT | 9223372036854775807
          3 | 3.25 | DECIMAL(18,4) | 3.2500
          1 | 1234567890123456.78 | DECIMAL(38,12) | 1234567890123456.780000000000
          1 | 70000000000000000001 | DECIMAL(38,0) | 70000000000000000001
          1 | 12E3 | DECIMAL(18,0) | 12000
          1 | 1.5e300 | DOUBLE | 1.5e+300
          1.5 | NaN | DOUBLE | nan
          1 | 0.1234567890123456789012345678901234567891 | VARCHAR | 0.1234567890123456789012345678901234567891
          3 | false | JSON | false
          3 | '3' | JSON | "3"
          'a' | 1.10 | JSON | 1.10
          'a' | [ 1.0, NaN, {'é' : null} ] | JSON | [1.0,"NaN",{"é":null}]
          null | true | BOOLEAN | true
          '12' | '13' | VARCHAR | 13
          'true' | 'false' | VARCHAR | false
          '2024-01-31' | '2024-02-01 10:00:00' | TIMESTAMP | 2024-02-01 10:00:00
          '2024-01-31T00:00:00Z' | '2024-02-01T10:00:00+02:00' | TIMESTAMP WITH TIME ZONE | 2024-02-01 08:00:00+00
          '2024-01-31' | '2024-02-30' | VARCHAR | 2024-02-30
          '2024-01-31' | '25/04/2024' | DATE | 2024-04-25
          '2024-01-31' | '01/04/2024' | VARCHAR | 01/04/2024
          '2024-01-31' | '' | VARCHAR | ``
          [] | [1, null] | BIGINT[] | [1, NULL]
          [1] | ['a', 2] | JSON[] | ["a", 2]
          [[1]] | [[], null, [2.5]] | DECIMAL(18,4)[][] | [[], NULL, [2.5000]]
          {} | {} | JSON | {}
          {} | {'a':1} | STRUCT(a BIGINT) | {'a': 1}
          {'a':1} | [1] | JSON | [1]
          [{'a':{'b':1}}] | [{'a':{'c':true}}] | STRUCT(a STRUCT(b BIGINT, c BOOLEAN))[] | [{'a': {'b': NULL, 'c': true}}]
          """)
  void aValueCountsWhereverItStands(String usual, String late, String type, String loaded) {
    run(lines(beyondSample("{'v':" + usual + "}"), "{'v':" + late + "}"));
    assertThat(box.columns()).containsExactly("v " + type);
    assertThat(box.rows()).last().isEqualTo(loaded);

    box.query("DROP TABLE t");
    run(lines("{'v':" + usual + "}", "{'v':" + late + "}"));
    assertThat(box.columns()).containsExactly("v " + type);
    assertThat(box.rows()).last().isEqualTo(loaded);
  }

  @Test
  void onlyTheKeysThatASelectNamesAreTyped() {
    String[] records = {"{'x':1,'Tag':'p','n':1}", "{'x':'mixed','tag':'q','n':2.5,'':7}"};
    TableReport report = run(lines(records).select("tag_2, column_5").where("N > 2"));
    assertThat(box.rows()).containsExactly("q|7");
    assertThat(report.notices()).isNotEmpty().noneMatch(notice -> notice.contains("stays JSON"));
    box.query("DROP TABLE t");
    run(lines(records).select("1 AS one"));
    assertThat(box.rows()).containsExactly("1", "1");
    assertThat(box.refusal(lines(records).select("Tagg"))).contains("\"Tag\"");
  }

  @Test
  void aSkimmedRecordLeavesTheOrderOfColumnsAlone() {
    run(
        lines(
            beyondSample("{'a':0.030000000000000002}"),
            "{'x':1}",
            "{'y':2,'a':0.0012345678901234567}"));
    assertThat(box.columns()).containsExactly("a DECIMAL(38,22)", "x BIGINT", "y BIGINT");
  }

  @Test
  void aRecordIsRejectedForItsFirstBadValueWhateverTheOrderOfColumns() {
    String items = "1,".repeat(1_200);
    run(
        lines(
                "{'a':1,'l':[" + items + "2]}",
                "{'l':[" + items + "'x'],'a':'y'}",
                "{'a':'z','l':['w']}",
                "{'a':4,'l':[null,5]}")
            .type("a", "INTEGER")
            .type("l", "INTEGER[]")
            .rejects(box.rejectsFile()));
    assertThat(box.query("SELECT a, len(l), l[-1] FROM t")).containsExactly("1|1201|2", "4|2|5");
    assertThat(box.rejects("line, \"column\"")).containsExactly("2|l", "3|a");
  }

  @Test
  void lateFractionAndTruthValueAreNeverCoerced() {
    TableReport report = run(lines("{'n':3}\n".repeat(30_000) + "{'n':3.25}", "{'n':false}"));
    assertThat(box.query("SELECT n::VARCHAR, count(*) FROM t GROUP BY 1 ORDER BY 1"))
        .containsExactly("3|30000", "3.25|1", "false|1");
    assertThat(report.notices()).singleElement().asString().contains("stays JSON", "line 30002");
  }

  @Test
  void keysThatDifferInCaseAreColumnsOfTheirOwn() {
    TableReport report =
        run(
            box.load(
                box.file("a.json", "{\"Tag\":\"p\"}"),
                box.file("b.json", "{\"tag\":\"q\",\"Tag_1\":\"r\",\"\":{\"x\":1,\"X\":2}}")));
    assertThat(box.columns())
        .containsExactly(
            "Tag VARCHAR",
            "tag_2 VARCHAR",
            "Tag_1 VARCHAR",
            "column_4 STRUCT(x BIGINT, X_2 BIGINT)");
    assertThat(box.rows()).containsExactly("p|NULL|NULL|NULL", "NULL|q|r|{'x': 1, 'X_2': 2}");
    assertThat(report.notices()).hasSize(3).allMatch(notice -> notice.contains("is renamed"));
  }

  @Test
  void aKeyMayFirstAppearInALaterFile() {
    run(
        box.load(
            box.file("a.jsonl", beyondSample("{\"a\":1}")),
            box.file("b.json", "[{\"b\":null,\"c\":2}]")));
    assertThat(box.columns()).containsExactly("a BIGINT", "b VARCHAR", "c BIGINT");
    assertThat(box.rows()).last().isEqualTo("NULL|NULL|2");
  }

  @Test
  void objectsUsedAsMapsStayJson() {
    TableReport report =
        run(
            lines(
                IntStream.range(0, 60_000)
                    .mapToObj(i -> "{'o':{'id':1,'byUser':{'u" + i + "':{'n':1.0}}}}")
                    .collect(joining("\n"))));
    assertThat(box.columns()).containsExactly("o STRUCT(id BIGINT, byUser JSON)");
    assertThat(box.query("SELECT o.byUser::VARCHAR FROM t OFFSET 59999"))
        .containsExactly("{\"u59999\":{\"n\":1.0}}");
    assertThat(report.notices()).singleElement().asString().contains("o.byUser", "1,000");
  }

  @Test
  void deepValuesStayJsonBelowTheDeepestType() {
    String deep = "[".repeat(200) + "7" + "]".repeat(200);
    run(lines("{'v':" + deep + "}"));
    assertThat(box.columns()).containsExactly("v JSON" + "[]".repeat(InferredProfile.DEEPEST_TYPE));
    assertThat(box.rows()).containsExactly(deep);
  }

  @Test
  void recordsThatAreNotObjectsMakeOneColumn() {
    run(lines("[1,2]", "[3]", "null"));
    assertThat(box.columns()).containsExactly("value BIGINT[]");
    assertThat(box.rows()).containsExactly("[1, 2]", "[3]", "NULL");
  }

  @Test
  void datesThatStayTextGetANotice() {
    TableReport report =
        run(lines("{'a':'01/04/2024','b':'2024-01-31'}", "{'b':'2024-02-01'}", "{'b':'soon'}"));
    assertThat(report.notices())
        .satisfiesExactly(
            notice -> assertThat(notice).contains("\"a\" stays text", "--date-format"),
            notice -> assertThat(notice).contains("\"soon\"", "line 3"));
  }

  @Test
  void anEmptyStringAmongDatesIsNullOnlyIfAsked() {
    run(
        lines("{'a':'2024-01-31'}", "{'a':''}")
            .fileOptions(FileOptions.builder().nullTexts(List.of("")).build()));
    assertThat(box.columns()).containsExactly("a DATE");
    assertThat(box.rows()).containsExactly("2024-01-31", "NULL");
  }

  @Test
  void allTextKeepsEachSpelling() {
    run(
        lines("{'a':1.10,'b':true,'c':{'x': [1e3]},'d':'2024-01-31T00:00:00Z','e':null}")
            .fileOptions(FileOptions.builder().allText(true).build()));
    assertThat(box.columns()).allMatch(column -> column.endsWith(" VARCHAR"));
    assertThat(box.rows()).containsExactly("1.10|true|{\"x\":[1e3]}|2024-01-31T00:00:00Z|NULL");
  }

  @Test
  void optionsAboutValuesLeaveNumbersAlone() {
    FileOptions options =
        FileOptions.builder()
            .dateFormat("%Y%m%d")
            .decimalComma(true)
            .nullTexts(List.of("n/a"))
            .build();
    run(
        lines("{'d':'20240131','id':20240131,'x':1.500,'s':'1,5'}", "{'d':'n/a','x':'n/a'}")
            .fileOptions(options)
            .type("s", "DECIMAL(4,1)"));
    assertThat(box.rows()).containsExactly("2024-01-31|20240131|1.5000|1.5", "NULL|NULL|NULL|NULL");
  }

  @Test
  void valuesTakeTheTypesOfAnExistingTable() {
    box.query(
        "CREATE TABLE t(a VARCHAR, b INTEGER, c JSON, d STRUCT(x DECIMAL(20,2), y DATE[]),"
            + " e MAP(VARCHAR, DOUBLE), f UUID)");
    run(
        lines(
            "{'A':1.10,'b':'12','c':'text','d':{'Y':['2024-01-31'],'x':1234567890123456.78},"
                + "'e':{'k':0.5,'l':null},'f':'123e4567-e89b-12d3-a456-426614174000'}"));
    assertThat(box.rows())
        .containsExactly(
            "1.10|12|\"text\"|{'x': 1234567890123456.78, 'y': [2024-01-31]}|{k=0.5, l=NULL}"
                + "|123e4567-e89b-12d3-a456-426614174000");
  }

  @Test
  void valuesThatAColumnCannotHoldAreRejectedWhole() {
    box.query("CREATE TABLE t(l INTEGER[], s STRUCT(x INTEGER), n INTEGER)");
    run(
        lines(
                "{'l':[1,2,1.5],'n':1}",
                "{'l':[3],'s':{'x':1,'y':2}}",
                "{'l':[4],'s':{'x':1,'X':2}}",
                "{'l':{},'n':1}",
                "{'l':[5],'n':[1]}",
                "{'l':[6],'n':true}",
                "{'l':[7],'n':7}")
            .rejects(box.rejectsFile()));
    assertThat(box.rows()).containsExactly("[7]|NULL|7");
    assertThat(box.rejects("line, \"column\""))
        .containsExactly("1|l", "2|s", "3|s", "4|l", "5|n", "6|n");
  }

  @Test
  void aKeyFindsTheColumnThatItsTwinLeftItEvenWhenItComesAlone() {
    box.query("CREATE TABLE t(Tag INTEGER, tag_2 INTEGER, s STRUCT(id INTEGER, ID_2 INTEGER))");
    run(lines("{'tag':2,'s':{'ID':4}}", "{'Tag':1,'tag':2,'s':{'id':3,'ID':4}}"));
    assertThat(box.rows())
        .containsExactly("NULL|2|{'id': NULL, 'ID_2': 4}", "1|2|{'id': 3, 'ID_2': 4}");
  }

  @Test
  void aLateDateSettlesTheOrderForATypedColumn() {
    run(lines(beyondSample("{'d':'01/02/2024'}"), "{'d':'25/04/2024'}").type("d", "DATE"));
    assertThat(box.rows()).startsWith("2024-02-01").endsWith("2024-04-25");
  }
}
