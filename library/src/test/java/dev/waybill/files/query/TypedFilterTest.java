package dev.waybill.files.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.files.source.FileLoads;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Numbers and dates that go to text columns are ordered by value, and arrive as written. */
class TypedFilterTest extends FileLoads {
  private static final List<String> ROWS =
      List.of("1|9|10|25/03/2024|1.50", "2|100|20|02/11/2023|1.5", "3|5|7|13/01/2025|2.25");

  @BeforeEach
  void writeFile() throws Exception {
    write("m.csv", "id,lo,hi,day,code\n" + String.join("\n", ROWS).replace('|', ','));
    query("CREATE TABLE t (id INTEGER, lo VARCHAR, hi VARCHAR, day VARCHAR, code VARCHAR)");
  }

  private Load file() {
    return from("m.csv").mode(Mode.REPLACE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "lo < hi; 13",
        "lo BETWEEN '6' AND '99'; 1",
        "day >= '2024-01-01'; 13",
        "day = '2024-03-25'; 1",
        "day = '25/03/2024'; 1",
        "code = 2.25 OR code = 2; 3",
        "code = '1.50'; 1",
        "code IN ('1.5', 'x'); 2",
        "code LIKE '1.%' AND lo < hi; 1",
        "code LIKE '1.%' AND year(day) = 2023; 2",
        "code::DOUBLE < 2; 12"
      })
  void aCondition(String where, String ids) throws Exception {
    load(file().where(where));
    assertThat(rows()).isEqualTo(ids.chars().mapToObj(id -> ROWS.get(id - '1')).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "greatest(lo, hi) AS id, lo, hi; 10 100 7",
        "rank() OVER (ORDER BY lo) AS id, lo; 1 2 3",
        "COLUMNS('day'), year(day) AS id; 2023 2024 2025",
        "(lo), lo * 2 AS id; 10 18 200"
      })
  void aSelectList(String select, String ids) throws Exception {
    load(file().select(select));
    assertThat(query("SELECT id FROM t")).containsExactlyInAnyOrder(ids.split(" "));
    assertThat(query("FROM t WHERE id = 1 AND lo <> '5' OR day NOT LIKE '%/%'")).isEmpty();
  }

  @Test
  void aFoldersValueIsOrderedByValue() throws Exception {
    write("in/lo=9/a.csv", "id\n1\n");
    write("in/lo=10/a.csv", "id\n2\n");
    load(from("in").where("lo > '9'").mode(Mode.REPLACE));
    assertThat(query("SELECT id, lo FROM t")).containsExactly("2|10");
  }

  @Test
  void aLoadInPartsIsRefusedUntilItCasts() throws Exception {
    assertRefused(file().where("lo < hi").resume(), ErrorCode.INVALID_SQL, "AS BIGINT)");
    load(file().where("CAST(lo AS BIGINT) < CAST(hi AS BIGINT)").resume());
    assertThat(rows()).containsExactly(ROWS.get(0), ROWS.get(2));
  }

  @Test
  void whatNeedsBothTheTextAndTheValueIsRefusedWithARemedy() {
    assertRefused(
        file().where("code < 2"), ErrorCode.VALUE_REFUSED, "--type \"code=VARCHAR\"", "cast");
    assertRefused(
        file().where("lo LIKE '1%' OR lo < hi"), ErrorCode.INVALID_SQL, "text column", "CAST(");
  }
}
