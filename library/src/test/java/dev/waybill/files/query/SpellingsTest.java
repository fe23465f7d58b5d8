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
import org.junit.jupiter.params.provider.ValueSource;

/** A file's value that reaches a text column uncomputed keeps its spelling. */
class SpellingsTest extends FileLoads {
  private static final List<String> AS_WRITTEN = List.of("1|1.50", "2|2.5", "3|1e3");

  @BeforeEach
  void writeFiles() throws Exception {
    write("a.csv", "id,code,extra\n1,1.50,7\n2,2.5,8\n3,1e3,9\n");
    write("b.csv", "id,n\n1,1.5\n2,2.50\n3,1000\n");
    // All on one line, so that the records have one origin.
    write(
        "a.json",
        "[{\"id\":1,\"code\":1.50,\"extra\":7},{\"id\":2,\"code\":2.5,\"extra\":8},{\"id\":3,\"code\":1e3,\"extra\":9}]");
    query("CREATE TABLE t (id INTEGER, code VARCHAR)");
  }

  /** An at sign stands for the test's folder. */
  private Load sql(String query) {
    return Load.query(query.replace("@", folder + "/"));
  }

  private List<String> replacedBy(Load load) throws Exception {
    load(load.mode(Mode.REPLACE));
    return rows();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id, /* sku */ code",
        "id, -- the id\n code -- it's a sku",
        "(id), ((code))",
        "DISTINCT code, id",
        "id, code: \"CODE\"",
        "* EXCLUDE (extra)",
        "* EXCLUDE (code, extra), (code) AS code",
        "id, #2 AS code",
        "id, CASE WHEN id > 0 THEN code END AS code",
        "id, CASE WHEN code > 0 THEN code END AS code",
        "id, coalesce(code, NULL) AS code",
        "id, coalesce(code, 0) AS code",
        "COLUMNS('^(id|code)$')",
        "* SIMILAR TO 'id|code'"
      })
  void throughASelectList(String select) throws Exception {
    assertThat(replacedBy(from("a.csv").select(select))).hasSameElementsAs(AS_WRITTEN);
  }

  @Test
  void throughRenamesInASelectList() throws Exception {
    write("c.csv", "x_id,x_code\n1,1.50\n2,2.5\n3,1e3\n");
    for (String select :
        List.of(
            "COLUMNS('x_(.*)') AS '\\1'",
            "* RENAME (x_id AS id, /* sku */ x_code AS code)",
            "x_id id, (x_code) code")) {
      assertThat(replacedBy(from("c.csv").select(select))).as(select).isEqualTo(AS_WRITTEN);
    }
    assertThat(replacedBy(from("a.json").select("id, /* sku */ (code)"))).isEqualTo(AS_WRITTEN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, /* sku */ (code) FROM '@a.csv'",
        "SELECT id, code FROM '@b.csv' JOIN '@a.csv' USING (id)",
        "SELECT b.id, a.code FROM '@b.csv' b FULL JOIN '@a.json' a ON a.id = b.id",
        "SELECT * EXCLUDE (extra, n) FROM '@a.csv' NATURAL JOIN '@b.csv'",
        "SELECT i AS id, c AS code FROM (SELECT code, id FROM '@a.csv') s(c, i)",
        "WITH x AS (FROM '@a.csv'), y AS (SELECT id, code FROM x) FROM y WHERE code IS NOT NULL",
        "SELECT id, code FROM '@a.csv' WHERE id < 3 UNION SELECT id, code FROM '@a.json'",
        "SELECT code, id FROM '@a.csv' WHERE id < 3 UNION ALL BY NAME SELECT 3 AS id, '1e3' AS code",
        "SELECT min(id) AS id, code FROM '@a.csv' GROUP BY ALL HAVING count(code) = 1",
        "SELECT id, code FROM '@a.csv', range(2), (VALUES (1)), unnest([id]) QUALIFY row_number() OVER (PARTITION BY id) = 1",
        // The query computes with the column too, and must see numbers.
        "SELECT id, code FROM '@a.csv' WHERE code * 2 > 1",
        "SELECT id, code FROM '@a.json' WHERE code > 1",
        "SELECT b.id, code FROM '@a.csv' a JOIN '@b.csv' b ON a.code = b.n",
        "SELECT id, code FROM '@a.csv' WHERE EXISTS (FROM '@b.csv' WHERE n = code)",
        "SELECT id, (SELECT code FROM '@a.csv' a WHERE a.id = b.id) AS code FROM '@b.csv' b",
        "SELECT id, x AS code FROM '@a.csv' a, LATERAL (SELECT a.code AS x FROM range(5) WHERE range < a.id LIMIT 1)",
        "SELECT id, max(code) AS code FROM '@a.csv' GROUP BY id",
        "SELECT id, coalesce(code, 0) AS code FROM '@a.csv'",
        "SELECT id, first_value(code) OVER (PARTITION BY id) AS code FROM '@a.csv'",
        "SELECT id, code FROM '@a.csv' INTERSECT FROM '@b.csv'",
        "SELECT id, v AS code FROM (UNPIVOT '@a.csv' ON code INTO NAME k VALUE v)",
        "SELECT id, code FROM (PIVOT '@a.csv' ON extra) WHERE \"7\" >= 0",
        "WITH RECURSIVE r AS (SELECT id, code FROM '@a.csv' UNION FROM r) FROM r"
      })
  void throughAQuery(String query) throws Exception {
    assertThat(replacedBy(sql(query))).containsExactlyInAnyOrderElementsOf(AS_WRITTEN);
  }

  @Test
  void theQuerySortsAndFiltersByValue() throws Exception {
    assertThat(replacedBy(sql("SELECT id, code FROM '@a.csv' ORDER BY code DESC LIMIT 2")))
        .containsExactly("3|1e3", "2|2.5");
    write("days.csv", "id,code\n1,25/03/2024\n2,1/4/2024\n3,\n4,2/3/2024\n");
    assertThat(replacedBy(sql("FROM '@days.csv' WHERE code > '2024-03-10' OR id = 3")))
        .containsExactly("1|25/03/2024", "2|1/4/2024", "3|null");
    assertThat(replacedBy(sql("SELECT id, extra AS code FROM '@a.csv' WHERE extra > 7")))
        .containsExactly("2|8", "3|9");
  }

  @Test
  void aColumnMayGoToTextAndToANumber() throws Exception {
    write("c.csv", "n\n\"1,234\"\n\"1,234,567\"\n");
    assertThat(
            replacedBy(sql("SELECT n AS id, n AS code FROM read_csv('@c.csv', thousands = ',')")))
        .containsExactly("1234|1,234", "1234567|1,234,567");
  }

  @Test
  void whatIsComputedIsSpelledByItsType() throws Exception {
    for (String query :
        List.of(
            "SELECT id, n::VARCHAR AS code FROM '@b.csv'",
            "SELECT id, n + 0 AS code FROM '@b.csv'",
            "SELECT id, CAST(n AS VARCHAR) AS code FROM '@b.csv' UNION ALL SELECT 1, 'x' WHERE false")) {
      assertThat(replacedBy(sql(query))).as(query).containsExactly("1|1.50", "2|2.50", "3|1000.00");
    }
  }

  @Test
  void aValueWithTwoSpellingsIsRefusedOnlyWhereTheQueryComputesWithIt() throws Exception {
    write("c.csv", "id,code\n1,1.1\n2,1.10\n3,2.5\n");
    assertThat(replacedBy(sql("SELECT count(*) AS id, code FROM '@c.csv' GROUP BY code")))
        .containsExactlyInAnyOrder("1|1.1", "1|1.10", "1|2.5");
    assertThat(replacedBy(sql("FROM '@c.csv' WHERE code > 2"))).containsExactly("3|2.5");
    assertRefused(
        sql("FROM '@c.csv' WHERE code < 2").mode(Mode.REPLACE),
        ErrorCode.VALUE_REFUSED,
        "c.csv",
        "\"1.1\" from \"1.10\"",
        "types = {'code': 'VARCHAR'}");
    assertThat(rows()).containsExactly("3|2.5");
    assertThat(
            replacedBy(
                sql("FROM read_csv('@c.csv', types = {'code': 'VARCHAR'}) WHERE code::DOUBLE < 2")))
        .containsExactly("1|1.1", "2|1.10");
  }

  @Test
  void aUnionWithTextKeepsSpellingsInANewTableOrIsRefused() throws Exception {
    assertRefused(
        sql("SELECT id, code FROM '@a.csv' WHERE code > 1 UNION ALL SELECT 4, '2.50'")
            .mode(Mode.REPLACE),
        ErrorCode.VALUE_REFUSED,
        "types = {'code': 'VARCHAR'}");
    assertThat(loaded(sql("SELECT code FROM '@a.csv' UNION ALL SELECT 'A7'")))
        .containsExactly("1.50", "2.5", "1e3", "A7");
  }

  @Test
  void anEmptyStringAmongNumbersIsNullToTheQuery() throws Exception {
    write("q.csv", "\"id\",\"code\"\n\"1\",\"5\"\n\"2\",\"\"\n");
    assertThat(replacedBy(sql("SELECT id, code FROM '@q.csv' WHERE code IS NOT NULL")))
        .containsExactly("1|5");
    assertThat(replacedBy(sql("SELECT count(code) AS id, code FROM '@q.csv' GROUP BY code")))
        .containsExactlyInAnyOrder("1|5", "0|null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT amt FROM '@s.csv' WHERE amt > 8 UNION ALL SELECT 's'",
        "SELECT max(amt) FROM '@s.csv' UNION ALL SELECT max(region) FROM '@s.csv'",
        "WITH s AS (FROM '@s.csv') SELECT max(amt) FROM s UNION ALL SELECT max(region) FROM s",
        "SELECT max(o.amt) FROM '@s.json' UNION ALL SELECT 's'",
        "SELECT amt FROM '@s.csv' WHERE amt > 8 EXCEPT SELECT region FROM '@s.csv' UNION SELECT 's'"
      })
  void aUnionWithOtherTextIsNoSecondSpelling(String query) throws Exception {
    write("s.csv", "region,amt\nn,10.5\ns,3.25\nn,7\n");
    write("s.json", "[{\"o\":{\"amt\":10.5}},{\"o\":{\"amt\":3.25}}]");
    assertThat(loaded(sql(query))).containsExactlyInAnyOrder("10.5", "s");
  }

  @Test
  void aBranchThatSharesTheFileMayGiveASecondSpelling() throws Exception {
    write("s.csv", "id,region,amt\n1,10.50,10.5\n2,s,3.25\n");
    assertRefused(
        sql("WITH s AS (FROM '@s.csv' WHERE amt > 1) SELECT id, amt AS code FROM s UNION ALL SELECT id, region FROM s")
            .mode(Mode.REPLACE),
        ErrorCode.VALUE_REFUSED,
        "\"10.5\" from \"10.50\"");
  }

  @Test
  void theRemedyNamesEveryColumnThatReachesTheOutput() throws Exception {
    write("u.csv", "id,a,b\n1,1.5,2\n2,2.25,1.50\n");
    String query = "SELECT id, code FROM (UNPIVOT %s ON a, b INTO NAME k VALUE code)";
    String types = "types = {'a': 'VARCHAR', 'b': 'VARCHAR'}";
    assertRefused(
        sql(query.formatted("'@u.csv'")).mode(Mode.REPLACE), ErrorCode.VALUE_REFUSED, types);
    assertThat(replacedBy(sql(query.formatted("read_csv('@u.csv', " + types + ")"))))
        .containsExactlyInAnyOrder("1|1.5", "1|2", "2|2.25", "2|1.50");
  }

  @Test
  void besideAViewOfParquetFilesForWhichDuckDbShowsNoPlan() throws Exception {
    query("CREATE VIEW p AS FROM '%s'".formatted(parquet("p.parquet", "FROM range(9) r(id)")));
    assertThat(replacedBy(sql("SELECT id, b.n AS code FROM '@b.csv' b JOIN p USING (id)")))
        .containsExactlyInAnyOrder("1|1.5", "2|2.50", "3|1000");
    assertThat(
            replacedBy(
                sql("SELECT id, code::INT AS code FROM '@a.csv' JOIN p USING (id) WHERE id < 3")))
        .containsExactlyInAnyOrder("1|2", "2|3");
  }

  @Test
  void aMemberOfAJsonObjectKeepsItsSpelling() throws Exception {
    write(
        "n.jsonl",
        """
        {"o": {"item": {"id": 1, "code": 1.50}}}
        {"o": {"item": {"id": 2, "code": 2.5}}}
        {"o": {"item": {"id": 3, "code": 1e3}}}
        """);
    for (String select :
        List.of(
            "o.item.id + 0 AS id, o.item.code",
            "o.item.id, o['item']['code'] AS code",
            "unnest(o.item)")) {
      assertThat(replacedBy(from("n.jsonl").select(select))).as(select).isEqualTo(AS_WRITTEN);
      assertThat(replacedBy(sql("SELECT %s FROM '@n.jsonl'".formatted(select))))
          .as(select)
          .isEqualTo(AS_WRITTEN);
    }
  }

  @Test
  void aFoldersValueKeepsItsSpelling() throws Exception {
    write("in/code=1.5/a.csv", "id\n1\n");
    write("in/code=2.25/a.csv", "id\n2\n");
    assertThat(replacedBy(sql("FROM '@in/*/*.csv' WHERE code < 2"))).containsExactly("1|1.5");
    assertThat(replacedBy(sql("FROM '@in/code=1.5/a.csv' WHERE id = 1"))).containsExactly("1|1.5");
  }
}
