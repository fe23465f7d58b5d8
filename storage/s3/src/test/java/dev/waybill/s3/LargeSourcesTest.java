package dev.waybill.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Remote files that are larger than the scratch space. */
class LargeSourcesTest extends BucketTest {
  private static final String WIDE =
      "SELECT range AS id, md5(range::VARCHAR) AS a, sha256(range::VARCHAR) AS b, sha1(range::VARCHAR) AS c FROM range(81920)";
  private static final String SMALL_GROUPS = "(ROW_GROUP_SIZE 2048)";

  private Load into(Load load, String table) {
    return load.to(database()).table(table).mode(Mode.REPLACE).allowEmpty();
  }

  /** Loads the object and its local twin, and compares types, values and order. */
  private TableReport assertSameAsLocal(String key, Function<String, Load> load) {
    sql("DROP TABLE IF EXISTS here; DROP TABLE IF EXISTS there");
    run(into(load.apply(folder + "/" + key), "here"));
    bucket.proxy().reset();
    TableReport report = run(into(load.apply(bucket.url(key)), "there")).tables().get(0);
    String digest =
        "SELECT concat_ws(' ', count(*), any_value(typeof(t)), md5(string_agg(t::VARCHAR, '' ORDER BY rowid))) FROM %s t";
    assertThat(sql(digest.formatted("there"))).isEqualTo(sql(digest.formatted("here")));
    return report;
  }

  @Test
  void loadsParquetOfTenTimesTheLimit() throws IOException {
    Path file = put("wide.parquet", WIDE, SMALL_GROUPS);
    assertThat(Files.size(file)).isGreaterThan(10 * MEGABYTE);
    bucket.proxy().cut("(?i)^GET .*wide", 2, 50_000);
    assertThat(peakScratch(into(Load.from(bucket.url("wide.parquet")), "t").tempLimit(MEGABYTE)))
        .isBetween(1L, MEGABYTE);
    assertThat(sql("SELECT count(*) FROM t POSITIONAL JOIN '%s' f WHERE t = f".formatted(file)))
        .containsExactly("81920");
  }

  @Test
  void fetchesOnlyTheColumnsAndRowGroupsThatAreNeeded() throws IOException {
    long size = Files.size(put("wide.parquet", WIDE, SMALL_GROUPS));
    assertSameAsLocal("wide.parquet", file -> Load.from(file).select("id * 2 AS twice"));
    assertThat(bucket.proxy().bytesDownloaded()).isLessThan(size / 10);

    String where = "id BETWEEN 4000 AND 5000 AND a > '8'";
    assertThat(assertSameAsLocal("wide.parquet", file -> Load.from(file).where(where)).decisions())
        .contains("the condition rules out 38 of 40 row groups by their statistics");
    assertThat(bucket.proxy().bytesDownloaded()).isLessThan(size / 10);

    assertSameAsLocal(
        "wide.parquet",
        file -> Load.query("SELECT max(w.a) FROM '%s' w WHERE w.id >= 79000".formatted(file)));
    assertThat(bucket.proxy().bytesDownloaded()).isLessThan(size / 20);
  }

  @Test
  void neverLeavesOutWhatAQuerySeesWithoutItsName() throws IOException {
    put("s.parquet", "SELECT range AS id, range % 2 AS odd, 'x' AS note FROM range(4)", "");
    for (String query :
        List.of(
            "SELECT t FROM '%s' t WHERE id < 3",
            "SELECT s.to_json() AS j, id FROM '%s'",
            "SELECT #2 AS second FROM '%s'",
            "SELECT q FROM '%s' t(p, q)",
            "SELECT id FROM '%s' NATURAL JOIN (VALUES (1)) v(odd) ORDER BY id",
            "SELECT note.upper() AS u FROM '%s'",
            "SELECT count(*) AS n FROM '%s'",
            "SELECT id FROM '%s' WHERE id > 7 AND odd = 0 OR odd = 1 ORDER BY id")) {
      assertSameAsLocal("s.parquet", file -> Load.query(query.formatted(file)));
    }
    assertSameAsLocal("s.parquet", file -> Load.from(file).select("* EXCLUDE (id)"));
    assertSameAsLocal("s.parquet", file -> Load.from(file).select("unnamed_subquery AS whole"));
  }

  @Test
  void rulesOutNoRowThatTheConditionKeeps() throws IOException {
    put(
        "p.parquet",
        """
        SELECT range AS id, range::VARCHAR AS text, (range / 4)::DECIMAL(30, 2) AS amount,
          if(range = 7, 'nan'::DOUBLE, range) AS real, DATE '2031-01-01' + (range // 100)::INT AS day,
          (TIMESTAMP '2031-01-01' + to_minutes(range))::TIMESTAMP_MS AS moment, {a: 1, b: [range]} AS nest,
          range::UBIGINT + 9223372036854773000 AS huge FROM range(6144)
        """,
        SMALL_GROUPS);
    for (String where :
        List.of(
            "amount <= 512",
            "id IN (2047, 1)",
            "day = DATE '2031-01-21'",
            "moment >= '2031-01-03 20:15:00'",
            "huge > 9223372036854777000",
            "id < 0")) {
      assertThat(assertSameAsLocal("p.parquet", file -> Load.from(file).where(where)).decisions())
          .as(where)
          .anyMatch(decision -> decision.contains("rules out"));
    }
    for (String where : List.of("text = 999", "real > 9000", "id <> 5", "id < 5 IS false")) {
      assertSameAsLocal("p.parquet", file -> Load.from(file).where(where));
    }
  }

  @Test
  void mergesFilesAsLocalOnesAreMerged() throws IOException {
    put(
        "t/y=1/a.parquet",
        "SELECT 1::INT AS n, uuid() AS u, MAP {'k': [1.5]} AS m, 'infinity'::TIMESTAMPTZ AS at, '{\"a\":1.10}'::JSON AS j, '\\xff'::BLOB AS b",
        "");
    put("t/y=2/b.parquet", "SELECT 'new' AS extra, 5000000000 AS N", "");
    assertSameAsLocal("t/", Load::from);
    assertSameAsLocal("t/", file -> Load.from(file).select("extra, y"));
    put("t/y=3/c.parquet", "SELECT 1::VARIANT AS v", "");
    assertSameAsLocal("t/", file -> Load.from(file).select("v::VARCHAR AS v, n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"int96", "int96-*", "only-null", "twins"})
  void readsOtherWritersFilesAsLocalOnes(String name) throws IOException {
    Path samples = Path.of("../../library/src/test/resources/dev/waybill/files/source");
    try (DirectoryStream<Path> files = Files.newDirectoryStream(samples, name + ".parquet")) {
      for (Path file : files) {
        String key = file.getFileName().toString();
        bucket.put(key, Files.readAllBytes(Files.copy(file, folder.resolve(key))));
      }
    }
    assertSameAsLocal(name + ".parquet", Load::from);
  }

  @Test
  void namesTheRowOfARefusedValue() throws IOException {
    put(
        "n.parquet",
        "SELECT if(range = 5000, 999, 1) AS n, range AS id FROM range(6144)",
        SMALL_GROUPS);
    sql("CREATE TABLE t (n TINYINT, id BIGINT)");
    assertThat(
            refusal(
                ErrorCode.VALUE_REFUSED,
                into(Load.from(bucket.url("n.parquet")), "t").where("id > 4500")))
        .contains("n.parquet row 5001");
  }

  @Test
  void refusesWhatCannotFitOrIsCutOrChanges() throws IOException {
    Path file = put("wide.parquet", WIDE + " LIMIT 20000", "");
    Load load = into(Load.from(bucket.url("wide.parquet")), "t");
    assertThat(refusal(ErrorCode.LIMIT_EXCEEDED, load.tempLimit(MEGABYTE)))
        .contains("a row group of s3://", "--temp-limit 1MB");
    assertThat(bucket.proxy().bytesDownloaded()).isLessThan(MEGABYTE);

    byte[] cut = Arrays.copyOf(Files.readAllBytes(file), 500_000);
    bucket.proxy().before("(?i)range: bytes=4-", 1, () -> bucket.put("wide.parquet", cut));
    assertThat(refusal(ErrorCode.SOURCE_FAILED, load.tempLimit(64 * MEGABYTE)))
        .contains("changed while it was being read");
    assertThat(refusal(ErrorCode.MALFORMED_INPUT, load)).contains("cannot be read as Parquet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"big.csv", "big.jsonl.gz"})
  void streamsTextOfTenTimesTheLimitThoughALateValueWidens(String key) throws IOException {
    put(
        key,
        "SELECT if(range = 99999, 0.25::VARCHAR, range::VARCHAR)::JSON AS n, repeat('x', 100) AS text FROM range(100000)",
        key.contains("json") ? "(FORMAT json)" : "");
    assertThat(peakScratch(into(Load.from(bucket.url(key)), "t").tempLimit(MEGABYTE)))
        .isLessThan(MEGABYTE / 16);
    assertThat(sql("SELECT count(*) || ' ' || sum(n) FROM t"))
        .containsExactly("100000 4999850001.2500");
  }

  @Test
  void theLimitHoldsForCopiesAndForSpilling() throws IOException {
    Path file = put("wide.parquet", WIDE + " LIMIT 20000", "");
    Path packed = folder.resolve("wide.parquet.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      Files.copy(file, out);
    }
    assertThat(refusal(ErrorCode.LIMIT_EXCEEDED, into(Load.from(packed), "t").tempLimit(MEGABYTE)))
        .contains("the copy of");
    Load sort = Load.query("SELECT repeat('x', 500) || range AS s FROM range(400000) ORDER BY s");
    assertThat(
            refusal(
                ErrorCode.LIMIT_EXCEEDED,
                into(sort, "t").memory(64 * MEGABYTE).tempLimit(MEGABYTE)))
        .contains("--temp-limit");
  }
}
