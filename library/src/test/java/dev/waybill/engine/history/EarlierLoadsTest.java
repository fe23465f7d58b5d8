package dev.waybill.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Waybill;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.target.Target;
import dev.waybill.duckdb.DuckDbConnector;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class EarlierLoadsTest {
  @Test
  void aLostCommitIsSettledOnlyByTheWaybillOfThatVeryRun(@TempDir Path folder) {
    Path file = folder.resolve("shop.duckdb");
    Load load = Load.query("SELECT 1 AS id").to(file.toString()).loadId("night");
    Waybill committed = load.table("a").run();
    Waybill other = load.table("b").dryRun().run();

    try (LoadScope session =
            new LoadScope(Resources.of(1, null, null, null), false, new Cancellation());
        Target target =
            new DuckDbConnector()
                .openTarget(
                    TargetRequest.of(Location.of(file.toString()), Mode.APPEND),
                    session.context())) {
      assertThat(EarlierLoads.has(target.history(), "night", committed)).isTrue();
      assertThat(EarlierLoads.has(target.history(), "night", other)).isFalse();
    }
  }
}
