package dev.waybill.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns of any type take what they can hold, and refuse what the server would round or cut. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExistingTypesTest extends PostgresFixture {
  ExistingTypesTest() {
    database.execute(
        """
        create type mood as enum ('ok', 'sad');
        create domain price as numeric(6,2) check (value >= 0);
        create domain dear as price;
        create domain code as varchar(3);
        create domain codes as code[];
        create type item as (name varchar(3), price price, tags text[]);
        create type pricerange as range (subtype = price)""");
  }

  /** The cases share one database. */
  @Override
  @AfterEach
  void cleanUp() {
    database.execute("drop table t");
  }

  /** Runs a test in binary COPY, where the type has one, and in text COPY. */
  private void inBothFormats(String type, String value, Consumer<Load> test) {
    for (String other : List.of("text", "inet")) {
      database.execute(
          "drop table if exists t; create table t (v %s, other %s)".formatted(type, other));
      test.accept(append("select " + value + " as v, null::varchar as other"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mood                   | 'sad'                                | sad
          mood[]                 | ['ok', null]                         | {ok,NULL}
          dear                   | 1.500                                | 1.50
          dear[]                 | [1.5, 2]                             | {1.50,2.00}
          codes                  | ['abc', 'é😀é']                      | {abc,é😀é}
          codes[]                | [['a'], ['b', 'c']]                  | {"{a}","{b,c}"}
          int[]                  | [[1, 2], [3, null]]                  | {{1,2},{3,NULL}}
          numeric(4,1)[]         | '[0:1]={1.50," 2"}'                  | [0:1]={1.5,2.0}
          item                   | {'Price': 2.5, 'tags': ['a "b"']}    | (,2.50,"{""a \\\\""b\\\\""\""}")
          item                   | '("a,b",1.10,)'                      | ("a,b",1.10,)
          inet                   | '10.0.0.0/8'                         | 10.0.0.0/8
          box[]                  | ['(1,1),(0,0)', '(2,2),(0,0)']       | {(1,1),(0,0);(2,2),(0,0)}
          xml                    | '<a>é</a>'                           | <a>é</a>
          money                  | 1234.5                               | $1,234.50
          money                  | '-$1,234.500'                        | -$1,234.50
          numeric                | '1e-30'                              | 0.000000000000000000000000000001
          numeric                | 0.1::double                          | 0.1
          numeric                | 'nan'::double                        | NaN
          numeric(50,1)          | 1.500                                | 1.5
          bytea                  | '\\x0102'                            | \\x0102
          bit(3)                 | '101'                                | 101
          "char"                 | 'x'                                  | x
          char(3)                | 'é'                                  | `é  `
          oid                    | 4294967295                           | 4294967295
          json                   | '{"a": 1,  "a": 2}'                  | {"a": 1,  "a": 2}
          jsonb                  | [[1], [], null]                      | [[1], [], null]
          interval year          | interval 24 months                   | 2 years
          interval day to minute | interval '1 day 02:03:00'            | 1 day 02:03:00
          timestamp(3)           | timestamp '2031-05-06 18:20:00.125'  | 2031-05-06 18:20:00.125
          tstzrange              | '["2031-05-06 18:20:00+02",)'        | ["2031-05-06 16:20:00+00",)
          daterange              | 'empty'                              | empty
          real[]                 | '{0.1,NaN}'                          | {0.1,NaN}
          """)
  void takes(String type, String value, String expected) {
    inBothFormats(
        type,
        value,
        load -> {
          load.run();
          assertThat(database.rows("select v from t")).containsExactly(expected);
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          mood                   | 'cross'                              | invalid input value
          dear                   | 1.505                                | 1.505
          dear                   | -1                                   | price_check
          dear                   | 10000                                | overflow
          dear[]                 | [1.505]                              | 1.505
          dear[]                 | '{1,"1.505"}'                        | scale of 2
          smallint               | 32768                                | range
          code                   | 'abc '                               | 3 characters
          char(3)                | 'abc '                               | 3 characters
          codes                  | ['abc ']                             | 3 characters
          codes                  | '{"abc "}'                           | 3 characters
          name                   | repeat('é', 32)                      | 63 bytes
          "char"                 | 'xy'                                 | 1 byte
          item                   | {'price': 2.555}                     | 2.555
          item                   | '(a,1.105,)'                         | scale of 2
          item[]                 | '{"(a,1.105,)"}'                     | scale of 2
          pricerange             | '[1,2.555)'                          | scale of 2
          int[]                  | [[1, 2], [3]]                        | malformed array
          int[]                  | [[]::int[]]                          | empty or NULL list
          inet                   | 'nowhere'                            | invalid input syntax
          tsquery                | 'a b'                                | syntax error
          money                  | 1.005                                | 1.005
          money                  | '$1.005'                             | scale of 2
          money                  | '1,5'                                | not an amount
          money                  | ''                                   | not an amount
          money                  | 92233720368547758.08                 | range
          numeric(50,1)          | 1.55                                 | scale of 1
          numeric(50,1)          | '1e-999999999'                       | scale of 1
          numeric(50,1)          | 0.25::double                         | scale of 1
          bit(3)                 | '1010'::bit                          | does not match
          varbit(3)              | '1010'::bit                          | too long
          oid                    | -1                                   | -1
          real[]                 | '{0.123456789}'                      | more digits
          text                   | concat('x', chr(0))                  | NUL character
          text[]                 | [chr(0)]                             | NUL character
          jsonb                  | {'s': chr(0)}                        | NUL character
          jsonb                  | '[{"a": 1, "a": 2}]'                 | repeats a key
          interval year          | interval 13 months                   | whole years
          interval day           | interval 1 hour                      | whole days
          interval day to minute | interval 61 seconds                  | whole minutes
          interval(1)            | interval 1250 milliseconds           | 1.25
          interval hour[]        | '{01:30:00}'                         | whole hours
          time(0)[]              | '{12:00:00.5}'                       | 0 digits
          timestamp(3)           | timestamp '2031-05-06 18:20:00.1255' | .1255
          tsrange                | '[2031-05-06 18:20:00+02,)'          | time zone
          daterange              | '[2031-05-06 18:20,)'                | time of day
          daterange              | '[01/02/2031,)'                      | misread
          date                   | date '5877642-06-25 (BC)'            | range
          date                   | date '5874898-01-01'                 | range
          timestamp              | timestamp '290309-12-22 (BC) 00:00'  | range
          """)
  void refuses(String type, String value, String cause) {
    inBothFormats(
        type,
        value,
        load -> {
          assertFails(load, ErrorCode.VALUE_REFUSED, "column \"v\"", cause);
          assertThat(database.rows("select v from t")).isEmpty();
        });
  }

  @Test
  void negativeScaleKeepsOnlyWholeHundreds() {
    assumeTrue(
        !database
            .rows("select where current_setting('server_version_num')::int >= 150000")
            .isEmpty(),
        "negative scales came with PostgreSQL 15");
    inBothFormats(
        "numeric(5,-2)", "1250", load -> assertFails(load, ErrorCode.VALUE_REFUSED, "scale of -2"));
    append("select 1200 as v").run();
    assertThat(database.rows("select v from t")).containsExactly("1200");
  }
}
