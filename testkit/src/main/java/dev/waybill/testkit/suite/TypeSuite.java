package dev.waybill.testkit.suite;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.convert.Conversions;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Values of every type arrive unchanged, or are refused. */
abstract class TypeSuite extends TargetSuite {
  TypeSuite(TargetConformance system, Route route) {
    super(system, route);
  }

  @Test
  void anEdgeValueThatTheTargetCannotHoldIsRefused() {
    for (EdgeValues edges : EdgeValues.all()) {
      for (String value : edges.values()) {
        if (target().refuses(edges.type(), value)) {
          LoadException refusal =
              refusal(load("SELECT 1 AS id, %s AS v".formatted(edges.sql(value))));
          assertThat(refusal.code().category())
              .as("%s %s", edges, value)
              .isEqualTo(ErrorCode.Category.DATA);
        }
      }
    }
    assertThat(target().tables()).isEmpty();
  }

  @Test
  void allOtherEdgeValuesArriveUnchanged() {
    List<EdgeValues> held = EdgeValues.all().stream().map(this::held).toList();
    List<ColumnMapping> mappings = run(load(EdgeValues.table(held)).dryRun()).columns();
    // One column that needs converting would send all the others through SQL with it.
    Map<Boolean, List<EdgeValues>> byNeed =
        held.stream()
            .collect(
                partitioningBy(
                    edges -> {
                      ColumnMapping mapping = mappings.get(1 + held.indexOf(edges));
                      return Conversions.needsNoWork(mapping.sourceType(), mapping.delivered());
                    }));
    byNeed.forEach((direct, columns) -> assertArrive(direct ? "direct" : "converted", columns));
  }

  private EdgeValues held(EdgeValues edges) {
    return new EdgeValues(
        edges.type(),
        edges.values().stream().filter(value -> !target().refuses(edges.type(), value)).toList());
  }

  private void assertArrive(String table, List<EdgeValues> columns) {
    if (columns.isEmpty()) {
      return;
    }
    String query = EdgeValues.table(columns);
    long rows = run(load(query).table(table).mode(Mode.REPLACE)).rowsLoaded();
    if (appends()) {
      load("SELECT * REPLACE (id + 100 AS id) FROM (%s)".formatted(query))
          .table(table)
          .mode(Mode.APPEND)
          .run();
    }
    for (int column = 0; column < columns.size(); column++) {
      EdgeValues edges = columns.get(column);
      List<@Nullable String> expected = new ArrayList<>();
      for (int row = 0; row < (appends() ? 2 : 1) * rows; row++) {
        int index = (int) (row % rows);
        expected.add(index < edges.values().size() ? edges.values().get(index) : null);
      }
      List<@Nullable String> back =
          target().values(new TableName(null, table), "v" + column, edges.type());
      assertThat(canonical(edges, back)).as("%s", edges).isEqualTo(canonical(edges, expected));
    }
  }

  /** The values as DuckDB spells them. */
  private static List<@Nullable String> canonical(EdgeValues edges, List<@Nullable String> values) {
    if (edges.type().kind() == TypeKind.JSON) {
      return values.stream().map(value -> value == null ? null : value.replace(" ", "")).toList();
    }
    return Judge.query(
        values.stream()
            .map(value -> value == null ? "NULL" : edges.sql(value) + "::VARCHAR")
            .collect(joining(", ", "SELECT unnest([", "])")));
  }

  @Test
  void whatWasLoadedIsVerifiedByValue() {
    String columns =
        EdgeValues.all().stream()
            .filter(edges -> !target().refuses(edges.type(), edges.values().get(0)))
            .map(
                edges ->
                    ", %s AS %s"
                        .formatted(
                            edges.sql(edges.values().get(0)),
                            DuckDbSql.identifier("v" + EdgeValues.all().indexOf(edges))))
            .collect(joining());
    String query = "SELECT range::INTEGER AS id%s FROM range(3)".formatted(columns);

    load(query).verifyValues().run();

    assertThat(load(query).verify()).singleElement().matches(Comparison::equal);
    assertThat(load(query).select("* REPLACE (id + 1 AS id)").verify().get(0).differingColumns())
        .singleElement()
        .asString()
        .isEqualToIgnoringCase("id");
  }

  @Test
  void typesWithoutALayoutKeepTheirValues() {
    load("SELECT 1 AS id, union_value(n := 9007199254740993)::UNION(n BIGINT, s VARCHAR) AS u, (7, 'x') AS p, {a: 1.25}::VARIANT AS w")
        .run();

    assertThat(
            Stream.of("u", "p", "w")
                .map(column -> target().values(TABLE, column, DataType.JSON).get(0)))
        .satisfiesExactly(
            u -> assertThat(u).contains("9007199254740993"),
            p -> assertThat(p).contains("7", "x"),
            w -> assertThat(w).contains("1.25"));
  }
}
