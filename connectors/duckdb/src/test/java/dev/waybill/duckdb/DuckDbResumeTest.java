package dev.waybill.duckdb;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.testkit.DuckDbTestTarget;
import dev.waybill.testkit.ResumeSuite;
import java.util.List;
import org.junit.jupiter.api.Test;

class DuckDbResumeTest extends ResumeSuite {
  @Override
  protected DuckDbTestTarget target() {
    return new DuckDbTestTarget(folder.resolve("shop.duckdb"));
  }

  @Override
  protected List<String> leftovers() {
    return target()
        .query(
            "SELECT table_name FROM duckdb_tables() WHERE table_name LIKE '%kept%' UNION ALL SELECT table_name FROM _waybill.parts");
  }

  @Test
  void whatCannotBeResumedIsRefusedWithTheReason() {
    String target = target().location();
    assertThatThrownBy(Load.from("-").to(target).resume()::run).hasMessageContaining("a pipe");
    assertThatThrownBy(Load.query("SELECT 1").to(target).resume()::run)
        .hasMessageContaining("a query");
    assertThatThrownBy(Load.from("a.csv").to(target).table("t_{uuid}").resume()::run)
        .hasMessageContaining("{uuid}");
    assertThatThrownBy(Load.from("a.csv").to(folder.resolve("t.parquet").toString()).resume()::run)
        .hasMessageContaining("--resume does not work with");
  }
}
