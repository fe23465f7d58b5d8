package dev.waybill.folder;

import static dev.waybill.folder.FilesTestTarget.query;
import static dev.waybill.sql.DuckDbSql.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CsvTargetTest extends TargetTestBase {

  @Override
  protected TestTarget target() {
    return new FilesTestTarget(folder, "t.csv");
  }

  /** Writes rows as text, loads that with Waybill's own reader, and returns them as text. */
  private List<@Nullable String> roundTrip(String rows, String name) {
    String text = folder.resolve(name).toString();
    String back = folder.resolve("back.parquet").toString();
    Load.query(rows).to(text).verifyValues().run();
    Load.from(text).to(back).run();
    return query("SELECT v::VARCHAR FROM " + literal(back));
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.csv", "x.tsv", "x.csv.gz", "x.TSV.zst", "x.ndjson.gz", "x.jsonl.zst"})
  void nullAndTheEmptyStringStayApart(String name) {
    assertThat(
            roundTrip(
                "FROM (VALUES (1, NULL), (2, ''), (3, e'a,\"b\"\\n\\tc'), (4, ' x ')) t(id, v)",
                name))
        .containsExactly(null, "", "a,\"b\"\n\tc", " x ");
  }

  @Test
  void nullsInOneColumnOfTextAreRows() {
    assertThat(roundTrip("FROM (VALUES (NULL), ('a'), (NULL), (''), ('b')) t(v)", "x.csv"))
        .containsExactly(null, "a", null, "", "b");
  }

  @Test
  void nullsThatEndOneColumnOfNumbersAreRows() {
    assertThat(roundTrip("FROM (VALUES (1), (NULL), (NULL)) t(v)", "x.csv"))
        .containsExactly("1", null, null);
  }

  @Test
  void aRowOfNullsIsARow() {
    assertThat(roundTrip("FROM (VALUES ('a', 1), (NULL, NULL)) t(v, n)", "x.csv"))
        .containsExactly("a", null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv"})
  void valuesAreSpelledAndQuotedAsDuckDbDoesIt(String format) {
    String rows =
        """
        SELECT text COLLATE NOCASE AS "a#b", moment::TIMESTAMPTZ AS moment FROM (VALUES
          ('A#b', 'infinity'), ('', '-infinity'), ('A"b', '0001-02-03 (BC) 04:05:06.5+00'),
          (e'a\\nb', '1500-03-01 00:00:00+00'), (e'a\\rb', '12345-01-01 01:01:01.000001+00'),
          (e'a\\tb', NULL), ('a,b', '1969-12-31 23:59:59.999999+00'), (NULL, '2031-02-03 04:05:06+01'),
          ('a;b|', NULL)) t(text, moment)
        """;
    Path ours = folder.resolve("ours." + format);
    Path theirs = folder.resolve("theirs");
    Load.query(rows).to(ours.toString()).run();
    query(
        "SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; COPY (%s) TO %s (FORMAT csv, DELIMITER '%s')"
            .formatted(rows, literal(theirs.toString()), format.equals("csv") ? "," : "\t"));

    assertThat(ours).hasSameBinaryContentAs(theirs);
  }

  @Test
  void noRowsGiveAHeader() {
    load("SELECT 1 AS id, 2 AS \"a,b\" LIMIT 0").check("count(*) = 0").run();

    assertThat(folder.resolve("t.csv")).hasContent("id,\"a,b\"\n");
  }
}
