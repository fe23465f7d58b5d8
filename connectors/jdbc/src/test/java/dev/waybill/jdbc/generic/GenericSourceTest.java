package dev.waybill.jdbc.generic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.testkit.SqlSourceTestBase;
import dev.waybill.testkit.SqlTestSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenericSourceTest extends SqlSourceTestBase {
  private final H2Database database = new H2Database();

  @Override
  protected SqlTestSource source() {
    return database;
  }

  @Test
  void anUnsupportedTypeNamesTableAndColumn() {
    execute("CREATE TABLE t (id INTEGER, tags INTEGER ARRAY)");
    LoadException refusal = refusal(load());
    assertThat(refusal.code()).isEqualTo(ErrorCode.UNSUPPORTED_TYPE);
    assertThat(refusal).hasMessageContainingAll("table public.t", "\"tags\"", "--select");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "DECFLOAT | 12 | 13 | BIGINT",
        "DECFLOAT | 12 | 0.00042 | DECIMAL(38,6)",
        "DECFLOAT | 0.5 | 100000000000000000000000000000000000000001 | VARCHAR",
        "TIMESTAMP(7) | '0001-01-01 00:00:00' | 2024-09-29 03:00:00.000001 | TIMESTAMP",
        "TIMESTAMP(7) | '2001-01-01 00:00:00' | 2024-09-29 03:00:00.0000001 | TIMESTAMP_NS",
        "TIMESTAMP(7) | '2001-01-01 00:00:00' | 9999-12-31 23:59:59.9999999 | VARCHAR"
      })
  void valuesDecideWhereTheDeclarationLeavesItOpen(
      String type, String first, String last, String expected) {
    execute("CREATE TABLE t (id INTEGER PRIMARY KEY, v %s)".formatted(type));
    insert("t", 1500, id -> id + ", " + (id < 1500 ? first : "'" + last + "'"));
    load().run();
    assertThat(copy().query("SELECT typeof(v) FROM t WHERE id = 1500 AND v = '" + last + "'"))
        .containsExactly(expected);
  }
}
