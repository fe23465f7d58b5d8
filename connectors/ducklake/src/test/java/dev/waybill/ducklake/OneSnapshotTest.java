package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.Loads;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogDialect;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneSnapshotTest {
  private final TestLake lake;

  OneSnapshotTest(@TempDir Path folder) {
    lake = new TestLake(CatalogDialect.SQLITE, folder);
  }

  private List<Load> night(int first) {
    return List.of(
        lake.append("SELECT range AS id FROM range(%s, %<s + 20)".formatted(first))
            .loadId("rows from " + first),
        lake.append("SELECT count(*) AS id FROM t").table("total").mode(Mode.REPLACE));
  }

  @Test
  void laterLoadsReadWhatEarlierOnesHaveNotCommitted() {
    assertThat(Loads.inOneSnapshot(night(0))).extracting(Waybill::snapshot).containsExactly(1L, 1L);
    Loads.inOneSnapshot(night(20));
    assertThat(lake.snapshots()).containsExactly(0L, 1L, 2L);
    assertThat(lake.values(new TableName(null, "total"), "id", DataType.BIGINT))
        .containsExactly("40");
    Loads.inOneSnapshot(night(20));
    assertThat(lake.summary("count(*)")).as("its load id is taken").isEqualTo("40");
  }

  @Test
  void aFailureOfTheLastLeavesNothingOfTheFirst() {
    Loads.inOneSnapshot(night(0));
    List<Load> loads = night(20);
    loads.get(1).check("id < 30");
    assertThatThrownBy(() -> Loads.inOneSnapshot(loads)).hasMessageContaining("id < 30");
    assertThat(lake.snapshots()).containsExactly(0L, 1L);
    assertThat(lake.tables()).containsExactlyInAnyOrder("t", "total");
    assertThat(lake.leftovers()).isEmpty();
  }

  @Test
  void twoLoadsOfOneTableAreRefused() {
    assertThatThrownBy(
            () ->
                Loads.inOneSnapshot(
                    List.of(lake.append("SELECT 1 AS id"), lake.append("SELECT 2 AS id"))))
        .hasMessageContaining("writes table t too");
    assertThat(lake.files()).isEmpty();
  }
}
