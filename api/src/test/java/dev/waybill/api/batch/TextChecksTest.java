package dev.waybill.api.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextChecksTest {
  @ParameterizedTest
  @CsvSource({
    "636166C3A9, true, café",
    "636166E9, false, caf\\xE9",
    "EDA0BD21, false, \\xED\\xA0\\xBD!",
    "C080F09F9880, false, \\xC0\\x80😀"
  })
  void bytesThatAreNotUtf8AreFoundAndShown(String hex, boolean valid, String shown) {
    byte[] bytes = HexFormat.of().parseHex("FF" + hex + "FF");
    assertThat(Utf8.isValid(bytes, 1, bytes.length - 1)).isEqualTo(valid);
    assertThat(Utf8.escape(bytes, 1, bytes.length - 1)).isEqualTo(shown);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":1,\"a\":[2e999]}", " null ", "\"é\\n\"", "-0"})
  void jsonIsValid(String text) {
    assertThat(isJson(text)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"a\":1.}",
        "[1",
        "1 2",
        "01",
        "NaN",
        "\"\\q\"",
        "\"a",
        "[\"\t\"]",
        "\uFEFF1"
      })
  void nearJsonIsNot(String text) {
    assertThat(isJson(text)).isFalse();
  }

  private static boolean isJson(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return JsonSyntax.isValid(bytes, 0, bytes.length);
  }
}
