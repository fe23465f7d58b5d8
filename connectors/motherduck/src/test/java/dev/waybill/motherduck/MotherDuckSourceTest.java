package dev.waybill.motherduck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testkit.SqlSourceTestBase;
import dev.waybill.testkit.SqlTestSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MotherDuckSourceTest extends SqlSourceTestBase {
  @RegisterExtension final StandIn service = new StandIn(StandIn.NATIVE);

  @Override
  protected SqlTestSource source() {
    return service.asSource();
  }

  @Test
  void aViewsRowsAreCopiedAsATable() {
    execute("CREATE TABLE t AS SELECT 1 AS id", "CREATE VIEW seen AS FROM t");

    load().run();

    assertThat(copy().tables()).containsExactly("seen", "t");
    assertThat(copy().read("FROM seen")).containsExactly("1");
  }

  @Test
  void aQuerysColumnsOfOneNameAreBothKept() {
    execute("CREATE TABLE t AS SELECT 1 AS id");

    load().withQuery("SELECT id, id + 2 AS id FROM t").table("t").run();

    assertThat(copy().read("SELECT concat(id, ' ', id_1) FROM t")).containsExactly("1 3");
  }
}
