package dev.waybill.duckdb;

import dev.waybill.api.target.Receipt;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlWriter;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes one split of a table in a DuckDB file, by a statement over the engine's query. */
class QueryWriter implements SqlWriter {
  /** See {@link SqlWriter#write}. */
  interface Statement {
    long run(String query, boolean mayReadTarget);

    /** See {@link SqlWriter#adopt}. */
    default OptionalLong adopt(String table) {
      return OptionalLong.empty();
    }
  }

  private final LocalTable table;
  private final int split;
  private final Statement statement;
  private long rows;

  QueryWriter(LocalTable table, int split, Statement statement) {
    this.table = table;
    this.split = split;
    this.statement = statement;
  }

  @Override
  public DuckDb connection() {
    return table.connection();
  }

  @Override
  public boolean fillsTable() {
    return true;
  }

  @Override
  public List<RowRule> rules() {
    return table.rules();
  }

  @Override
  public @Nullable Judged judge(String query, @Nullable String order) {
    return connection().context().keepsRawText() ? keys().judge(query, order) : null;
  }

  /** The keys against which this split's rows are tested. */
  KeyViolations keys() {
    return new KeyViolations(table, null, Set.of());
  }

  @Override
  public long write(String query, boolean mayReadTarget, Supplier<OptionalLong> rowBytes) {
    rows = statement.run(query, mayReadTarget);
    return rows;
  }

  @Override
  public OptionalLong adopt(String filled) {
    OptionalLong adopted = statement.adopt(filled);
    rows = adopted.orElse(0);
    return adopted;
  }

  @Override
  public Receipt finish(String note) {
    return Receipt.of(split, rows);
  }
}
