package dev.waybill.postgresql.stage;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.copy.SharedSession;
import org.jspecify.annotations.Nullable;

/** Writes one split by COPY. Its subclasses say on which session, and what ends the split. */
public abstract class CopyWriter implements BatchWriter {
  private final CopyDestination destination;
  private final int split;
  private @Nullable SharedSession used;
  private long rows;

  protected CopyWriter(CopyDestination destination, int split) {
    this.destination = destination;
    this.split = split;
  }

  /** Asked when the first row comes, so that a writer without rows opens no connection. */
  protected abstract SharedSession session();

  /** Called once the server has all of the split's rows. */
  protected void written(SharedSession session) {}

  /** Called before a batch waits for its turn. */
  void beforeRows(int count) {}

  /** Called when it is a batch's turn on the session. */
  void onTurn() {}

  /** Reads a batch and sends it, and returns false at the end. */
  boolean copyNext(BatchReader batches, WriteAccount account) {
    Batch batch = batches.next();
    while (batch != null && batch.rowCount() == 0) {
      batch.close();
      batch = batches.next();
    }
    if (batch == null) {
      return false;
    }
    SharedSession session = used;
    try {
      if (session == null) {
        session = session();
        used = session;
      }
      beforeRows(batch.rowCount());
    } catch (RuntimeException e) {
      batch.close();
      throw e;
    }
    session.copy(destination, batch, account, this::onTurn);
    return true;
  }

  @Override
  public final long write(BatchReader batches, WriteAccount account) {
    try {
      boolean more = true;
      while (more) {
        more = copyNext(batches, account);
      }
    } catch (RuntimeException e) {
      if (used != null) {
        used.abandon(e);
      }
      throw e;
    }
    if (used != null) {
      used.flush(destination);
      written(used);
    }
    rows = destination.takeSent();
    return rows;
  }

  @Override
  public @Nullable RowEncoding encoding() {
    return destination.format().encoding();
  }

  @Override
  public long writeEncoded(BatchReader batches, WriteAccount account) {
    return write(batches, account);
  }

  @Override
  public Receipt finish(String note) {
    return Receipt.of(split, rows);
  }
}
