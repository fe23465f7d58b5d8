package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Mode;
import dev.waybill.testkit.TargetTestBase;
import dev.waybill.testkit.TestTarget;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EndpointRepeatingTest extends TargetTestBase {
  @RegisterExtension final StandIn service = new StandIn(StandIn.ENDPOINT);

  @Override
  protected TestTarget target() {
    return service;
  }

  @Test
  void aMergeComparesKeysByTheirCollation() {
    Function<String, Load> merge =
        rows ->
            Load.query("FROM (VALUES %s) v(k, v)".formatted(rows))
                .to(service.location())
                .table("t")
                .mode(Mode.MERGE)
                .key("k");
    merge.apply("('abc', 1)").run();
    service.execute(
        "CREATE OR REPLACE TABLE t (k TEXT COLLATE nocase, v INT); INSERT INTO t VALUES ('abc', 1)");

    assertThat(StandIn.refusal(merge.apply("('ABC', 2), ('Abc', 3)")).code())
        .isEqualTo(ErrorCode.DUPLICATE_KEY);
    merge.apply("('ABC', 2), ('new', 3)").run();
    assertThat(service.query("SELECT k || v FROM t ORDER BY v")).containsExactly("ABC2", "new3");
  }
}
