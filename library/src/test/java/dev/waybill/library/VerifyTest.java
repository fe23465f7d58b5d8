package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.options.FileOptions;
import dev.waybill.testkit.DuckDbTestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest {
  private static final String CSV =
      "id,total,note,day\n1,10.50,\"\",2031-05-06\n2,99.99,,2031-05-07\n3,0.01,x,2031-05-08\n";

  @TempDir Path folder;
  private DuckDbTestTarget target;
  private Load load;

  @BeforeEach
  void loadOrders() throws IOException {
    target = new DuckDbTestTarget(folder.resolve("shop.duckdb"));
    load = Load.from(Files.writeString(folder.resolve("t.csv"), CSV)).to(target.location());
    load.verifyValues().run();
  }

  private Comparison after(String change) {
    target.execute(change);
    return load.verify().get(0);
  }

  @Test
  void theOrderOfRowsAndColumnsAndTheirTypesDoNotMatter() {
    Comparison comparison =
        after(
            "CREATE OR REPLACE TABLE t AS SELECT day::TIMESTAMP AS DAY, note, total::DECIMAL(30,5) AS total, id::TINYINT AS id, 1 AS more FROM t ORDER BY id DESC");

    assertThat(comparison.equal()).isTrue();
    assertThat(comparison.notices()).singleElement().asString().contains("\"more\"");
  }

  @Test
  void aChangedCentIsFound() {
    Comparison comparison = after("UPDATE t SET total = 99.98 WHERE id = 2");

    assertThat(comparison.equal()).isFalse();
    assertThat(comparison.differingColumns()).containsExactly("total");
    assertThat(comparison.onlyInSource())
        .containsExactly("{\"id\":2,\"total\":99.9900,\"note\":null,\"day\":\"2031-05-07\"}");
    assertThat(comparison.onlyInTarget()).singleElement().asString().contains("99.98");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "total", "note", "day"})
  void twoValuesSwappedBetweenRowsAreFound(String column) {
    Comparison comparison =
        after(
            "UPDATE t SET %1$s = (SELECT %1$s FROM t AS other WHERE other.id = 4 - t.id)"
                .formatted(column));

    assertThat(comparison.equal()).isFalse();
    assertThat(comparison.differingColumns()).isEmpty();
    assertThat(comparison.onlyInTarget()).hasSize(2);
  }

  /** DuckDB's own hash is the same for some texts that differ in their 8th and 16th bytes. */
  @ParameterizedTest
  @ValueSource(strings = {"note", "encode(note)", "[replace(note[2:], ' ', '_')]"})
  void textsThatDuckDbHashesAlikeAreToldApart(String value) {
    target.execute(
        """
        CREATE TABLE twins AS SELECT min(v) AS one, max(v) AS other FROM (
          SELECT %s AS v FROM (SELECT 'invoice' || chr(a::INT) || ' number' || chr(b::INT) AS note FROM range(97, 123) x(a), range(97, 123) y(b)))
        GROUP BY hash(v::VARCHAR) HAVING count(*) > 1 LIMIT 1;
        CREATE TABLE one AS SELECT one AS v FROM twins; CREATE TABLE other AS SELECT other AS v FROM twins"""
            .formatted(value));
    Comparison comparison =
        Load.from(target.location())
            .fromTable("one")
            .to(target.location())
            .table("other")
            .verify()
            .get(0);
    assertThat(comparison.sourceRows()).isOne();
    assertThat(comparison.equal()).isFalse();
  }

  @Test
  void aDuplicatedRowIsFound() {
    Comparison comparison = after("INSERT INTO t FROM t WHERE id = 3");

    assertThat(List.of(comparison.sourceRows(), comparison.targetRows())).containsExactly(3L, 4L);
    assertThat(comparison.onlyInSource()).isEmpty();
    assertThat(comparison.onlyInTarget()).singleElement().asString().contains("\"id\":3");
  }

  @Test
  void nullIsNotTheEmptyString() {
    assertThat(after("UPDATE t SET note = NULL WHERE note = ''").differingColumns())
        .containsExactly("note");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      1.005 | 1.01 | false
      1.50 | '1.5' | true
      DATE '2031-05-06' | '2031-05-06' | true
      INTERVAL '1 month' | INTERVAL '30 days' | false
      []::INTEGER[] | NULL::INTEGER[] | false
      {b: 1.50, a: 'x'} | '{"a": "x", "b": 1.5}'::JSON | true
      '[1, 2]'::JSON | '[2, 1]'::JSON | false
      """)
  void valuesAreComparedNotTheirTypes(String source, String copy, boolean equal) {
    target.execute("CREATE TABLE u AS SELECT %s AS v".formatted(copy));

    assertThat(
            Load.query("SELECT %s AS v".formatted(source))
                .to(target.location())
                .table("u")
                .verify()
                .get(0)
                .equal())
        .isEqualTo(equal);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DECIMAL(38,2) | 0.00 | -0.01",
        "HUGEINT | 1 | 18446744073709551616",
        "UHUGEINT | 0 | 340282366920938463463374607431768211455",
        "UUID | 00000000-0000-0001-0000-000000000002 | 80000000-0000-0002-8000-000000000001"
      })
  void wideValuesWhoseHalvesCancelAreToldApart(String type, String stored, String other) {
    String query = "SELECT CAST('%s' AS " + type + ") AS v";
    Load same = Load.query(query.formatted(stored)).to(target.location()).table("wide");
    same.verifyValues().run();

    assertThat(same.verify().get(0).equal()).isTrue();
    assertThat(
            Load.query(query.formatted(other))
                .to(target.location())
                .table("wide")
                .verify()
                .get(0)
                .differingColumns())
        .containsExactly("v");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM (VALUES (NULL), ('a'), (NULL)) t(a)",
        "FROM (VALUES (NULL, NULL), ('a', 'b'), (' ', NULL), (NULL, NULL)) t(a, b)"
      })
  void rowsOfNullsInACsvAreComparedAndCanBeLoaded(String rows) {
    Path csv = folder.resolve("nulls.csv");
    Load export = Load.query(rows).to(csv.toString());
    long written = export.run().rowsLoaded();

    assertThat(export.verify().get(0).equal()).isTrue();
    assertThat(
            Load.from(csv)
                .fileOptions(FileOptions.builder().keepEmptyRows(true).build())
                .to(target.location())
                .run()
                .rowsLoaded())
        .isEqualTo(written);
  }

  @Test
  void bytesInsideAListEqualTheirTextInJsonLines() {
    Load export =
        Load.query("SELECT [unhex('00ff')] AS v").to(folder.resolve("v.jsonl").toString());
    export.run();

    assertThat(export.verify().get(0).equal()).isTrue();
  }
}
