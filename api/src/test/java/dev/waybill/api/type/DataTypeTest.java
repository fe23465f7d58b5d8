package dev.waybill.api.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      int | INTEGER
      numeric( 12 , 2 ) | DECIMAL(12,2)
      double precision | DOUBLE
      timestamp(3) with time zone[] | TIMESTAMPTZ(3)[]
      TIMESTAMP_NS | TIMESTAMP(9)
      ENUM('a,b', 'it''s') | ENUM('a,b', 'it''s')
      STRUCT("a ""b"" c" MAP(TEXT, INT[3]), d UNION(e DATE)) | STRUCT("a ""b"" c" MAP(VARCHAR, INTEGER[3]), d UNION(e DATE))
      """)
  void aTypeIsReadInAnySpellingAndWrittenInOne(String text, String spelling) {
    assertThat(DataType.parse(text)).hasToString(spelling).isEqualTo(DataType.parse(spelling));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "integr",
        "DECIMAL(39,0)",
        "INT; DROP TABLE t",
        "LIST",
        "STRUCT(a",
        "TIME(10)"
      })
  void whatIsNoTypeIsRefused(String text) {
    assertThatThrownBy(() -> DataType.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
