package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Cancellation;
import dev.waybill.api.Waybill;
import dev.waybill.api.target.Target;
import dev.waybill.engine.duckdb.DuckDbTarget;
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

    try (Session session =
            new Session(Resources.of(1, null, null, null), false, new Cancellation());
        Target target = new DuckDbTarget(file, false, session)) {
      assertThat(EarlierLoads.has(target, "night", committed)).isTrue();
      assertThat(EarlierLoads.has(target, "night", other)).isFalse();
    }
  }
}
