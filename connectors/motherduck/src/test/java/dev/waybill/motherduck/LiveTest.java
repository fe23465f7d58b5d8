package dev.waybill.motherduck;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.History;
import dev.waybill.Load;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.testkit.EdgeValues;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * Runs against the real service, and leaves the database {@code waybill_live_test} there. The token
 * has a variable of its own, so that no one's everyday token starts it by accident.
 */
@EnabledIfEnvironmentVariable(
    named = "WAYBILL_TEST_MOTHERDUCK_TOKEN",
    matches = ".+",
    disabledReason = "needs a MotherDuck token")
class LiveTest {
  private static final String DATABASE =
      "waybill_live_test?motherduck_token=" + System.getenv("WAYBILL_TEST_MOTHERDUCK_TOKEN");

  @Test
  void byTheNativeClient() {
    loadMergeAndVerify("md:" + DATABASE);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "WAYBILL_TEST_MOTHERDUCK_HOST", matches = ".+")
  void byThePostgresEndpoint() {
    loadMergeAndVerify("md+pg://" + System.getenv("WAYBILL_TEST_MOTHERDUCK_HOST") + "/" + DATABASE);
  }

  private static void loadMergeAndVerify(String target) {
    String columns =
        EdgeValues.all().stream()
            .map(edges -> edges.sql(edges.values().get(0)))
            .collect(joining(", "));
    String named =
        IntStream.range(0, EdgeValues.all().size()).mapToObj(i -> ", v" + i).collect(joining());
    IntFunction<Load> load =
        rows ->
            Load.query(
                    "FROM (SELECT range, %s FROM range(%s)) AS edges(id%s)"
                        .formatted(columns, rows, named))
                .to(target)
                .table("edges");
    load.apply(1000).mode(Mode.REPLACE).verifyValues().run();
    Waybill merged = load.apply(1001).mode(Mode.MERGE).key("id").run();
    assertThat(merged.tables().get(0).merged()).isEqualTo(new MergeCounts(1, 0, 1000));
    assertThat(load.apply(1001).verify()).singleElement().matches(Comparison::equal);
    assertThat(History.of(target, 1)).singleElement().asString().contains(merged.loadId());
  }
}
