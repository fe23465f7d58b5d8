package dev.waybill.postgresql.copy;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.encode.BatchEncoder;
import dev.waybill.postgresql.encode.CopyBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/**
 * The batches of one COPY statement, which stay open until the server has answered, so that an
 * error can be traced to its row. Positions count rows across the batches, from 0.
 */
final class CopyInStatement implements AutoCloseable {
  /** Few enough rows that their triggers' messages, or the rows themselves, fit a socket. */
  private static final int TALKING_ROWS = 128;

  private static final int SMALLEST_WINDOW = 16;

  private final PgSession session;
  private final CopyDestination table;
  private final CopyBuffer buffer;
  private final boolean setsAside;
  private final List<BatchEncoder> batches = new ArrayList<>();
  private int size;
  private long bytes;
  private @Nullable CopyIn streaming;

  /**
   * Starts an empty group.
   *
   * @param setsAside whether the load goes on after a refused row
   */
  CopyInStatement(PgSession session, CopyDestination table, CopyBuffer buffer, boolean setsAside) {
    this.session = session;
    this.table = table;
    this.buffer = buffer;
    this.setsAside = setsAside;
  }

  CopyDestination table() {
    return table;
  }

  long bytes() {
    return bytes;
  }

  /** Takes over a batch and sends it, without waiting for the server to store it. */
  void add(Batch batch, WriteAccount account) throws SQLException {
    BatchEncoder rows = table.format().bind(batch, account);
    batches.add(rows);
    RowScreen screen = table.screen();
    if (screen != null && batches.size() == 1) {
      screen.clear(session);
    }
    size += rows.count();
    bytes += rows.bytes();
    if (table.triggers() != CopyDestination.Triggers.TALKING) {
      if (streaming == null) {
        streaming = begin();
      }
      send(rows, 0, rows.count(), streaming);
    }
  }

  /**
   * Ends the statement. After a refusal the rows go again in windows, which shrink to the bad row
   * and double after each success, so the work stays proportional to the rows however many are bad.
   */
  void finish() throws SQLException {
    int widest = streaming == null ? TALKING_ROWS : size;
    int window = widest;
    int lastRun = 0;
    for (int from = 0; from < size; ) {
      int to = from + Math.min(window, size - from);
      RowError error = attempt(from, to);
      if (error == null) {
        lastRun = to - from;
        window = Math.min(widest, 2 * lastRun);
        from = to;
        continue;
      }
      int suspect = error.line() > 0 ? positionOf(from, error.line()) : from;
      // A row is judged only once those before it are in: it may clash with one that is refused.
      if (error.line() > 0 ? suspect == from || !setsAside : to - from == 1) {
        forEach(
            suspect,
            suspect + 1,
            (rows, row, end) -> rows.refuse(row, error.column(), error.reason()));
        window = Math.min(widest, Math.max(SMALLEST_WINDOW, 2 * lastRun));
        lastRun = 0;
        from = suspect + 1;
      } else {
        window = error.line() > 0 ? suspect - from : (to - from) / 2;
      }
    }
    String mirror = table.mirror();
    if (mirror != null) {
      end(send(0, size, start(mirror, /* frozen= */ false)));
    }
    RowScreen screen = table.screen();
    if (screen != null) {
      refuseAll(screen.refusals(session));
      count(0, size, screen.pass(session, table.format().columns()));
    }
  }

  /** Sets rows aside that the server has taken. Their lines rise, and count only such rows. */
  private void refuseAll(List<RowError> errors) {
    Deque<RowError> left = new ArrayDeque<>(errors);
    long line = 0;
    for (BatchEncoder rows : batches) {
      for (int row = 0; row < rows.count() && !left.isEmpty(); row++) {
        if (!rows.isRefused(row) && ++line == left.element().line()) {
          RowError error = left.remove();
          rows.refuse(row, error.column(), error.reason());
        }
      }
    }
  }

  /** Stores a range of rows, or none of them. */
  private @Nullable RowError attempt(int from, int to) throws SQLException {
    CopyIn copy = streaming == null ? send(from, to, begin()) : streaming;
    streaming = null;
    long counted;
    try {
      counted = end(copy);
    } catch (SQLException e) {
      RowError error = RowError.of(e, table);
      if (error == null || (error.line() == 0 && !setsAside && to - from > 1)) {
        throw e;
      }
      if (setsAside) {
        session.execute("ROLLBACK TO waybill_rows; RELEASE waybill_rows");
      }
      return error;
    }
    if (setsAside) {
      session.execute("RELEASE waybill_rows");
    }
    if (table.screen() == null) {
      count(from, to, counted);
    }
    return null;
  }

  private void count(int from, int to, long counted) throws SQLException {
    int[] sent = {to - from};
    forEach(from, to, (rows, first, end) -> sent[0] -= rows.countRefused(first, end));
    table.count(sent[0], counted, batches.get(0).account());
  }

  private CopyIn begin() throws SQLException {
    if (setsAside) {
      session.execute("SAVEPOINT waybill_rows");
    }
    return start(table.sql(), table.isFrozen());
  }

  private CopyIn start(String destination, boolean frozen) throws SQLException {
    CopyIn copy = session.copyIn(table.format().copyInto(destination, frozen));
    table.format().start(buffer);
    return copy;
  }

  private CopyIn send(int from, int to, CopyIn copy) throws SQLException {
    forEach(from, to, (rows, first, end) -> send(rows, first, end, copy));
    return copy;
  }

  private void send(BatchEncoder rows, int from, int to, CopyIn copy) throws SQLException {
    for (int next = from; next < to; ) {
      next = rows.encode(next, to, buffer);
      if (buffer.size() >= CopyBuffer.FULL) {
        buffer.sendTo(copy);
      }
    }
  }

  private long end(CopyIn copy) throws SQLException {
    table.format().end(buffer);
    buffer.sendTo(copy);
    return copy.endCopy();
  }

  /** The position of a statement's line. The rows that an encoder refused were not sent. */
  private int positionOf(int from, long line) {
    long left = line;
    int offset = 0;
    for (BatchEncoder rows : batches) {
      for (int row = Math.max(0, from - offset); row < rows.count(); row++) {
        if (!rows.isRefused(row) && --left == 0) {
          return offset + row;
        }
      }
      offset += rows.count();
    }
    throw new IllegalStateException("PostgreSQL refused line " + line + ", which was not sent");
  }

  private interface RangeAction {
    void apply(BatchEncoder rows, int from, int to) throws SQLException;
  }

  /** Visits each batch's share of a range of positions. */
  private void forEach(int from, int to, RangeAction action) throws SQLException {
    int offset = 0;
    for (BatchEncoder rows : batches) {
      if (from < offset + rows.count() && to > offset) {
        action.apply(rows, Math.max(0, from - offset), Math.min(rows.count(), to - offset));
      }
      offset += rows.count();
    }
  }

  @Override
  public void close() {
    batches.forEach(BatchEncoder::close);
  }
}
