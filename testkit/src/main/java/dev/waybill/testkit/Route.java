package dev.waybill.testkit;

import dev.waybill.Load;
import java.nio.file.Path;

/** The form in which a source gives its rows. A target must take both alike. */
public enum Route {
  /** As the source itself gives them: text files as batches, and queries as SQL. */
  OWN,
  BATCHES,
  SQL;

  public Load from(Path files) {
    return Load.from(this == SQL ? "sql:" + files : files.toString());
  }

  public Load query(String sql) {
    return this == BATCHES ? Load.from("batches:").withQuery(sql) : Load.query(sql);
  }
}
