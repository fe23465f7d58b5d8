package dev.waybill.api.type;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommonTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER           | BIGINT                    | true  | BIGINT                    | BIGINT
          UINTEGER          | INTEGER                   | false | BIGINT                    | BIGINT
          BIGINT            | DECIMAL(9,2)              | false | DECIMAL(21,2)             | DECIMAL(38,2)
          DATE              | TIMESTAMP                 | false | TIMESTAMP                 | TIMESTAMP
          FLOAT             | DECIMAL(9,2)              | false |                           | DOUBLE
          INTEGER[]         | BIGINT[]                  | true  | BIGINT[]                  | BIGINT[]
          INTEGER[2]        | INTEGER[3]                | false | INTEGER[]                 |
          STRUCT(a INTEGER) | STRUCT(A BIGINT, b DATE)  | true  | STRUCT(a BIGINT, b DATE)  | STRUCT(a BIGINT, b DATE)
          STRUCT(a INTEGER) | STRUCT(b DATE)            | false | STRUCT(a INTEGER, b DATE) | STRUCT(a INTEGER, b DATE)
          BIGINT            | VARCHAR                   | true  |                           |
          """)
  void twoTypesMeet(String first, String second, boolean held, String common, String widened) {
    DataType a = DataType.parse(first);
    DataType b = DataType.parse(second);

    assertThat(b.holds(a)).isEqualTo(held);
    assertThat(a.holds(b)).isFalse();
    assertThat(CommonType.of(a, b)).isEqualTo(common == null ? null : DataType.parse(common));
    assertThat(CommonType.widened(a, b, false))
        .isEqualTo(widened == null ? null : DataType.parse(widened));
  }
}
