package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.ducklake.catalog.CatalogDialect;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What snapshots did, and queries of several. */
class ChangesTest {
  private final Path folder;
  private final TestLake lake;

  ChangesTest(@TempDir Path folder) {
    this.folder = folder;
    lake = new TestLake(CatalogDialect.SQLITE, folder);
    lake.append("SELECT range AS id, 0 AS v FROM range(100)").run();
  }

  private Load merge(int from, int to) {
    return lake.append("SELECT range AS id, 1 AS v FROM range(%s, %s)".formatted(from, to))
        .mode(Mode.MERGE)
        .key("id");
  }

  @Test
  void twoMergesShareOneDeleteFileAndShowOnlyTheirUpdates() {
    merge(0, 20).run();
    merge(20, 40).run();
    assertThat(
            lake.select(
                "SELECT snapshot_id, change_type, min(rowid), max(id), count(*) FROM table_changes('t', 2, 3) GROUP BY ALL ORDER BY ALL"))
        .containsExactly(
            "2|update_postimage|0|19|20",
            "2|update_preimage|0|19|20",
            "3|update_postimage|20|39|20",
            "3|update_preimage|20|39|20");
    assertThat(
            lake.catalog(
                "SELECT begin_snapshot, partial_max, delete_count FROM ducklake_delete_file"))
        .containsExactly("2|3|40");
    CatalogRules.check(lake);
  }

  @Test
  void changesAreALoadsSource() {
    lake.append("SELECT 100 AS id, 7 AS v").mode(Mode.REPLACE).replaceWhere("id >= 99").run();
    Path copy = folder.resolve("copy.duckdb");
    Load.from(lake.location())
        .withQuery(Lake.changes("main.t", "2", null))
        .to(copy)
        .table("feed")
        .run();
    assertThat(TestLake.query("jdbc:duckdb:" + copy, "FROM feed ORDER BY id"))
        .containsExactly("2|99|delete|99|0", "2|100|insert|100|7");
    assertThatThrownBy(() -> lake.select(Lake.changes("t", "2", "9")))
        .hasMessageContaining("no snapshot at \"9\"");
  }

  @Test
  void oneQueryComparesSnapshotsByNumberOrTime() {
    merge(98, 101).evolve().select("*, 'é' AS added").run();
    String first = lake.commands().snapshots().get(1).time().toString();
    for (String past :
        List.of("VERSION => 1", "VERSION => 3 - 2", "TIMESTAMP => '" + first + "'")) {
      assertThat(
              lake.select(
                  "SELECT 'é AT (', t.id, old.v FROM t LEFT JOIN main.\"t\" AS old AT (%s) USING (id) WHERE t.v IS DISTINCT FROM old.v ORDER BY 2"
                      .formatted(past)))
          .containsExactly("é AT (|98|0", "é AT (|99|0", "é AT (|100|null");
    }
    assertThat(lake.select("FROM t AT (VERSION => 1) WHERE t.id = 0")).containsExactly("0|0");
    assertThatThrownBy(() -> lake.select("FROM t AT (VERSION => 0)"))
        .hasMessageContaining("snapshot 0");
  }
}
