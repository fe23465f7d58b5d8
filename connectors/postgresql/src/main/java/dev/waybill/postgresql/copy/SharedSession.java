package dev.waybill.postgresql.copy;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Replies;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.encode.CopyBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session that threads and tables take turns on. A COPY stays open between calls, so the server
 * works while the next batch is read. After one failure, every call throws that same failure.
 */
public final class SharedSession implements AutoCloseable {

  /** A statement's batches stay in memory, and each statement costs two round trips. */
  private static final int BATCHES_PER_STATEMENT = 4;

  private record Waiting(String sql, Function<SQLException, RuntimeException> failure) {}

  private final PgSession session;
  private final LoadContext context;
  private final Cancellation.Registration cancelling;
  private final ReentrantLock turn = new ReentrantLock();
  private final CopyBuffer buffer;
  private final List<Waiting> waiting = new ArrayList<>();
  private @Nullable CopyInStatement open;
  private volatile @Nullable RuntimeException failure;
  private boolean cancellable = true;

  public SharedSession(PgSession session, LoadContext context) {
    this.session = session;
    this.context = context;
    this.buffer = new CopyBuffer(context.allocator());
    this.cancelling = context.cancellation().onCancel(this::cancel);
  }

  public boolean hasFailed() {
    return failure != null;
  }

  private synchronized void cancel() {
    if (cancellable) {
      session.abort();
    }
  }

  /** From here on the work is finished whatever the user says, unless the server stays silent. */
  public synchronized void ignoreCancellation() {
    throwIfCancelled();
    cancellable = false;
  }

  private synchronized void throwIfCancelled() {
    if (cancellable) {
      context.cancellation().throwIfCancelled();
    }
  }

  /**
   * Runs statements, after ending any open COPY.
   *
   * @param action how a failure's message starts
   */
  public <T> T call(String action, PgSession.Work<T> work) {
    return guarded(
        action,
        unused -> {
          finishCopy();
          sendWaiting();
          return work.run(session);
        });
  }

  public void run(String action, PgSession.Step step) {
    call(
        action,
        unused -> {
          step.run(session);
          return true;
        });
  }

  public long execute(String action, String sql) {
    return call(action, unused -> session.execute(sql));
  }

  /**
   * Has a single statement run before whatever this session does next. All that wait then share a
   * round trip.
   */
  public void executeLater(String action, String sql) {
    executeLater(sql, error -> ServerErrors.of(action, error));
  }

  /** The same, for a statement that words its own failure. */
  public void executeLater(String sql, Function<SQLException, RuntimeException> failure) {
    turn.lock();
    try {
      waiting.add(new Waiting(sql, failure));
    } finally {
      turn.unlock();
    }
  }

  private void sendWaiting() {
    if (waiting.isEmpty()) {
      return;
    }
    Replies replies = new Replies();
    try {
      session.executeAll(waiting.stream().map(Waiting::sql).toList(), replies);
    } catch (SQLException e) {
      throwIfCancelled();
      throw waiting.get(Math.min(replies.count(), waiting.size() - 1)).failure().apply(e);
    } finally {
      waiting.clear();
    }
  }

  /**
   * Takes over a batch and sends it.
   *
   * @param onTurn runs once it is this batch's turn, unless the session has failed
   */
  public void copy(CopyDestination table, Batch batch, WriteAccount account, Runnable onTurn) {
    boolean[] handedOver = {false};
    try {
      guarded(
          table.action(),
          unused -> {
            onTurn.run();
            long full = (long) BATCHES_PER_STATEMENT * context.batchBytes();
            if (open != null && (!open.table().equals(table) || open.bytes() >= full)) {
              finishCopy();
            }
            if (open == null) {
              sendWaiting();
              open = new CopyInStatement(session, table, buffer, context.keepsRawText());
            }
            handedOver[0] = true;
            open.add(batch, account);
            return true;
          });
    } finally {
      if (!handedOver[0]) {
        batch.close();
      }
    }
  }

  /** Waits until the server has stored all that was sent. */
  public void flush(CopyDestination table) {
    call(table.action(), unused -> true);
  }

  private void finishCopy() throws SQLException {
    if (open != null) {
      open.finish();
      open.close();
      open = null;
    }
  }

  private <T> T guarded(String action, PgSession.Work<T> work) {
    turn.lock();
    try {
      throwIfCancelled();
      if (failure != null) {
        throw failure;
      }
      return work.run(session);
    } catch (SQLException e) {
      RuntimeException error = ServerErrors.of(open == null ? action : open.table().action(), e);
      abandon(error);
      throwIfCancelled();
      throw error;
    } catch (RuntimeException e) {
      abandon(e);
      throw e;
    } finally {
      turn.unlock();
    }
  }

  /** Gives up the session, which rolls back its work, and frees the batches that it holds. */
  public void abandon(RuntimeException cause) {
    turn.lock();
    try {
      if (failure == null) {
        failure = cause;
      }
      release();
    } finally {
      turn.unlock();
    }
  }

  private void release() {
    if (open != null) {
      session.abort();
      open.close();
      open = null;
    }
    buffer.close();
    session.close();
  }

  @Override
  public void close() {
    cancelling.close();
    abandon(new IllegalStateException("the connection was closed"));
  }
}
