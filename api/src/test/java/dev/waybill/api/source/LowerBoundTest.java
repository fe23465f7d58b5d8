package dev.waybill.api.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.type.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LowerBoundTest {
  @ParameterizedTest
  @CsvSource({
    "2031-02-03 04:05:06.0000009, 6, 2031-02-03 04:05:06.000000",
    "2031-12-31 23:59:59.999+00, 0, 2031-12-31 23:59:59",
    "2031-02-03 04:05:06.5, 6, 2031-02-03 04:05:06.5",
    "2031-02-03, 6, 2031-02-03",
    "0044-03-15 (BC), 6,",
    "-infinity, 6,"
  })
  void aTimeIsCutAndNeverRoundedUp(String value, int digits, String expected) {
    assertThat(new LowerBound("seen", DataType.TIMESTAMP, value).time(digits)).isEqualTo(expected);
  }
}
