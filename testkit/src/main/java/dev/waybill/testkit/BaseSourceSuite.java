package dev.waybill.testkit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every source must do, whether or not it speaks SQL. A connector's test extends this, or
 * {@link SourceSuite} for a database. Each test starts with an empty source and fills one table,
 * whose rows go to a DuckDB file.
 */
@Timeout(120)
public abstract class BaseSourceSuite {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  private Path folder;

  /**
   * Adds rows to a table, which the first call creates, with no code of Waybill's. Columns are
   * INTEGER or VARCHAR, or have a type of {@link #edgeValues}.
   */
  protected abstract void fill(String table, TestRows rows);

  /** A load that reads the table, and has no target yet. */
  protected abstract Load from(String table);

  /** Those of {@link EdgeValues#all} that the source can hold, or the values that it can. */
  protected abstract List<EdgeValues> edgeValues();

  /** Whether a table has columns of its own. Otherwise only its rows tell them. */
  protected boolean declaresColumns() {
    return true;
  }

  /** Whether {@link #fill} still works after a load. */
  protected boolean growsBetweenLoads() {
    return true;
  }

  protected final DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  protected static LoadException refusal(Load load) {
    return TargetSuite.refusal(load);
  }

  /** The names of the columns of a table of {@link #copy}. */
  protected final List<@Nullable String> columns(String table) {
    return copy()
        .query(
            "SELECT column_name FROM duckdb_columns() WHERE table_name = %s ORDER BY column_index"
                .formatted(DuckDbSql.literal(table)));
  }

  private Load loadOf(String table) {
    return from(table).to(copy().location()).jobs(2);
  }

  /** Fills {@code t} with rows whose ids run from the first to the last. */
  private void fillNumbered(int first, int last) {
    fill(
        "t",
        new TestRows(
            """
            SELECT i::INTEGER AS id, (i * 10)::INTEGER AS qty, 'n' || i AS note
            FROM generate_series(%s, %s) numbers(i)"""
                .formatted(first, last)));
  }

  private void assertHasRows(long last) {
    assertThat(
            copy()
                .query(
                    """
                    SELECT concat_ws(' ', count(*), count(DISTINCT id), max(id),
                      count_if(qty = id * 10 AND note = 'n' || id)) FROM t"""))
        .containsExactly("%1$s %1$s %1$s %1$s".formatted(last));
  }

  @Test
  protected void everyRowArrivesOnceWithSeveralJobs() {
    for (int first = 1; first < 21_000; first += 7000) {
      fillNumbered(first, first + 6999);
    }

    TableReport report = loadOf("t").jobs(4).run().tables().get(0);

    assertHasRows(21_000);
    assertThat(List.of(report.rowsRead(), report.rowsLoaded())).containsOnly(21_000L);
  }

  @Test
  protected void edgeValuesArriveUnchanged() {
    List<EdgeValues> edges = edgeValues();
    // A column for each type. The last row is all NULL.
    int count = edges.stream().mapToInt(edge -> edge.values().size()).max().orElseThrow() + 1;
    String query =
        IntStream.range(0, count)
            .mapToObj(
                row ->
                    IntStream.range(0, edges.size())
                        .mapToObj(i -> "%s AS v%s".formatted(value(edges.get(i), row), i))
                        .collect(joining(", ", "SELECT " + row + " AS id, ", "")))
            .collect(joining(" UNION ALL "));
    fill("t", new TestRows(query));

    loadOf("t").run();

    for (int i = 0; i < edges.size(); i++) {
      // As text, so that a wider type of the same kind passes and a changed value does not.
      String text = "SELECT v%s::VARCHAR FROM (%s) ORDER BY id";
      assertThat(copy().query(text.formatted(i, "FROM t")))
          .as("%s", edges.get(i))
          .isEqualTo(copy().query(text.formatted(i, query)));
    }
  }

  private static String value(EdgeValues edge, int row) {
    return row < edge.values().size() ? edge.sql(edge.values().get(row)) : "NULL";
  }

  @Test
  protected void anEmptyTableArrivesWithItsColumns() {
    fillNumbered(1, 0);
    Load load = loadOf("t");
    if (!declaresColumns()) {
      load = load.type("id", "INTEGER").type("qty", "INTEGER").type("note", "VARCHAR");
    }

    load.run();

    assertThat(columns("t")).containsExactlyInAnyOrder("id", "qty", "note");
    assertThat(copy().query("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  protected void oddNamesStayAsTheyAre() {
    String table = "Order \"Lines\"; `é` --";
    List<String> names = List.of("select", "it's ? {a} 100%", "Größe \"x\" `y` [z]");
    fill(
        table,
        new TestRows("FROM (VALUES (1, 2, 3)) v(%s)".formatted(DuckDbSql.identifiers(names))));

    loadOf(table).run();

    assertThat(copy().tables()).containsExactly(table);
    assertThat(columns(table)).containsSequence(names);
    assertThat(
            copy()
                .query(
                    "SELECT concat(%s) FROM %s"
                        .formatted(DuckDbSql.identifiers(names), DuckDbSql.identifier(table))))
        .containsExactly("123");
  }

  @Test
  protected void selectAndWhereChooseColumnsAndRows() {
    fillNumbered(1, 3);

    TableReport report =
        loadOf("t").select("id, qty * 2 AS twice").where("id = 1 OR id = 3").run().tables().get(0);

    assertThat(report.rowsRead()).isEqualTo(2);
    assertThat(columns("t")).containsExactly("id", "twice");
    assertThat(copy().query("SELECT twice FROM t ORDER BY id")).containsExactly("20", "60");
  }

  @Test
  protected void aDryRunPlansTheTableAndWritesNothing() {
    fillNumbered(1, 3);

    assertThat(loadOf("t").dryRun().run().tables()).hasSize(1);

    assertThat(copy().tables()).isEmpty();
  }

  @Test
  protected void verifyTellsACopyFromOneThatDiffers() {
    fillNumbered(1, 3);
    loadOf("t").run();

    assertThat(loadOf("t").verify()).extracting(Comparison::equal).containsExactly(true);
    copy().execute("UPDATE t SET note = 'changed' WHERE id = 2");
    assertThat(loadOf("t").verify()).extracting(Comparison::equal).containsExactly(false);
  }

  @Test
  protected void aCursorLoadsOnlyWhatIsNew() {
    assumeTrue(growsBetweenLoads(), "the test's source is written once");
    fillNumbered(1, 3);
    Load load = loadOf("t").mode(Mode.APPEND).cursor("id");
    load.run();
    fillNumbered(4, 5);

    assertThat(load.run().tables().get(0).rowsLoaded()).isEqualTo(2);
    assertThat(load.run().tables().get(0).rowsLoaded()).isZero();

    assertHasRows(5);
  }

  @Test
  protected void aFailureHalfWayPublishesNothing() {
    fill(
        "t",
        new TestRows(
            "SELECT i::INTEGER AS id, if(i = 4000, 'bad', '7') AS note FROM range(5000) numbers(i)"));
    copy().execute("CREATE TABLE t AS SELECT -1 AS id, 0 AS note");

    for (Mode mode : List.of(Mode.APPEND, Mode.REPLACE)) {
      LoadException refusal =
          refusal(loadOf("t").select("id, note").type("note", "INTEGER").mode(mode));

      assertThat(refusal.code()).isEqualTo(ErrorCode.VALUE_REFUSED);
      assertThat(refusal).hasMessageContainingAll("note", "bad");
      assertThat(copy().tables()).containsExactly("t");
      assertThat(copy().query("SELECT id FROM t")).containsExactly("-1");
    }
  }

  @Test
  protected void aCancelledLoadPublishesNothing() {
    fillNumbered(1, 3);
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();

    assertThat(refusal(loadOf("t").cancellation(cancellation)).code())
        .isEqualTo(ErrorCode.CANCELLED);
    assertThat(copy().tables()).isEmpty();
  }
}
