package dev.waybill.ducklake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Load;
import dev.waybill.api.Mode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.testkit.Judge;
import dev.waybill.testkit.LakeReader;
import dev.waybill.testkit.PgBouncer;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A catalog in a PostgreSQL database that others use too. */
class SharedCatalogServerTest {
  private final Database database = PostgresServer.shared().newDatabase();
  @TempDir Path folder;

  private Load oneRow(String url) {
    return Load.query("SELECT 1 AS id")
        .to("ducklake:" + url)
        .lakeOptions(new LakeOptions(folder.resolve("data") + "/", null, null, null))
        .table("t");
  }

  @Test
  void aPoolOfOneConnectionServesItAndStaysAsItWas() throws IOException {
    try (PgBouncer pooler = new PgBouncer(PostgresServer.shared(), 1, Map.of(), Map.of())) {
      Set<String> before = pooler.state(database);
      oneRow(pooler.in(database.url())).run();
      oneRow(pooler.in(database.url())).mode(Mode.APPEND).run();
      assertThat(pooler.state(database)).containsExactlyElementsOf(before);
    }
    assertThat(
            Judge.query(
                "SELECT count(*) FROM (%s)"
                    .formatted(
                        new LakeReader(database.jdbcUrl(), folder.resolve("data")).rows("t"))))
        .containsExactly("2");
  }

  @Test
  void noCatalogIsCreatedWhereItWouldHaltSubscribers() {
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    assertThatThrownBy(oneRow(database.url())::run)
        .hasMessageContaining("publication \"everything\"");
    assertThat(database.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
        .isEmpty();
  }
}
