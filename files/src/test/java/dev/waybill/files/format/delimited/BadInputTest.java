package dev.waybill.files.format.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.files.format.delimited.TestReading.Table;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;

class BadInputTest {
  private static void assertRefused(TestReading reading, ErrorCode code, String... parts) {
    assertThatThrownBy(reading::read)
        .isInstanceOfSatisfying(LoadException.class, e -> assertThat(e.code()).isEqualTo(code))
        .hasMessageContainingAll(parts);
  }

  private static void assertMalformed(TestReading reading, String... parts) {
    assertRefused(reading, ErrorCode.MALFORMED_INPUT, parts);
  }

  @Test
  void aRaggedRowIsRefusedOrSetAside() {
    String text = "a,b,c\n" + "1,2,3\n".repeat(999) + "x,2,3,4\n";
    assertMalformed(TestReading.of(text), "a.csv line 1001", "4 fields instead of 3");
    Table table = TestReading.of(text).withRejects().read();
    assertThat(table.rows).hasSize(999);
    assertThat(table.types).containsOnly("BIGINT");
    assertThat(table.rejections).extracting(Rejection::rawText).containsExactly("x,2,3,4");
  }

  @Test
  void raggedRowsAreNotExplainedAway() {
    assertMalformed(TestReading.of("a,b,c\n1,2,3\n4,5,6,\n"), "line 3");
    assertMalformed(TestReading.of("a,b,c\n1,2\n4,5,6\n"), "line 2", "--pad-short-rows");
    assertMalformed(TestReading.of("a,b\n1,2,3\n4,5,6\n7,8,9\n"), "line 2");
    assertMalformed(TestReading.of("a,b\nx,y,z\np,q,r\ns,t,u\n"), "line 2");
    assertMalformed(TestReading.of("a,b\n1,2\n3,4\nx,y,z\n5,6,7\n"), "line 4");
    assertMalformed(TestReading.of("name\nSmith, Jo\nLee, Al\nFox, Di\n"), "line 2", "--delimiter");
    assertMalformed(TestReading.of("a,b,c;d\n1,2,3;4\n1,2,3;4\n1,2;4\n"), "line 4");
    assertMalformed(TestReading.of("a,b\n" + "1,2,\n".repeat(9) + "1,2,3\n"), "line 11");
  }

  @Test
  void linesAreCountedThroughQuotedLineBreaks() {
    assertMalformed(TestReading.of("a,b\n\"x\r\ny\rz\",1\n2\n"), "line 5");
  }

  @Test
  void aQuoteNeverSwallowsRowsUnnoticed() {
    assertMalformed(
        TestReading.of("a,b\n1,\"x\n2,y\n3,z\n").withRejects(), "line 2", "never closed");
    assertMalformed(TestReading.of("a,b\n1,\"x\ny\n3,\"z\"\n").withRejects(), "line 2", "line 4");
    assertMalformed(
        TestReading.of("a,b\n1,\"x\nsay \"hi\", y\"\n").withRejects(), "line 2", "line 3");
    assertMalformed(
        TestReading.of("a,b\n1,\"x\n2,y\n3\",z\n").withRejects(), "line 2", "like rows");
    assertThat(TestReading.read("a,b\n1,\"x\n2,y\n3,5\"\n").notices)
        .singleElement()
        .asString()
        .contains("line 2", "--quote");
  }

  @Test
  void aStrayQuoteWithinOneLineIsSetAside() {
    Table table = TestReading.of("a,b\n1,\"Weird\" Al\n2,y\n").withRejects().read();
    assertThat(table.column(0)).containsExactly("2");
    assertThat(table.rejections).extracting(Rejection::rawText).containsExactly("1,\"Weird\" Al");
  }

  @Test
  void aQuoteThatRunsOnIntoSoundRowsSetsOnlyItsOwnLineAside() {
    String text = "a,b\n1,\"x\n" + "2,y\n".repeat(300) + "3,\"z, too\"\n4,w\n";
    assertMalformed(TestReading.of(text), "line 2", "not closed on its line");
    Table table = TestReading.of(text).withRejects().read();
    assertThat(table.rejections).extracting(Rejection::rawText).containsExactly("1,\"x");
    assertThat(table.column(1)).hasSize(302).startsWith("y").endsWith("y", "z, too", "w");
    assertThat(table.lines).startsWith(3L).endsWith(303L, 304L);
  }

  @Test
  void aQuoteThatLacksItsDelimiterIsMalformedWhereValuesAreQuoted() {
    String quoting = "id,kind,name,note\n1,desk,\"Desk, oak\",x\n";
    for (String row :
        List.of("2,table\"Table, round\",y", "2,15\"Table, round\",y", "2, \"a, b\",y")) {
      assertMalformed(TestReading.of(quoting + row), "line 3", "middle of a value");
    }
    assertThat(TestReading.read(quoting + "2,24\" screen,size 24\",say \"hi\"").rows.get(1))
        .containsExactly("2", "24\" screen", "size 24\"", "say \"hi\"");
    assertThat(TestReading.read("a,b\nx\"y,z\"\n").rows).containsExactly(List.of("x\"y", "z\""));
  }

  @Test
  void aHeaderThatMayHaveLostADelimiterIsRefusedOrNoted() {
    assertMalformed(
        TestReading.of("idname,qty,note\n1,Ann,5,\n2,Bob,7,\n"), "line 1", "\"qty\"", "\"Ann\"");
    assertMalformed(TestReading.of("ab,UnitPrice,c\n1,x,$5,\n"), "line 1", "\"UnitPrice\"");
    Table table = TestReading.read("id,name,qty\n1,Ann,5,\n2,Bob,7,\n");
    assertThat(table.column(2)).containsExactly("5", "7");
    assertThat(table.notices).singleElement().asString().contains("one name fewer");
  }

  @Test
  void textThatIsNotUtf8IsShownAsLikelyEncodingsReadIt() {
    byte[] czech = "částka;účet\n1;Příjem\n".getBytes(Charset.forName("windows-1250"));
    assertMalformed(
        TestReading.of().file("a.csv", czech),
        "line 1",
        "\"částka;účet\" in windows-1250",
        "\"èástka;úèet\" in windows-1252");
    byte[] japanese = "id,name\n1,日本語の長い名前がここに入ります\n".getBytes(Charset.forName("windows-31j"));
    assertMalformed(
        TestReading.of().file("a.csv", japanese), "line 2", "\"日本語の長い名前がここに\" in windows-31j");
  }

  @Test
  void backslashesBeforeQuotesNameTheOption() {
    assertMalformed(TestReading.of("a,b\n1,\"say \\\"hi\\\"\"\n"), "line 2", "--escape");
    assertMalformed(TestReading.of("a,b\n1,\"5\\\"\"\n2,x\n"), "line 2", "--escape");
  }

  @Test
  void undecodableBytesNameTheLineAndTheOption() {
    byte[] latin = ("a,b\n" + "1,x\n".repeat(200_000) + "2,é\n").getBytes(ISO_8859_1);
    assertMalformed(
        TestReading.of().file("x.csv", latin).withRejects(), "line 200002", "--encoding");
    assertMalformed(
        TestReading.of()
            .file("x.csv", "a\nx\n\u0081\ny\n".getBytes(ISO_8859_1))
            .with(options -> options.encoding(Charset.forName("windows-1252"))),
        "line 3",
        "windows-1252");
    assertMalformed(TestReading.of().file("x.csv", "é\nx\n".getBytes(ISO_8859_1)), "line 1");
    assertMalformed(TestReading.of().file("x.csv", "a,b\n1,2\n".getBytes(UTF_16LE)), "--encoding");
  }

  @Test
  void emptyAndBinaryFilesAreRefused() {
    assertMalformed(TestReading.of(""), "a.csv is empty");
    assertMalformed(TestReading.of("\uFEFF\r\n"), "a.csv is empty");
    assertMalformed(TestReading.of().file("x.csv", "\177ELF\2\1\1\0".getBytes(UTF_8)), "binary");
  }

  @Test
  void inputBeyondALimitIsRefused() {
    TestReading open = TestReading.of("a,b\n1,2\n3,\"" + "x\n".repeat(1 << 21));
    assertRefused(open.limited(1024, 1024, 1 << 20), ErrorCode.LIMIT_EXCEEDED, "line 3", "1 MB");
    assertRefused(TestReading.of("a,".repeat(20_000)), ErrorCode.LIMIT_EXCEEDED, "16,384 columns");
  }

  @Test
  void refusedValuesAreSetAsideInOrderWithTheirText() {
    Table table =
        TestReading.of("s,n\nlong text,x\n,1\nragged\nb,1.5\n\"c\",2\n")
            .into("n", "INTEGER")
            .withRejects()
            .read();
    assertThat(table.column(0)).containsExactly(null, "c");
    assertThat(table.rawTexts).containsExactly(",1", "\"c\",2");
    assertThat(table.rejections)
        .extracting(row -> row.place().number())
        .containsExactly(2L, 4L, 5L);
    assertThat(table.rejections).extracting(Rejection::column).containsExactly("n", null, "n");
  }

  @Test
  void wrongOptionsAreUsageErrors() {
    ErrorCode usage = ErrorCode.INVALID_OPTION;
    assertRefused(
        TestReading.of("a\n1").with(options -> options.delimiter("")), usage, "--delimiter");
    assertRefused(TestReading.of("a\n1").with(options -> options.quote("<<")), usage, "--quote");
    assertRefused(
        TestReading.of("a\n1").with(options -> options.dateFormat("dd/MM")), usage, "%d/%m");
  }
}
