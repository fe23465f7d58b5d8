package dev.waybill.sql.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Cancellation;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case is a value, a type, and the value's text in that type; none if it must be refused. */
class ConversionsTest {
  private static LoadScope session;

  @BeforeAll
  static void start() {
    session = new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
  }

  @AfterAll
  static void stop() {
    session.close();
  }

  private static String convert(String value, String type, Conversions.Purpose purpose) {
    DuckDb duckDb = DuckDb.of(session.context());
    String row = "SELECT " + value + " AS v";
    Conversion conversion =
        new Conversions(purpose).of("v", duckDb.describe(row).get(0).type(), DataType.parse(type));
    String accepts = Objects.requireNonNullElse(conversion.accepts("v"), "true");
    assertThat(
            duckDb.query(
                "SELECT %s AND (%s) IS NULL FROM (SELECT CASE WHEN random() > 2 THEN v END AS v FROM (%s))"
                    .formatted(accepts, conversion.value(), row),
                result -> result.getBoolean(1)))
        .as("NULL stays NULL")
        .containsExactly(true);
    return duckDb
        .query(
            "SELECT %s, coalesce(CAST(%s AS VARCHAR), 'NULL') FROM (%s)"
                .formatted(accepts, conversion.value(), row),
            result -> result.getBoolean(1) ? result.getString(2) : null)
        .get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      2.00 | INTEGER | 2
      1.5 | INTEGER |
      128 | TINYINT |
      -1 | UBIGINT |
      1.005 | DECIMAL(9,2) |
      1000 | DECIMAL(4,2) |
      0.1 | DOUBLE | 0.1
      99999999999999999.99 | DOUBLE |
      9007199254740993 | DOUBLE |
      9007199254740992 | DOUBLE | 9007199254740992.0
      16777217 | FLOAT |
      0.1::DOUBLE | FLOAT | 0.1
      0.123456789::DOUBLE | FLOAT |
      1e300 | FLOAT |
      'nan'::DOUBLE | FLOAT | nan
      'nan'::DOUBLE | DECIMAL(9,2) |
      0.1::DOUBLE | DECIMAL(38,20) | 0.10000000000000000000
      1e-7 | DECIMAL(9,6) |
      2.5::DOUBLE | BIGINT |
      '123'::BIGNUM | INTEGER | 123
      1.5 | BIGNUM |
      2 | BOOLEAN |
      1 | BOOLEAN | true
      '12' | INTEGER | 12
      '007' | INTEGER |
      '1.5' | INTEGER |
      '0x1F' | INTEGER |
      '' | INTEGER |
      '1.50' | DECIMAL(9,1) | 1.5
      '0.95' | DECIMAL(9,1) |
      '0.1234567890123456789' | DOUBLE |
      '1e-999' | DOUBLE |
      '2031-05-06' | DATE | 2031-05-06
      '2031-05-06 18:20:00' | DATE |
      '01/02/2024' | DATE |
      '2031-05-06 18:20:00+05:00' | TIMESTAMP |
      '2031-05-06T18:20:00+05:00' | TIMESTAMPTZ | 2031-05-06 13:20:00+00
      '2031-05-06 18:20:00.1234567' | TIMESTAMP |
      '18:20:00.1230' | TIME(3) | 18:20:00.123
      '1.0000001 seconds' | INTERVAL |
      'maybe' | BOOLEAN |
      'b' | ENUM('a') |
      '{a' | JSON |
      '{"a": 1.000000000000000000001}' | JSON | {"a": 1.000000000000000000001}
      '\\xaabb' | BLOB | \\xAA\\xBB
      '[1, 2]' | INTEGER[] | [1, 2]
      '[1.5]' | INTEGER[] |
      'no list' | INTEGER[] |
      '["a\\u00e9", 1.000000000000000000001]' | VARCHAR[] | [aé, 1.000000000000000000001]
      '[a\\nb]' | VARCHAR[] |
      '{"a":"\\u00e9","lost":1}' | STRUCT(a VARCHAR) |
      'abc ' | VARCHAR(3) |
      '日本語' | VARCHAR(3) | 日本語
      0.5::DECIMAL(2,2) | VARCHAR | 0.50
      '\\xFF'::BLOB | VARCHAR |
      'caf\\xC3\\xA9'::BLOB | VARCHAR | café
      TIMESTAMP '2031-05-06 00:00:00' | DATE | 2031-05-06
      TIMESTAMP '2031-05-06 00:00:00.000001' | DATE |
      TIMESTAMP '2031-05-06 18:20:00' | TIME |
      TIMESTAMP '2031-05-06 18:20:00.12' | TIMESTAMP(2) | 2031-05-06 18:20:00.12
      TIMESTAMP '1931-05-06 18:20:00.123' | TIMESTAMP(2) |
      TIMESTAMP '2031-05-06 18:20:00.5' | TIMESTAMP(0) |
      TIMESTAMP '9999-05-06 18:20:00' | TIMESTAMP_NS |
      TIMESTAMP_NS '2031-05-06 18:20:00.000000001' | TIMESTAMP |
      TIMESTAMP_NS '2031-05-06 18:20:00.1234567' | TIMESTAMP(7) | 2031-05-06 18:20:00.1234567
      TIMESTAMP_NS '2031-05-06 18:20:00.12345678' | TIMESTAMP(7) |
      TIMESTAMP_NS '2031-05-06 18:20:00.000001' | TIMESTAMPTZ | 2031-05-06 18:20:00.000001+00
      TIMESTAMP_S '2031-05-06 18:20:00' | TIMESTAMPTZ | 2031-05-06 18:20:00+00
      TIMESTAMP_MS '2031-05-06 00:00:00' | DATE | 2031-05-06
      TIMESTAMP_NS 'infinity' | TIMESTAMP | infinity
      TIMESTAMPTZ_NS '2031-05-06 18:20:00.000000001+02' | TIMESTAMP_NS | 2031-05-06 16:20:00.000000001
      TIMESTAMPTZ_NS '2031-05-06 18:20:00.000001+02' | TIMESTAMPTZ | 2031-05-06 16:20:00.000001+00
      TIMESTAMPTZ_NS '2031-05-06 18:20:00.000001+02' | TIMESTAMP | 2031-05-06 16:20:00.000001
      TIMESTAMPTZ '2031-05-06 18:20:00.5+02' | TIMESTAMP(3) | 2031-05-06 16:20:00.5
      TIMESTAMPTZ '2031-05-06 18:20:00.5+02' | TIMESTAMP_NS | 2031-05-06 16:20:00.5
      DATE '2031-05-06' | TIMESTAMP_NS | 2031-05-06 00:00:00
      DATE '2031-05-06' | TIMESTAMPTZ(0) | 2031-05-06 00:00:00+00
      DATE '5000000-01-01' | TIMESTAMP |
      DATE '2031-05-06' | INTEGER |
      TIME_NS '12:00:00.000000001' | TIME |
      TIME_NS '12:00:00.000001' | TIME | 12:00:00.000001
      TIME '12:00:00.000001' | TIME_NS | 12:00:00.000001
      TIMETZ '12:00:00+05' | TIME |
      INTERVAL '1.5 seconds' | INTERVAL(0) |
      INTERVAL '3000000 hours' | INTERVAL |
      [1.0, NULL] | INTEGER[] | [1, NULL]
      [[1.0], [2.5]] | INTEGER[][] |
      [1, 2] | INTEGER[3] |
      {b: 1.0, a: 'x'} | STRUCT(a VARCHAR, B INTEGER, c DATE) | {'a': x, 'B': 1, 'c': NULL}
      {a: 1, lost: 2} | STRUCT(a INTEGER) |
      {a: 1.5} | STRUCT(a INTEGER) |
      MAP {'k': 1.0} | MAP(VARCHAR, INTEGER) | {k=1}
      MAP {'k': 1.5} | MAP(VARCHAR, INTEGER) |
      {j: '1.000000000000000000001'::JSON, f: 0.1::FLOAT, n: 'nan'::DOUBLE, "q""q": NULL} | JSON | {"j":1.000000000000000000001,"f":0.1,"n":"nan","q\\"q":null}
      MAP {1: [], 2: [0.5::DECIMAL(2,2), NULL]} | JSON | {"1":[],"2":[0.50,null]}
      (1, union_value(a := '\\x01'::BLOB)) | JSON | [1,{"a":"\\\\x01"}]
      """)
  void aValueConvertsUnchangedOrNotAtAll(String value, String type, String expected) {
    assertThat(convert(value, type, Conversions.Purpose.BATCH_TARGET)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      '007' | INTEGER | 7
      99999999999999999.99 | DOUBLE | 1e+17
      1.005 | DECIMAL(9,2) |
      """)
  void aNamedTypePermitsLeadingZerosAndFloatsButNoRounding(
      String value, String type, String expected) {
    assertThat(convert(value, type, Conversions.Purpose.DECLARED)).isEqualTo(expected);
  }
}
