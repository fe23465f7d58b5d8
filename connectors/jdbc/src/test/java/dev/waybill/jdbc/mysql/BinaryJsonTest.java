package dev.waybill.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryJsonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[18446744073709551615, -9223372036854775808, 0.0, 1.50, 1e30] | true",
        "{\"a\": \"0.12345678901234567890\", \"b\": {\"a\": 1}} | true",
        "[18446744073709551616] | false",
        "-9223372036854775809 | false",
        "{\"a\": [0.12345678901234567890]} | false",
        "1e-400 | false",
        "{\"a\": 1, \"a\": 2} | false"
      })
  void anExistingJsonColumnTakesOnlyWhatMySqlKeeps(String json, boolean kept) {
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector vector = new VarCharVector("j", allocator)) {
      vector.setSafe(0, json.getBytes(UTF_8));

      assertThat(MySqlTypes.of("json").rule().refusal(vector, 0) == null).isEqualTo(kept);
    }
  }
}
