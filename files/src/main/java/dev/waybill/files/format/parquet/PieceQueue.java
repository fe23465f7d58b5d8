package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.format.parquet.DividedFile.Piece;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Hands out pieces in order, and downloads the next ones meanwhile. Not thread-safe. */
final class PieceQueue implements AutoCloseable {
  private static final int MOST_AHEAD = 6;
  private static final long MOST_BYTES = 512 << 20;

  /** The rest is for the target's parts, DuckDB's spill and other tables. */
  private static final int SHARES_OF_THE_LIMIT = 4;

  private final List<Piece> pieces;
  private final long room;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("piece"));
  private final Deque<CompletableFuture<LocalPiece>> started = new ArrayDeque<>();
  private int taken;

  PieceQueue(List<Piece> pieces, LoadContext context) {
    this.pieces = pieces;
    room = Math.min(MOST_BYTES, context.budget().limit() / SHARES_OF_THE_LIMIT);
  }

  /** The next piece. The caller has closed the one before. */
  LocalPiece take() {
    long bytes = 0;
    for (int ahead = 0; ahead <= MOST_AHEAD && taken + ahead < pieces.size(); ahead++) {
      Piece piece = pieces.get(taken + ahead);
      bytes += piece.bytes();
      if (ahead == started.size()) {
        ScratchBudget.Claim claim = piece.file().claim();
        if (ahead == 0) {
          claim.resize(piece.bytes());
        } else if (bytes > room || !claim.tryResize(piece.bytes())) {
          break;
        }
        started.add(
            CompletableFuture.supplyAsync(() -> piece.file().download(piece, claim), threads));
      }
    }
    taken++;
    return Threads.await(started.remove());
  }

  @Override
  public void close() {
    while (!started.isEmpty()) {
      started.remove().thenAccept(LocalPiece::close).exceptionally(failure -> null).join();
    }
    threads.shutdown();
  }
}
