package dev.waybill.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.History;
import dev.waybill.JsonWaybill;
import dev.waybill.Load;
import dev.waybill.api.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a replace says of the old rows where it is no plain load into a table. */
final class RowsRemovedTest {
  @TempDir Path folder;

  private Load replace(int rows, String target) {
    return Load.query("SELECT range AS id FROM range(%s)".formatted(rows))
        .to(folder + "/" + target)
        .table("t")
        .mode(Mode.REPLACE);
  }

  private static @Nullable Long removed(Load load) {
    return load.run().tables().get(0).rowsRemoved();
  }

  @Test
  void theHistoryHasTheCountAndTheNotice() {
    replace(3, "shop.duckdb").run();
    replace(0, "shop.duckdb").run();

    assertThat(History.of(folder + "/shop.duckdb", 1).get(0))
        .contains("\"rows_removed\":3", "no rows came, so table t is now empty; it had 3 rows");
  }

  @Test
  void anotherProgramsFileIsCountedOrSaidToBeUnknown() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "id\r\n\"1\n1\"\r\n2");
    Files.writeString(folder.resolve("t.parquet"), "damaged");

    assertThat(removed(replace(1, "t.csv"))).isEqualTo(2);
    assertThat(JsonWaybill.of(replace(1, "t.parquet").run())).contains("\"rows_removed\":null");
  }

  @Test
  void publishingCountsWhatTheNameHad() {
    String files = folder + "/files/";
    replace(3, "views.duckdb").via(files).publishViews().run();
    replace(4, "tables.duckdb").via(files).publishTables().run();
    replace(1, "exports/").run();

    assertThat(removed(replace(2, "views.duckdb").via(files).publishViews())).isEqualTo(3);
    assertThat(removed(replace(2, "tables.duckdb").via(files).publishTables())).isEqualTo(4);
    assertThat(
            removed(
                Load.from(folder + "/exports/t/")
                    .to(folder + "/views.duckdb")
                    .mode(Mode.REPLACE)
                    .publishViews()))
        .isEqualTo(2);
  }
}
