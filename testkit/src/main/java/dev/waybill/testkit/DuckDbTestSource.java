package dev.waybill.testkit;

import dev.waybill.api.type.DataType;
import java.util.List;

/** A source whose SQL is DuckDB's, and which therefore holds the edge values of every type. */
public abstract class DuckDbTestSource implements SqlTestSource {
  /** All but the one that the copy would keep without its zone, for DuckDB 1.5 to open the file. */
  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.all().stream()
        .filter(edges -> !edges.type().equals(DataType.parse("TIMESTAMPTZ_NS")))
        .toList();
  }

  @Override
  public final void create(String table, TestRows rows) {
    executeAll("CREATE TABLE %s AS FROM (%s) LIMIT 0".formatted(quote(table), rows.query()));
  }

  @Override
  public final void fill(String table, TestRows rows) {
    executeAll("INSERT INTO %s FROM (%s)".formatted(quote(table), rows.query()));
  }
}
