package dev.waybill.mongodb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MongoTypesTest extends MongoTestBase {
  private static String date(long millis) {
    return "{$date: {$numberLong: '" + millis + "'}}";
  }

  /** A collection {@code t} with a field for each list, and a document for each position. */
  private void insertFields(Map<String, List<String>> fields) {
    int count = fields.values().stream().mapToInt(List::size).max().orElseThrow();
    insert(
        "t",
        count,
        i ->
            fields.entrySet().stream()
                .filter(field -> i < field.getValue().size())
                .map(field -> ", " + field.getKey() + ": " + field.getValue().get(i))
                .collect(joining("", "{_id: " + i, "}")));
  }

  @Test
  void typedValuesArriveExactlyInANewTableAndInAnExistingOne() {
    insertFields(
        Map.of(
            "oid",
                List.of(
                    "ObjectId('000000000000000000000012')",
                    "ObjectId('ffeeddccbbaa998877665544')",
                    "null"),
            "dec",
                List.of(
                    "NumberDecimal('123456789012345678901234567890.1234')",
                    "NumberDecimal('-1E+3')",
                    "NumberLong('9007199254740993')"),
            "whole", List.of("NumberDecimal('5')"),
            "dbl", List.of("0.30000000000000004", "7", "{$numberDouble: '-Infinity'}"),
            "odd",
                List.of(
                    "{$numberDouble: '-0.0'}",
                    "{$numberDouble: 'NaN'}",
                    "{$numberDouble: '4.9E-324'}"),
            "long",
                List.of(
                    "1", "NumberLong('-9223372036854775808')", "NumberLong('9223372036854775807')"),
            "day", List.of(date(-1), date(9_000_000_000_000_001L), date(-63_517_824_000_000L)),
            "bin", List.of("BinData(0, 'AP9c')", "BinData(0, '')"),
            "uid", List.of("UUID('00112233-4455-6677-8899-aabbccddeeff')"),
            "text", List.of("'2031-02-03'", "''", "'Ünï 🦆\\u0000'")));
    load().run();
    for (int pass = 0; pass < 2; pass++) {
      assertThat(column("t", "oid"))
          .containsExactly("VARCHAR", "000000000000000000000012", "ffeeddccbbaa998877665544", null);
      assertThat(column("t", "dec"))
          .containsExactly(
              "DECIMAL(38,4)",
              "123456789012345678901234567890.1234",
              "-1000.0000",
              "9007199254740993.0000");
      assertThat(column("t", "whole")).containsExactly("DECIMAL(18,0)", "5", null, null);
      assertThat(column("t", "dbl"))
          .containsExactly("DOUBLE", "0.30000000000000004", "7.0", "-inf");
      assertThat(column("t", "odd")).containsExactly("DOUBLE", "-0.0", "nan", "5e-324");
      assertThat(column("t", "long"))
          .containsExactly("BIGINT", "1", "-9223372036854775808", "9223372036854775807");
      assertThat(column("t", "day").get(0)).isEqualTo("TIMESTAMP WITH TIME ZONE");
      assertThat(column("t", "epoch_us(day)"))
          .containsExactly("BIGINT", "-1000", "9000000000000001000", "-63517824000000000");
      assertThat(column("t", "bin")).containsExactly("BLOB", "\\x00\\xFF\\x5C", "", null);
      assertThat(column("t", "uid"))
          .containsExactly("UUID", "00112233-4455-6677-8899-aabbccddeeff", null, null);
      assertThat(column("t", "text")).containsExactly("VARCHAR", "2031-02-03", "", "Ünï 🦆\0");
      copy().execute("DELETE FROM t");
      load().mode(Mode.APPEND).verifyValues().run();
    }
    assertThat(load().verify())
        .singleElement()
        .satisfies(comparison -> assertThat(comparison.equal()).isTrue());
  }

  @Test
  void whatNoSqlTypeHoldsKeepsItsValueAndItsType() {
    insertFields(
        Map.of(
            "nan", List.of("{$numberDecimal: 'NaN'}", "NumberDecimal('0.10')"),
            "huge",
                List.of(
                    "NumberDecimal('9.999999999999999999999999999999999E+6144')",
                    "{$numberDecimal: '-infinity'}"),
            "wide", List.of("NumberLong('9007199254740993')", "0.5"),
            "both", List.of("NumberDecimal('0.1')", "{$numberDouble: 'NaN'}"),
            "far", List.of(date(Long.MAX_VALUE), date(1500)),
            "ref", List.of("ObjectId('ffeeddccbbaa998877665544')", "'ffeeddccbbaa998877665544'"),
            "stamp", List.of("Timestamp(7, 8)", "/a\"b/i")));
    List<String> notices = load().run().tables().get(0).notices();
    assertThat(column("t", "nan")).containsExactly("VARCHAR", "NaN", "0.10");
    assertThat(column("t", "huge"))
        .containsExactly("VARCHAR", "9.999999999999999999999999999999999E+6144", "-Infinity");
    assertThat(column("t", "wide")).containsExactly("JSON", "9007199254740993", "0.5");
    assertThat(column("t", "\"both\""))
        .containsExactly("JSON", "{\"$numberDecimal\":\"0.1\"}", "{\"$numberDouble\":\"NaN\"}");
    assertThat(column("t", "far"))
        .containsExactly(
            "JSON",
            "{\"$date\":{\"$numberLong\":\"9223372036854775807\"}}",
            "{\"$date\":\"1970-01-01T00:00:01.500Z\"}");
    assertThat(column("t", "ref"))
        .containsExactly(
            "JSON", "{\"$oid\":\"ffeeddccbbaa998877665544\"}", "\"ffeeddccbbaa998877665544\"");
    assertThat(
            column("t", "concat(stamp->>'$.$timestamp.i', stamp->>'$.$regularExpression.pattern')"))
        .containsExactly("VARCHAR", "8", "a\"b");
    assertThat(notices).hasSize(7);
  }

  @Test
  void nestedDocumentsBecomeStructsOrJson() {
    insert(
        "t",
        "{_id: 1, who: {id: UUID('00112233-4455-6677-8899-aabbccddeeff'), pic: BinData(0, 'AP8='), tag: 1}, lines: [{n: 1.5, at: %s}, null], any: {a: [null, 'x\\n', true]}}"
            .formatted(date(0)),
        "{_id: 2, who: {tag: 'one'}, lines: [], any: [BinData(0, 'AP8=')]}");
    load().run();
    load().mode(Mode.MERGE).run();
    assertThat(column("t", "who"))
        .containsExactly(
            "STRUCT(id UUID, pic BLOB, tag JSON)",
            "{'id': 00112233-4455-6677-8899-aabbccddeeff, 'pic': '\\\\x00\\\\xFF', 'tag': 1}",
            "{'id': NULL, 'pic': NULL, 'tag': '\"one\"'}");
    assertThat(column("t", "lines[1].at"))
        .containsExactly("TIMESTAMP WITH TIME ZONE", "1970-01-01 00:00:00+00", null);
    assertThat(column("t", "\"any\""))
        .containsExactly(
            "JSON",
            "{\"a\":[null,\"x\\n\",true]}",
            "[{\"$binary\":{\"base64\":\"AP8=\",\"subType\":\"00\"}}]");
  }

  @Test
  void aFieldThatAppearsOrChangesAfterTheSampleIsKept() {
    String padding = "x".repeat(2000);
    insert(
        "t", 3000, i -> "{_id: %s, n: 1, kind: 1, sub: {a: 1}, pad: '%s'}".formatted(i, padding));
    insert("t", "{_id: 3000, n: 0.5, kind: 'one', sub: {b: true}, late: NumberDecimal('1.50')}");
    load().splitBy("_id").run();
    assertThat(
            copy()
                .query(
                    "SELECT concat_ws(' ', count(*), sum(n), max(late), count(sub.b), count(DISTINCT kind), any_value(typeof(kind))) FROM t"))
        .containsExactly("3001 3000.5 1.5000 1 2 JSON");
  }

  @Test
  void aValueThatDoesNotFitIsNamedByItsId() throws IOException {
    insert(
        "t",
        "{_id: 'a', n: 1, day: %s}".formatted(date(-63_517_824_000_000L)),
        "{_id: 'b', n: 1.5, day: %s}".formatted(date(5)));
    assertRefused(
        load().type("n", "INTEGER"),
        ErrorCode.VALUE_REFUSED,
        "collection t, _id \"b\"",
        "column \"n\"",
        "1.5");
    assertRefused(load().type("n", "UUID"), ErrorCode.VALUE_REFUSED, "collection t", "_id");
    Path rejects = folder.resolve("bad.jsonl");
    load().type("n", "INTEGER").type("day", "TIMESTAMPTZ(3)").rejects(rejects).run();
    assertThat(column("t", "epoch_ms(day)")).containsExactly("BIGINT", "-63517824000000");
    assertThat(Files.readString(rejects)).contains("$date", "1970-01-01T00:00:00.005Z");
  }
}
