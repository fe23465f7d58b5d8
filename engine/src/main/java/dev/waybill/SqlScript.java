package dev.waybill;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.sql.analysis.SqlText;
import java.util.ArrayList;
import java.util.List;

/** Statements that run in a database as one transaction. */
public final class SqlScript {
  private final List<String> statements = new ArrayList<>();

  private SqlScript() {}

  /**
   * Cuts texts into statements at their semicolons. A statement with a {@code BEGIN ... END} block
   * reaches to the end of its text.
   *
   * @throws LoadException if there is no statement, or one starts or ends a transaction
   */
  public static SqlScript of(List<String> texts) {
    SqlScript script = new SqlScript();
    texts.forEach(text -> script.statements.addAll(SqlText.statements(text)));
    if (script.statements.isEmpty()) {
      throw new LoadException(ErrorCode.INVALID_SQL, "the SQL holds no statement; write one");
    }
    return script;
  }

  public List<String> statements() {
    return List.copyOf(statements);
  }

  /**
   * Runs the statements in a load's target, with its resources and its cancellation; its source
   * plays no part.
   */
  public void runIn(Load load) {
    SqlRun.run(load.request(Mode.APPEND), statements, load.cancellation());
  }

  /** Connects, changes nothing, and throws unless the target can run them as one transaction. */
  public void requireRunnableIn(Load load) {
    SqlRun.requireRunnable(load.request(Mode.APPEND), statements, load.cancellation());
  }
}
