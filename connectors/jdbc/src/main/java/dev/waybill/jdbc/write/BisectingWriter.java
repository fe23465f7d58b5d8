package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.net.Watch;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.type.ValueRule;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Writes batches through one session, and finds the rows that the database refuses. */
final class BisectingWriter {
  /** A column of a batch in which a value may have to be refused. */
  private record Check(int column, FieldVector vector, ValueRule rule, boolean nullable) {}

  private final JdbcDatabase database;
  private final JdbcSession session;
  private final RowSender sender;
  private final JdbcTable load;
  private final WriteAccount account;
  private final boolean savepoints;
  private long sent;
  private long taken;

  BisectingWriter(
      JdbcDatabase database,
      JdbcSession session,
      RowSender sender,
      JdbcTable load,
      WriteAccount account) {
    this.database = database;
    this.session = session;
    this.sender = sender;
    this.load = load;
    this.account = account;
    savepoints = database.hasSavepoints();
  }

  long sent() {
    return sent;
  }

  /** The rows by the database's count. */
  long taken() {
    return taken;
  }

  void write(Batch batch) throws SQLException {
    List<Check> checks = new ArrayList<>();
    for (int i = 0; i < load.columns().size(); i++) {
      JdbcColumn column = load.columns().get(i);
      FieldVector vector = batch.vectors().get(i);
      ValueRule rule = column.rule().concerning(vector);
      if (!rule.equals(ValueRule.NONE) || (!column.nullable() && vector.getNullCount() > 0)) {
        checks.add(new Check(i, vector, rule, column.nullable()));
      }
    }
    int[] rows = new int[batch.rowCount()];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      if (passes(batch, row, checks)) {
        rows[count++] = row;
      }
    }
    send(batch, Arrays.copyOf(rows, count));
  }

  private boolean passes(Batch batch, int row, List<Check> checks) {
    for (Check check : checks) {
      String refusal = null;
      if (!check.vector().isNull(row)) {
        refusal = check.rule().refusal(check.vector(), row);
      } else if (!check.nullable() && !isAbsent(batch, row, check.column())) {
        refusal = "is not allowed, as the column is NOT NULL; give it a value in --select";
      }
      if (refusal != null) {
        account.reject(batch, row, check.column(), refusal);
        return false;
      }
    }
    return true;
  }

  /** Whether a merge's row lacks a value, so that the stored one is kept. */
  private boolean isAbsent(Batch batch, int row, int column) {
    int marks = load.plan().columns().size();
    return batch.vectors().size() > marks
        && batch.vectors().get(marks) instanceof VarCharVector absent
        && !absent.isNull(row)
        && absent.get(row)[column] == '1';
  }

  /** Halves what fails until the failure is one row's: no database says reliably which it is. */
  private void send(Batch batch, int[] rows) throws SQLException {
    if (rows.length == 0) {
      return;
    }
    SQLException refusal;
    try (Watch.Wait wait = session.waiting()) {
      refusal = attempt(batch, rows);
    }
    if (refusal == null) {
      sent += rows.length;
    } else if (rows.length == 1) {
      String reason = database.reason(refusal);
      int column = columnNamedIn(reason);
      account.reject(
          batch,
          rows[0],
          column,
          (column < 0 ? "the row is" : "is")
              + " refused by the database: "
              + reason
              + "; correct it, or set it aside with --rejects");
    } else {
      send(batch, Arrays.copyOfRange(rows, 0, rows.length / 2));
      send(batch, Arrays.copyOfRange(rows, rows.length / 2, rows.length));
    }
  }

  /** Returns the database's refusal of the data, with nothing of it left; null if it took all. */
  private @Nullable SQLException attempt(Batch batch, int[] rows) throws SQLException {
    Savepoint before = savepoints ? database.savepoint(session) : null;
    try {
      taken += sender.send(batch, rows);
    } catch (SQLException e) {
      ErrorCode code = database.classify(e);
      if (before == null || code == null || code.category() != ErrorCode.Category.DATA) {
        throw e;
      }
      if (!undoes(before)) {
        throw new LoadException(
            code,
            "%s: %s; the database then undid the whole transaction, so --rejects cannot set the row aside. Correct it, or leave it out with --where"
                .formatted(load.cannotLoad(), database.reason(e)),
            e);
      }
      return e;
    }
    release(before);
    return null;
  }

  /** Rolls back to a savepoint. Some drivers do nothing, and say nothing, if it is gone. */
  private boolean undoes(Savepoint before) throws SQLException {
    try {
      session.connection().rollback(before);
      release(before);
    } catch (SQLException e) {
      if (session.isLost(e)) {
        throw e;
      }
      return false;
    }
    return session.isInSameTransaction();
  }

  private void release(@Nullable Savepoint savepoint) throws SQLException {
    if (savepoint != null && database.releasesSavepoints()) {
      session.connection().releaseSavepoint(savepoint);
    }
  }

  private int columnNamedIn(String message) {
    int[] named =
        IntStream.range(0, load.columns().size())
            .filter(
                i ->
                    Pattern.compile(
                            "(?i:column) (?:\\S+\\.)?['\"`]"
                                + Pattern.quote(load.columns().get(i).name())
                                + "\\b(?![`\"]\\.)")
                        .matcher(message)
                        .find())
            .toArray();
    return named.length == 1 ? named[0] : -1;
  }
}
