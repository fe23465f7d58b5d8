package dev.waybill.files.format.delimited;

import static dev.waybill.files.format.delimited.TestReading.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.LoadException;
import dev.waybill.files.format.delimited.TestReading.Table;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a column's values are joined by {@code ~}. */
class TypesTest {
  private static TestReading column(String values) {
    return TestReading.of("v;k\n" + values.replace("~", ";x\n") + ";x\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          0~-12~9223372036854775807~-9223372036854775808 | BIGINT |
          70000000000000000001~70000000000000000002 | DECIMAL(38,0) |
          9223372036854775808 | DECIMAL(38,0) |
          99999999999999999.99~-0.01 | DECIMAL(38,2) |
          -9999999999999999999999999999999999999.9 | DECIMAL(38,1) |
          4~4.75~.5 | DECIMAL(18,2) | 4.00~4.75~0.50
          1.5e3~2E-2~12E3 | DECIMAL(18,2) | 1500.00~0.02~12000.00
          1e300~0.30000000000000004~nan~-inf | DOUBLE | 1.0E300~0.30000000000000004~NaN~-Infinity
          1.234,5~19,99~1.500 | DECIMAL(18,2) | 1234.50~19.99~1500.00
          1,234.5~1,500~12,34,567 | DECIMAL(18,1) | 1234.5~1500.0~1234567.0
          1,234,567~1,500 | BIGINT | 1234567~1500
          1 234,5~1\u00a0000~1\u202f000 | DECIMAL(18,1) | 1234.5~1000.0~1000.0
          1'234.5~(12.5)~3.5-~\u22124~+2 | DECIMAL(18,1) | 1234.5~-12.5~-3.5~-4.0~2.0
          TRUE~false~True | BOOLEAN | true~false~true
          2024-02-29~0001-01-01~9999-12-31 | DATE |
          01/02/2024~25/04/2024 | DATE | 2024-02-01~2024-04-25
          1/2/24~4/25/99 | DATE | 2024-01-02~1999-04-25
          31.01.2024~2024/2/3 | DATE | 2024-01-31~2024-02-03
          05-Mar-24~March 5th, 2024~5 SEPT 2024 | DATE | 2024-03-05~2024-03-05~2024-09-05
          9:05~12:30:15 AM~23:59:59.5 | TIME | 09:05~00:30:15~23:59:59.500
          2024-01-02~2024-01-02T03:04 | TIMESTAMP | 2024-01-02T00:00~2024-01-02T03:04
          1/15/2024 2:02:31 PM | TIMESTAMP | 2024-01-15T14:02:31
          1969-12-31 23:59:59.123456789 | TIMESTAMP(9) | 1969-12-31T23:59:59.123456789
          9999-12-31 00:00:00.0000000 | TIMESTAMP | 9999-12-31T00:00
          2024-01-02 03:04:05+05:45~2024-01-02 03:04:05 | TIMESTAMPTZ | 2024-01-01T21:19:05Z~2024-01-02T03:04:05Z
          1970-01-01 00:00:00.25+01~2024-01-02T23:04:05-03:30 | TIMESTAMPTZ | 1969-12-31T23:00:00.250Z~2024-01-03T02:34:05Z
          Tue, 02 Jan 2024 03:04:05 GMT~2024-01-02T03:04:05.5Z | TIMESTAMPTZ | 2024-01-02T03:04:05Z~2024-01-02T03:04:05.500Z
          00731~48200 | VARCHAR |
          -007~1 | VARCHAR |
          0x1F~1 | VARCHAR |
          12E3~A7 | VARCHAR |
          NA~NO | VARCHAR |
          yes~no | VARCHAR |
          F~T | VARCHAR |
          Nan~Inf | VARCHAR |
          1.2.10~1.2.13 | VARCHAR |
          2023-02-29 | VARCHAR |
          """)
  void infersTheTypeThatHoldsEveryValue(String values, String type, String expected) {
    Table table = column(values).read();
    assertThat(table.types).first().isEqualTo(type);
    assertThat(table.column(0)).containsExactly((expected == null ? values : expected).split("~"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/02/2024~03/04/2024 | line 2 | --date-format
          25/04/2024~26/04/2024~04/25/2024 | line 4 | --date-format
          24-01-15 | line 2 | --date-format
          7~1,500 | line 3 | --decimal-comma
          1.500 | line 2 | --decimal-comma
          1.5~2~none | line 4 | --null "none"
          3 kg~5°~12 %~$5.50 | line 2 | has a unit
          kg~1~2 | line 2 | --type "v=BIGINT"
          2024-01-02~2024-01-03~unknown | line 4 | --type "v=DATE"
          1~2~03 | line 4 | leading zero
          +4930123~+49 301 234 | line 2 | may be a code
          2019~2020- | line 3 | may be a code
          12E3~4500 | line 2 | may be a code
          555 123 456~612 345 678 | line 2 | may be a code
          192.168.100.200 | line 2 | may be a code
          100000000000000000000000000000000000000 | 38 digits | --type "v=DOUBLE"
          1e300~0.12345678901234567891 | 38 digits | --type "v=DOUBLE"
          9999-01-01 00:00:00.000000001 | nanoseconds | --rejects
          """)
  void saysWhyAColumnStaysText(String values, String cause, String remedy) {
    Table table = column(values).read();
    assertThat(table.column(0)).containsExactly(values.split("~"));
    assertThat(table.types).first().isEqualTo("VARCHAR");
    assertThat(table.notices).singleElement().asString().contains("\"v\"", cause, remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TINYINT | 127~-128~1.0 | 127~-128~1
          UBIGINT | 18446744073709551615 |
          DECIMAL(4,1) | 1.50~-999.9 | 1.5~-999.9
          DECIMAL(2,2) | 0.25~0 | 0.25~0.00
          FLOAT | 0.1~16777216 | 0.1~1.6777216E7
          DOUBLE | 0.1~-2.2250738585072014e-308 | 0.1~-2.2250738585072014E-308
          BOOLEAN | t~No~1~FALSE | true~false~true~false
          DATE | 2024-01-02 00:00:00~20240103 | 2024-01-02~2024-01-03
          TIMESTAMP(3) | 2024-01-02 03:04:05.120000 | 2024-01-02T03:04:05.120
          VARCHAR(3) | 1.0~ééé~007 |
          """)
  void readsStraightIntoAnExistingColumn(String type, String values, String expected) {
    Table table = column(values).into("V", type).read();
    assertThat(table.types).first().isEqualTo(type);
    assertThat(table.column(0)).containsExactly((expected == null ? values : expected).split("~"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER | 12~twelve | not a number
          INTEGER | 12~1.5 | rounded
          INTEGER | 12~007 | leading zero
          BIGINT | 12~+4930123 | leading plus
          INTEGER | 12~2147483648 | out of the range
          UTINYINT | 12~-1 | out of the range
          DECIMAL(9,2) | 1.5~1.005 | rounded
          DECIMAL(3,2) | 1~10 | out of the range
          DECIMAL(9,3) | 1~1,500 | --decimal-comma
          DOUBLE | 1~9007199254740993 | rounded
          FLOAT | 1~16777217 | rounded
          BOOLEAN | t~2 | not true or false
          DATE | 2024-01-02~01/02/2024 | --date-format
          DATE | 2024-01-02~2024-01-02 18:20:00 | lose its time
          DATE | 2024-01-02~2024-02-30 | not a valid DATE
          TIMESTAMP | 2024-01-02~2024-01-02 03:04:05+05:00 | lose its offset
          TIMESTAMP | 2024-01-02~2024-01-02 03:04:05.0000001 | rounded
          TIMESTAMP(9) | 2024-01-02~9999-01-02 03:04:05 | out of the range
          VARCHAR(3) | abc~abcd | 4 characters
          """)
  void refusesWhatAnExistingColumnWouldChange(String type, String values, String cause) {
    assertThatThrownBy(column(values).into("v", type)::read)
        .isInstanceOf(LoadException.class)
        .hasMessageContainingAll("a.csv line 3, column \"v\"", values.split("~", 2)[1], cause);
  }

  @Test
  void aDeclaredTypeDropsZerosButRoundsOnlyDoubles() {
    assertThat(column("007~+8").declaring("v", "INTEGER").into("v", "VARCHAR").read().column(0))
        .containsExactly("7", "8");
    assertThat(column("9007199254740993").declaring("v", "DOUBLE").read().column(0))
        .containsExactly("9.007199254740992E15");
    assertThatThrownBy(column("1.25").declaring("v", "DECIMAL(9,1)")::read)
        .hasMessageContaining("rounded");
  }

  @Test
  void amongCommasThePointIsTheDecimalMark() {
    assertThat(read("a,b\n1.500,\"1,500\"\n").rows).containsExactly(List.of("1.500", "1500"));
  }

  @Test
  void optionsSettleWhatAColumnLeavesOpen() {
    assertThat(column("1,500").with(options -> options.decimalComma(true)).read().column(0))
        .containsExactly("1.500");
    assertThat(column("1,500").with(options -> options.decimalComma(false)).read().column(0))
        .containsExactly("1500");
    Table dates =
        TestReading.of("a,b,c\n01/02/2024,01/02/2024 10:00,202402011030\n")
            .with(options -> options.dateFormat("%m/%d/%Y").timestampFormat("%Y%m%d%H%M"))
            .read();
    assertThat(dates.rows)
        .containsExactly(List.of("2024-01-02", "2024-01-02T10:00", "2024-02-01T10:30"));
    assertThat(column("1~\"-99\"").with(it -> it.nullTexts(List.of("-99"))).read().column(0))
        .containsExactly("1", null);
    assertThat(column("1").with(options -> options.allText(true)).read().types)
        .containsOnly("VARCHAR");
  }

  @Test
  void plainTimesAmongOffsetsTakeTheLoadsZone() {
    assertThat(column("2024-01-01T00:00Z~2024-07-01 12:00").in("Europe/Berlin").read().column(0))
        .endsWith("2024-07-01T10:00:00Z");
    assertThatThrownBy(column("2024-01-01T00:00Z~2024-10-27 02:30").in("Europe/Berlin")::read)
        .hasMessageContainingAll("line 3", "occurs twice");
  }

  @Test
  void lateValuesWidenTheirColumns() {
    Table table =
        read(
            "qty,code,day\n" + "4,15,2031-05-06\n".repeat(60_000) + "4.75,015,2031-05-06 18:20:00");
    assertThat(table.reloaded).isTrue();
    assertThat(table.types).containsExactly("DECIMAL(18,2)", "VARCHAR", "TIMESTAMP");
    assertThat(table.rows).endsWith(List.of("4.75", "015", "2031-05-06T18:20"));
  }

  @Test
  void aLateDateSettlesTheOrderWithoutAReload() {
    Table table = read("d\n" + "01/02/2024\n".repeat(60_000) + "25/04/2024");
    assertThat(table.reloaded).isFalse();
    assertThat(table.column(0)).startsWith("2024-02-01");
    assertThat(table.decisions).anyMatch(decision -> decision.contains("day first"));
  }
}
