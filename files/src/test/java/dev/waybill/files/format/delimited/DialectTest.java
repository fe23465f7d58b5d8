package dev.waybill.files.format.delimited;

import static dev.waybill.files.format.delimited.TestReading.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.waybill.files.format.delimited.TestReading.Table;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,Ann\n2,Bo\n",
        "id;name\r\n1;Ann\r\n2;Bo",
        "id\tname\r1\tAnn\r2\tBo\r",
        "id|name\r\n1|Ann\n2|Bo\r",
        "\uFEFFid,name\n1,Ann\n2,Bo\n",
        "sep=;\nid;name\n1;Ann\n2;Bo\n",
        "\"id\",\"name\"\n\"1\",\"Ann\"\n\"2\",\"Bo\"\n",
        "id, name\n1, \"Ann\"\n2, Bo\n",
        "id, name\n1,\"Ann\"\n2, Bo\n",
        " id ,name \n 1 ,Ann\n2 ,Bo\n",
        "id,name,\n1,Ann,\n2,Bo,\n",
        "id,name,,\n1,Ann,,\n2,Bo,,\n",
        "id,name\n1,Ann,\n2,Bo,\n",
        "id,name,\n1,Ann\n2,Bo\n",
        "\n\nid,name\n\n1,Ann\n,\n  \n2,Bo\n\n\u001a",
        "Staff\nid,name\n1,Ann\n2,Bo\n",
        "Staff,\n,\nid,name\n1,Ann\n2,Bo\n",
        "Staff, by number\nMarch 3, 2024\n\nid;name\n1;Ann\n2;Bo\n",
        "Staff, by number\n\nid,name\n1,Ann\n2,Bo\n",
        "\"Staff\" list\n# exported\nid,name\n1,Ann\n2,Bo\n"
      })
  void everyWayOfSavingGivesTheSameTable(String text) {
    Table table = read(text);
    assertThat(table.names).containsExactly("id", "name");
    assertThat(table.types).containsExactly("BIGINT", "VARCHAR");
    assertThat(table.rows).containsExactly(List.of("1", "Ann"), List.of("2", "Bo"));
  }

  @Test
  void countsEveryLineThatIsNoRow() {
    Table table = read("Report,,\n\nid,name,city\n1,a,b\n\n,,\n2,c,d\n");
    assertThat(table.skipped)
        .containsOnly(entry("title row", 1L), entry("blank line", 2L), entry("empty row", 1L));
    assertThat(table.lines).containsExactly(4L, 7L);
    assertThat(table.notices).singleElement().asString().contains("line 3", "\"Report\"", "--skip");
  }

  @Test
  void aStrayDelimiterLeavesOneColumn() {
    assertThat(read("note\nfirst\nsecond\nleft;right").column(0))
        .containsExactly("first", "second", "left;right");
    Table doubtful = read("note\nleft;right\nup;down\n");
    assertThat(doubtful.column(0)).containsExactly("left;right", "up;down");
    assertThat(doubtful.notices).singleElement().asString().contains("one column", "--skip");
  }

  @Test
  void blankLinesInOneColumnAreNullsExceptAtTheEnd() {
    Table table = TestReading.of("n\n1\n\n\n2\n\n\n").limited(2, 2, 100).read();
    assertThat(table.column(0)).containsExactly("1", null, null, "2");
    assertThat(table.skipped).containsOnly(entry("blank line", 2L));
  }

  @Test
  void anEmptyFieldIsNullAndEmptyQuotesAreText() {
    assertThat(read("a,b\n,\"\"").rows).containsExactly(asList(null, ""));
    assertThat(read("a,b\nx,\"1\"\ny,\"\"").column(1)).containsExactly("1", null);
  }

  @Test
  void textIsKeptAsWritten() {
    Table table = read("a,b\n#blue, x \n'007',5\" disk\n\"l1\r\nl2\",\"say \"\"hi\"\"\"\n");
    assertThat(table.rows)
        .containsExactly(
            List.of("#blue", " x "),
            List.of("'007'", "5\" disk"),
            List.of("l1\r\nl2", "say \"hi\""));
  }

  @Test
  void thePadStaysUnlessTheWholeFileHasIt() {
    Table table = read("a, b\n" + "x, y\n".repeat(200_000) + "x,z\n");
    assertThat(table.reloaded).isTrue();
    assertThat(table.column(1)).startsWith(" y").endsWith("z");
  }

  @Test
  void aQuotedHeaderIsNoSignOfAPad() {
    assertThat(read("\"a\",\"b\"\nx, y\n").column(1)).containsExactly(" y");
  }

  @Test
  void quotesMayFirstAppearLate() {
    Table table = read("a,b\n" + "x,y\n".repeat(200_000) + "\"p,\nq\",r\ns,t");
    assertThat(table.column(0)).endsWith("p,\nq", "s");
    assertThat(table.lines).endsWith(200_002L, 200_004L);
  }

  @Test
  void aLateValueKeepsTheColumnWithoutAName() {
    Table table = read("a,b,\n" + "x,y,\n".repeat(200_000) + "x,y,z\n");
    assertThat(table.names).containsExactly("a", "b", "column_3");
    assertThat(table.column(2)).endsWith(null, "z");
  }

  @Test
  void aTotalsRowIsDataWithANotice() {
    Table table = read("name,n\nAnn,1\nBo,2\nTotal,3\n\n");
    assertThat(table.column(1)).containsExactly("1", "2", "3");
    assertThat(table.notices).singleElement().asString().contains("line 4", "totals row");
  }

  @Test
  void remarksAboveTwoColumnsOfTextAreTitles() {
    assertThat(read("# exported\ncode,label\nFR,France\n").names).containsExactly("code", "label");
  }

  @Test
  void yearsMayBeNames() {
    Table table = read("region,2023,2024\nnorth,1,2\n");
    assertThat(table.names).containsExactly("region", "2023", "2024");
    assertThat(table.notices).isEmpty();
  }

  @Test
  void aFirstRowThatLooksLikeTheOthersIsNotLost() {
    Table unnamed = read("1,Ann\n2,Bo\n");
    assertThat(unnamed.lines).containsExactly(1L, 2L);
    assertThat(unnamed.notices).singleElement().asString().contains("pass --header");
    Table table = TestReading.of("1,Ann\n2,Bo\n").with(options -> options.header(false)).read();
    assertThat(table.names).containsExactly("column_1", "column_2");
    assertThat(table.lines).containsExactly(1L, 2L);
  }

  @Test
  void bareDelimitersBetweenATitleAndTheHeaderAreABlankLine() {
    Table table = read("Sales,,\n,,\nid,name,total\n1,a,2\n2,b,3\n");

    assertThat(table.names).containsExactly("id", "name", "total");
    assertThat(table.skipped).containsOnly(entry("title row", 1L), entry("blank line", 1L));
  }

  @Test
  void aHeaderWithUnnamedColumnsIsNoTitle() {
    assertThat(read("name,,\nAnn,1,2\nBo,3,4\n").column(0)).containsExactly("Ann", "Bo");
    assertThat(read(",name\nx,Ann\ny,Bo\n").names).containsExactly("column_1", "name");
  }

  @Test
  void repeatedNamesAreRenamedAndReported() {
    Table table = read("tag,tag,tag_1\np,q,r");
    assertThat(table.names).containsExactly("tag", "tag_2", "tag_1");
    assertThat(table.rows).containsExactly(List.of("p", "q", "r"));
    assertThat(table.notices).singleElement().asString().contains("\"tag\"", "\"tag_2\"");
  }

  @Test
  void filesAreMatchedByNameWhateverTheirDialect() {
    Table table = read("id,day\n1,01/02/2024\n", "DAY;note;ID\n25/04/2024;x;2.25\n");
    assertThat(table.names).containsExactly("id", "day", "note");
    assertThat(table.rows)
        .containsExactly(asList("1.00", "2024-02-01", null), asList("2.25", "2024-04-25", "x"));
    assertThat(table.notices).singleElement().asString().contains("\"note\" is missing from a.csv");
  }

  @Test
  void theNameOnlyBreaksTies() {
    byte[] tie = "a,b,c\td\n1,2,3\t4\n".getBytes(UTF_8);
    assertThat(TestReading.of().file("x.TSV", tie).read().names).containsExactly("a,b,c", "d");
    assertThat(TestReading.of().file("x.tsv", "a,b\n1,2\n".getBytes(UTF_8)).read().names)
        .containsExactly("a", "b");
  }

  @Test
  void optionsSettleTheDialect() {
    Table table =
        TestReading.of("one \"\ntwo\na||b||c\n-- it's\n'x\\'||'||-||'-'\nshort\n")
            .with(options -> options.skip(2).delimiter("||").quote("'").escape("\\").comment("--"))
            .with(options -> options.nullTexts(List.of("-")).padShortRows(true))
            .with(options -> options.columnNames(List.of("first")))
            .read();
    assertThat(table.names).containsExactly("first", "b", "c");
    assertThat(table.rows).containsExactly(asList("x'||", null, "-"), asList("short", null, null));
    assertThat(table.skipped).containsOnly(entry("title row", 2L), entry("comment", 1L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String charset) {
    byte[] content = ("\uFEFFa,b\n" + "é,😀\n".repeat(9000)).getBytes(Charset.forName(charset));
    assertThat(TestReading.of().file("x.csv", content).read().rows)
        .hasSize(9000)
        .containsOnly(List.of("é", "😀"));
  }

  @Test
  void theOptionNamesAnyOtherEncoding() {
    Charset windows = Charset.forName("windows-1252");
    TestReading reading = TestReading.of().file("x.csv", "a\n€ “é”\n".getBytes(windows));
    assertThat(reading.with(options -> options.encoding(windows)).read().column(0))
        .containsExactly("€ “é”");
  }

  @Test
  void aHeaderAloneGivesAnEmptyTable() {
    Table table = read("a;b");
    assertThat(table.names).containsExactly("a", "b");
    assertThat(table.rows).isEmpty();
  }

  @Test
  void readsLongValuesAndManyColumns() {
    String value = "long\n".repeat(1 << 20);
    assertThat(read("a,b\n" + ("1,\"" + value + "\"\n2,x\n").repeat(2)).column(1))
        .containsExactly(value, "x", value, "x");
    Table wide = read("c,".repeat(4999) + "c\n" + ("7,".repeat(4999) + "7\n").repeat(3));
    assertThat(wide.types).hasSize(5000).containsOnly("BIGINT");
    assertThat(wide.column(4999)).containsExactly("7", "7", "7");
  }
}
