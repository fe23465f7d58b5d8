package dev.waybill.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.testkit.SqlSourceTestBase;
import dev.waybill.testkit.SqlTestSource;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IcebergSourceTest extends SqlSourceTestBase {
  private final TestCatalog catalog;
  private final MirroredCatalog source;

  IcebergSourceTest(@TempDir Path folder) {
    catalog = new TestCatalog(folder.resolve("warehouse"));
    source = new MirroredCatalog(folder, catalog);
  }

  @Override
  protected SqlTestSource source() {
    return source;
  }

  /** A view's SQL is another engine's. */
  @Test
  void aViewIsRefused() {
    execute("CREATE TABLE t (id INTEGER)", "CREATE VIEW big AS FROM t");
    assertThat(refusal(load().fromTable("big")).code()).isEqualTo(ErrorCode.SOURCE_NOT_FOUND);
  }

  @Test
  void tablesThatChangeWhileTheyAreLookedUpAreOfOneMoment() {
    execute("CREATE TABLE a (id INTEGER)", "CREATE TABLE b (id INTEGER)");
    Load load = load().jobs(1);
    AtomicBoolean changed = new AtomicBoolean();
    catalog.meddler =
        (request, response, server) -> {
          if (request.getRequestURI().endsWith("/tables/b") && !changed.getAndSet(true)) {
            Stream.of("a", "b")
                .map(catalog::table)
                .forEach(table -> Rows.append(table, Rows.of(table.schema(), 1)));
          }
          server.run();
        };
    load.run();
    assertThat(copy().query("FROM a UNION ALL FROM b")).containsExactly("1", "1");
  }

  @Test
  void tablesThatKeepChangingAreRefusedWithATimeThatLoadsThem() {
    execute("CREATE TABLE a (id INTEGER)", "CREATE TABLE b (id INTEGER)");
    Load load = load().jobs(1);
    catalog.meddler =
        (request, response, server) -> {
          if (request.getRequestURI().endsWith("/tables/b")) {
            Stream.of("a", "b")
                .map(catalog::table)
                .forEach(table -> Rows.append(table, Rows.of(table.schema(), 1)));
          }
          server.run();
        };

    String refusal = catchThrowable(load::run).getMessage();
    load.lakeOptions(new LakeOptions(null, null, null, refusal.replaceFirst(".*--at ", ""))).run();

    assertThat(copy().query("FROM a")).isNotEmpty().isEqualTo(copy().query("FROM b"));
  }
}
