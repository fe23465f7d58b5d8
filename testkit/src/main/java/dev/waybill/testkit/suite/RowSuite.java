package dev.waybill.testkit.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.Route;
import dev.waybill.testkit.TestRows;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Every row and value of one table arrives once, or none does. */
abstract class RowSuite extends SourceSuite {
  RowSuite(SourceConformance system, Route route) {
    super(system, route);
  }

  private void assertHasRows(long last) {
    assertThat(
            copy()
                .read(
                    """
                    SELECT concat_ws(' ', count(*), count(DISTINCT id), max(id),
                      count_if(qty = id * 10 AND note = 'n' || id)) FROM t"""))
        .containsExactly("%1$s %1$s %1$s %1$s".formatted(last));
  }

  @Test
  void everyRowArrivesOnceWithSeveralJobs() {
    for (int first = 1; first < 21_000; first += 7000) {
      fillNumbered(first, first + 6999);
    }

    TableReport report = loadOf("t").jobs(4).run().tables().get(0);

    assertHasRows(21_000);
    assertThat(List.of(report.rowsRead(), report.rowsLoaded())).containsOnly(21_000L);
  }

  @Test
  void edgeValuesArriveUnchanged() {
    List<EdgeValues> edges = source().edgeValues();
    String query = EdgeValues.table(edges);
    fill("t", new TestRows(query));

    loadOf("t").run();

    for (int i = 0; i < edges.size(); i++) {
      // As text, so that a wider type of the same kind passes and a changed value does not.
      String text =
          edges.get(i).type().scale() > 0
              // An inferred decimal has room for more places.
              ? "SELECT rtrim(v%s::VARCHAR, '0') FROM (%s) ORDER BY id"
              : "SELECT v%s::VARCHAR FROM (%s) ORDER BY id";
      assertThat(copy().read(text.formatted(i, "FROM t")))
          .as("%s", edges.get(i))
          .isEqualTo(Judge.query(text.formatted(i, query)));
    }
  }

  @Test
  void anEmptyTableArrivesWithItsColumns() {
    fillNumbered(1, 0);
    Load load = loadOf("t");
    if (!source().declaresColumns()) {
      load = load.type("id", "INTEGER").type("qty", "INTEGER").type("note", "VARCHAR");
    }

    load.run();

    assertThat(columns("t")).containsExactlyInAnyOrder("id", "qty", "note");
    assertThat(copy().read("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void oddNamesStayAsTheyAre() {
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
                .read(
                    "SELECT concat(%s) FROM %s"
                        .formatted(DuckDbSql.identifiers(names), DuckDbSql.identifier(table))))
        .containsExactly("123");
  }

  @Test
  void selectAndWhereChooseColumnsAndRows() {
    fillNumbered(1, 3);

    TableReport report =
        loadOf("t").select("id, qty * 2 AS twice").where("id = 1 OR id = 3").run().tables().get(0);

    assertThat(report.rowsRead()).isEqualTo(2);
    assertThat(columns("t")).containsExactly("id", "twice");
    assertThat(copy().read("SELECT twice FROM t ORDER BY id")).containsExactly("20", "60");
  }

  @Test
  void aCursorLoadsOnlyWhatIsNew() {

    fillNumbered(1, 3);
    Supplier<Load> load = () -> loadOf("t").mode(Mode.APPEND).cursor("id");
    load.get().run();
    fillNumbered(4, 5);

    assertThat(load.get().run().tables().get(0).rowsLoaded()).isEqualTo(2);
    assertThat(load.get().run().tables().get(0).rowsLoaded()).isZero();

    assertHasRows(5);
  }

  @Test
  void aFailureHalfWayPublishesNothing() {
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
      assertThat(copy().read("SELECT id FROM t")).containsExactly("-1");
    }
  }
}
