package dev.waybill.api.source;

import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Where a reader accounts for every row that it puts in no batch. Thread-safe. */
public interface ReadAccount {
  /** Passes over bad rows, which are for the load itself to report. */
  ReadAccount NONE = keepingNothing(rejection -> {});

  /**
   * Reports a bad row; a reader of files does so in the file's order. Returns if the row was set
   * aside, and the reader goes on without it.
   *
   * @throws LoadException if bad rows are not set aside, or there are too many
   */
  void reject(Rejection rejection);

  /** Counts rows that hold no data, by a singular noun such as {@code blank line}. */
  void skip(String kind, long rows);

  /**
   * For a reader that rejects rows and gives the others to SQL, which may filter or sum them before
   * anything counts them.
   *
   * @param rows how many it has not rejected; asked when the reading has ended
   */
  default void countAccepted(LongSupplier rows) {}

  /** Adds a notice to the waybill; a repeated one stands once. */
  void notice(String notice);

  /** Reports progress, in the unit of {@link Split#weight}. */
  void advance(long weight);

  /** An account that keeps nothing, for rows that are only looked at. */
  static ReadAccount keepingNothing(Consumer<Rejection> onBadRow) {
    return new ReadAccount() {
      @Override
      public void reject(Rejection rejection) {
        onBadRow.accept(rejection);
      }

      @Override
      public void skip(String kind, long rows) {}

      @Override
      public void notice(String notice) {}

      @Override
      public void advance(long weight) {}
    };
  }
}
