package dev.waybill.testkit;

import dev.waybill.Load;
import java.util.function.IntFunction;

/** What tests of a source that is filled by SQL share. */
public abstract class SqlSourceTestBase extends SourceTestBase {
  /** The same database throughout one test, and an empty one for the next. */
  protected abstract SqlTestSource source();

  /** A load of every table into {@link #copy}. */
  protected final Load load() {
    return Load.from(source().location()).to(route().into(copy())).jobs(2);
  }

  /** Runs statements in the source. */
  protected final void execute(String... statements) {
    source().executeAll(statements);
  }

  /** Inserts rows numbered from 1, each given as the text between its parentheses. */
  protected final void insert(String table, int rows, IntFunction<String> row) {
    source().insert(table, rows, row);
  }
}
