package dev.waybill.testkit;

import java.util.List;

/** A source whose SQL is DuckDB's, and which therefore holds every edge value. */
public abstract class DuckDbTestSource implements SqlTestSource {
  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.all();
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
