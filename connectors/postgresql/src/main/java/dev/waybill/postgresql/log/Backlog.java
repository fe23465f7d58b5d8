package dev.waybill.postgresql.log;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.copy.CopyOutStatement;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/**
 * Reads a slot's messages. One server process decodes them, so later stretches of a long backlog
 * are decoded meanwhile from temporary copies of the slot.
 */
record Backlog(ConnectionSettings settings, Slots slots, String name, LoadContext context) {
  private static final long SHORTEST_STRETCH = 32 << 20;
  private static final int MOST_STRETCHES = 4;

  /**
   * Hands over the messages between two positions in their order. A transaction at the border of
   * two stretches may come twice in a row.
   *
   * @param freeSlots how many the server has to spare, of which one is left for others
   */
  void read(long from, long to, int freeSlots, Consumer<ByteBuffer> reader) throws SQLException {
    int count =
        (int)
            Math.min(
                Math.min(MOST_STRETCHES, Math.min(context.jobs(), freeSlots)),
                (to - from) / SHORTEST_STRETCH);
    // A later stretch has to pass over the earlier ones first, so the first is the longest.
    LongUnaryOperator border =
        stretch ->
            stretch >= count ? to : from + (to - from) / (5L * count + 1) * (5 * stretch + 1);
    ExecutorService threads = Executors.newCachedThreadPool(Threads.named("log"));
    List<Stretch> later = new ArrayList<>();
    try {
      for (int i = 1; i < count; i++) {
        later.add(
            new Stretch(
                this,
                "waybill_part_%s_%s".formatted(i, context.loadId()),
                border.applyAsLong(i),
                border.applyAsLong(i + 1L),
                threads));
      }
      Slots.forEach(slots.peek(name, name, border.applyAsLong(1)), reader);
      for (Stretch stretch : later) {
        CopyOutStatement messages = stretch.decoded.join().orElse(null);
        // All from the start comes again, which leaves each key with the same last change.
        Slots.forEach(messages != null ? messages : slots.peek(name, name, to), reader);
        if (messages == null) {
          break;
        }
      }
    } finally {
      later.forEach(Stretch::close);
      threads.shutdown();
    }
  }

  /** A later stretch, on a connection whose end takes its slot away. */
  private static final class Stretch {
    /** Empty if the server had no room for it. */
    final CompletableFuture<Optional<CopyOutStatement>> decoded;

    private final CompletableFuture<PgSession> session;
    private final Cancellation.Registration cancelling;

    Stretch(Backlog all, String copy, long from, long to, Executor threads) {
      session =
          CompletableFuture.supplyAsync(
              () ->
                  PgSession.open(
                      all.settings(),
                      all.context(),
                      PgSession.BEGIN,
                      PgSession.patience(all.slots().session().isPooled())),
              threads);
      cancelling = all.context().cancellation().onCancel(this::abort);
      decoded =
          session
              .thenApplyAsync(
                  own -> {
                    own.spoil();
                    Slots slots = new Slots(own, all.context().cancellation());
                    try {
                      slots.copy(all.name(), copy, true);
                      slots.advance(copy, from);
                      return Optional.of(slots.peek(copy, all.name(), to));
                    } catch (SQLException e) {
                      throw new CompletionException(e);
                    }
                  },
                  threads)
              .exceptionally(failure -> Optional.empty());
    }

    private void abort() {
      if (session.isDone() && !session.isCompletedExceptionally()) {
        session.join().abort();
      }
    }

    void close() {
      cancelling.close();
      if (session.handle((own, failure) -> failure == null).join()) {
        if (!decoded.isDone()) {
          abort();
        }
        session.join().close();
      }
    }
  }
}
