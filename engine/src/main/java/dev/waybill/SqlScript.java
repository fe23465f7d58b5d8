package dev.waybill;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Texts;
import dev.waybill.sql.analysis.SqlTokens;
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
    texts.forEach(text -> script.add(new SqlTokens(text)));
    if (script.statements.isEmpty()) {
      throw new LoadException(ErrorCode.INVALID_SQL, "the SQL holds no statement; write one");
    }
    return script;
  }

  private void add(SqlTokens tokens) {
    for (int start = 0; start < tokens.size(); ) {
      int end = start;
      boolean block = tokens.get(start).is("DECLARE");
      boolean mayHoldBlock = tokens.get(start).is("CREATE", "ALTER", "BEGIN", "IF", "WHILE");
      while (end < tokens.size() && (block || !tokens.get(end).is(";"))) {
        block |= mayHoldBlock && tokens.get(end).is("BEGIN");
        end++;
      }
      if (controlsTransaction(tokens.get(start), tokens.get(start + 1))) {
        throw new LoadException(
            ErrorCode.INVALID_SQL,
            "%s starts or ends a transaction, and the statements run as one already; leave it out"
                .formatted(Texts.quote(tokens.get(start).text())));
      }
      if (end > start) {
        statements.add(tokens.text(start, end));
      }
      start = end + 1;
    }
  }

  private static boolean controlsTransaction(SqlTokens.Token first, SqlTokens.Token second) {
    return first.is("COMMIT", "END", "ABORT")
        || (first.is("ROLLBACK") && !second.is("TO"))
        || (first.is("START", "PREPARE") && second.is("TRANSACTION"))
        || (first.is("BEGIN")
            && second.is(
                "",
                ";",
                "TRANSACTION",
                "TRAN",
                "WORK",
                "ISOLATION",
                "READ",
                "IMMEDIATE",
                "DEFERRED",
                "EXCLUSIVE"));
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
