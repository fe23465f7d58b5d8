package dev.waybill.postgresql;

import dev.waybill.Load;
import dev.waybill.testkit.DuckDbTestTarget;
import java.util.List;

/** Short ways to copy the test's database into a DuckDB file. */
abstract class SourceFixture extends PostgresFixture {
  DuckDbTestTarget duckDb() {
    return new DuckDbTestTarget(folder.resolve("copy.duckdb"));
  }

  Load copy() {
    return copyFrom(database.url());
  }

  Load copyFrom(String url) {
    return Load.from(url).to(duckDb().location()).jobs(3);
  }

  List<String> copied(String sql) {
    return duckDb().query(sql);
  }

  /** Makes a table that is large enough to be split, with ids from 1 to 12,000. */
  void createLarge(String table) {
    database.execute(
        "create table %s as select id, repeat('x', 1500) pad from generate_series(1, 12000) id"
            .formatted(table));
  }

  List<String> idSummary(String table) {
    return copied("select concat_ws(' ', count(*), count(distinct id), max(id)) from " + table);
  }
}
