package dev.waybill.testkit;

import dev.waybill.Load;
import java.nio.file.Path;

/** The form in which rows enter or leave the engine. A connector must work alike with both. */
public enum Route {
  /** Whichever the other end of the load has: text files are batches, and queries are SQL. */
  OWN,
  BATCHES,
  SQL;

  /** A load of text files that come in this form. */
  public Load from(Path files) {
    return Load.from(this == SQL ? "sql:" + files : files.toString());
  }

  /** A load of a query whose rows come in this form. */
  public Load query(String sql) {
    return this == BATCHES ? Load.from("batches:").withQuery(sql) : Load.query(sql);
  }

  /** The location of a DuckDB file that takes its rows in this form. */
  public String into(DuckDbTestTarget file) {
    return this == BATCHES ? "batchtarget://" + file.location() : file.location();
  }
}
