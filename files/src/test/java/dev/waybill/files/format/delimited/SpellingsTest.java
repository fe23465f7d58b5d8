package dev.waybill.files.format.delimited;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.options.Percent;
import dev.waybill.files.format.delimited.TestReading.Table;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values as people and their programs write them. */
class SpellingsTest {
  private static String column(String values) {
    return "v;other\n" + values.replace("~", ";x\n") + ";x\n";
  }

  private static List<String> values(String text) {
    return Arrays.stream(text.split("~", -1))
        .map(value -> value.equals("_") ? null : value)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.5~NA~2.5 | DECIMAL(18,1) | 1.5~_~2.5
          N/A~n/a~NULL~null~#N/A~\\N~ NA ~7 | BIGINT | _~_~_~_~_~_~_~7
          2024-03-05~NULL | DATE | 2024-03-05~_
          NA~true | BOOLEAN | _~true
          NA~DE~null | VARCHAR | NA~DE~null
          NA~NULL | VARCHAR | NA~NULL
          007~NA | VARCHAR | 007~NA
          1~- | VARCHAR | 1~-
          2019.04.19.~2019. 4. 2. | DATE | 2019-04-19~2019-04-02
          19.04.2019.~2. 4. 2019 | DATE | 2019-04-19~2019-04-02
          5. March 2024 | DATE | 2024-03-05
          1. 2. 3. | VARCHAR | 1. 2. 3.
          """)
  void aColumnGetsTheTypeThatAPersonWouldGiveIt(String written, String type, String loaded) {
    Table table = TestReading.read(column(written));
    assertThat(table.types.get(0)).isEqualTo(type);
    assertThat(table.column(0)).isEqualTo(values(loaded));
  }

  @Test
  void aMarkIsReportedWhereverItStandsAndWhateverGaveTheType() {
    String text = column("1~".repeat(3_000) + "NA");
    for (TestReading reading :
        List.of(
            TestReading.of(text),
            TestReading.of(text).into("v", "INTEGER"),
            TestReading.of(text).into("v", "BOOLEAN"))) {
      Table table = reading.limited(1_000, 1_000, 1_000).read();
      assertThat(table.column(0)).hasSize(3_001).containsOnlyOnce((String) null);
      assertThat(table.decisions).contains("column \"v\": marks such as \"NA\" are NULL");
    }
  }

  @Test
  void aTextColumnAndALoadOfTheFirstReleaseKeepTheirMarks() {
    String text = column("1~NA");
    assertThat(TestReading.of(text).into("v", "VARCHAR").read().column(0))
        .containsExactly("1", "NA");
    assertThat(TestReading.of(text).resumingARelease().read().column(0)).containsExactly("1", "NA");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $52.07~-$1~$-2~($1,200.50)~$.50~3~NA | 52.07~-1.00~-2.00~-1200.50~0.50~3.00~_ | $
          1,50 €~−1.234,00€~+2 € | 1.50~-1234.00~2.00 | €
          EUR 12.50~13.50 EUR | 12.50~13.50 | EUR
          Rs.50~Rs. 7 | 50.00~7.00 | Rs.
          R$ 5,25 | 5.25 | R$
          """)
  void aNumberColumnTakesOneCurrency(String written, String loaded, String currency) {
    assertThat(TestReading.read(column(written)).types.get(0)).isEqualTo("VARCHAR");
    Table table = TestReading.of(column(written)).into("v", "DECIMAL(9,2)").read();
    assertThat(table.column(0)).isEqualTo(values(loaded));
    assertThat(table.decisions)
        .anyMatch(decision -> decision.contains("amounts are in \"" + currency + "\""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          $5~€6 | both "$" and "€"
          5 kg | not a number
          $5€ | not a number
          1.5M€ | not a number
          $2K | not a number
          50¢ | not a number
          -$5- | not a number
          1.500 € | two meanings
          37% | --percent
          """)
  void aUnitThatWouldChangeANumberIsRefused(String written, String reason) {
    TestReading reading = TestReading.of("v,other\n" + written.replace("~", ",x\n") + ",x\n");
    assertThatThrownBy(reading.into("v", "DOUBLE")::read).hasMessageContainingAll("line 2", reason);
  }

  @Test
  void noTypeIsOfferedForTwoCurrencies() {
    assertThat(TestReading.read(column("$1~€2")).notices)
        .singleElement()
        .asString()
        .doesNotContain("--type");
  }

  @Test
  void aLateSecondCurrencyIsFound() {
    TestReading reading = TestReading.of(column("$1~".repeat(3_000) + "£1")).into("v", "INTEGER");
    assertThatThrownBy(reading.limited(1_000, 1_000, 1_000)::read).hasMessageContaining("both");
  }

  @Test
  void theUserSaysWhatAPercentageIs() {
    String text = column("37%~-1,5 %~0");
    assertThat(
            TestReading.of(text)
                .with(options -> options.percent(Percent.FRACTION))
                .read()
                .column(0))
        .containsExactly("0.370", "-0.015", "0.000");
    assertThat(
            TestReading.of(text).with(options -> options.percent(Percent.NUMBER)).read().column(0))
        .containsExactly("37.0", "-1.5", "0.0");
  }

  @Test
  void eightDigitsAreDoubtedOnlyUnderTheNameOfADate() {
    Table table = TestReading.read("TradeDate,order_no,date_key\n20240305,20240305,20241305\n");
    assertThat(table.types).containsOnly("BIGINT");
    assertThat(table.notices).singleElement().asString().contains("TradeDate=DATE");
  }
}
