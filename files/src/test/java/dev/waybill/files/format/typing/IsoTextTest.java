package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsoTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"Z", "+00", "-00", "+01", "-11", "+05:45", "-03:30", "+14:00"})
  void offsetsAreReadAsZoneOffsetDoes(String offset) {
    assertThat(offsetOf("18:20:00" + offset)).isEqualTo(ZoneOffset.of(offset).getTotalSeconds());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", ".12", ".12345", "+0530", "+05:60", "+15", "+5", " 01", "+05:45:10", "+0a"})
  void otherEndingsAreLeftToTheLongWay(String ending) {
    assertThat(offsetOf("18:20:00" + ending)).isEqualTo(IsoText.NO_OFFSET);
  }

  private static int offsetOf(String time) {
    byte[] bytes = time.getBytes(UTF_8);
    return IsoText.offset(bytes, IsoText.offsetStart(bytes, bytes.length), bytes.length);
  }
}
