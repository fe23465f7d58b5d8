package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.testkit.DuckDbTestTarget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' SQL over a lake, whose tables DuckDB's plans cannot show. */
class LakeSqlTest {
  @TempDir Path folder;
  private String lake;
  private DuckDbTestTarget target;

  @BeforeEach
  void makeLake() {
    lake = "ducklake:" + folder.resolve("l.ducklake");
    target = new DuckDbTestTarget(folder.resolve("t.duckdb"));
    DuckDbTestTarget source = new DuckDbTestTarget(folder.resolve("s.duckdb"));
    source.execute(
        """
        CREATE TABLE g AS
          SELECT range::DECIMAL(38,2) AS a, (range + range % 2)::DECIMAL(38,2) AS b FROM range(10000);
        CREATE VIEW v AS SELECT a, b, a = b AS same FROM g
        """);
    Load.from(source.location()).to(lake).run();
  }

  private List<String> loaded(Load load, String query) {
    load.to(target.location()).table("t").mode(Mode.REPLACE).run();
    return target.query(query);
  }

  @Test
  void wideColumnsAreComparedRightlyInAView() {
    assertThat(loaded(Load.from(lake).fromTable("v"), "SELECT sum(same::INTEGER) FROM t"))
        .containsExactly("5000");
  }

  @Test
  void anotherQueryIsNotSlowedForThat() {
    String query = "SELECT DISTINCT current_setting('debug_verify_vector') AS s FROM g";

    assertThat(loaded(Load.from(lake).withQuery(query), "SELECT lower(s) FROM t"))
        .containsExactly("none");
  }

  @Test
  void aFileThatIsJoinedToATableKeepsItsSpellings() throws Exception {
    Path file = Files.writeString(folder.resolve("a.csv"), "id,code\n1,1.1\n2,1.10\n");
    target.execute("CREATE TABLE t (sku VARCHAR)");
    String query = "SELECT code AS sku FROM '%s' JOIN g ON a = id".formatted(file);

    assertThat(loaded(Load.from(lake).withQuery(query), "FROM t"))
        .containsExactlyInAnyOrder("1.1", "1.10");
  }
}
