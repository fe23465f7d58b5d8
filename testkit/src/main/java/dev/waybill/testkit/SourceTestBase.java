package dev.waybill.testkit;

import dev.waybill.Load;
import dev.waybill.api.LoadException;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What tests of a source share. Its rows go to a DuckDB file. */
@Timeout(120)
public abstract class SourceTestBase {
  @SuppressWarnings("NullAway.Init")
  @TempDir
  private Path folder;

  protected final DuckDbTestTarget copy() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  protected static LoadException refusal(Load load) {
    return TargetTestBase.refusal(load);
  }

  /** The names of the columns of a table of {@link #copy}. */
  protected final List<@Nullable String> columns(String table) {
    return copy()
        .read(
            "SELECT column_name FROM duckdb_columns() WHERE table_name = %s ORDER BY column_index"
                .formatted(DuckDbSql.literal(table)));
  }

  protected Route route() {
    return Route.OWN;
  }
}
