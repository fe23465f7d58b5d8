package dev.waybill.files.source;

import dev.waybill.api.LoadContext;
import java.util.HashSet;
import java.util.Set;

/**
 * Spares a query the reading that finds its files' types. Rows that were handed over cannot be
 * taken back, so a query asks for final types. But most read all of their input before they give
 * much, and a sample that every value has then passed is as good. So files are first planned from a
 * sample, and the result is held back while any of their scans is unconfirmed. Thread-safe.
 */
public final class UnconfirmedScans {
  private final Set<Object> scans = new HashSet<>();
  private boolean allowed;

  private UnconfirmedScans() {}

  public static UnconfirmedScans of(LoadContext context) {
    return context.shared(UnconfirmedScans.class, UnconfirmedScans.class, UnconfirmedScans::new);
  }

  /** Lets samples stand in for all of the input. The caller must heed {@link #remain}. */
  public synchronized void allow() {
    allowed = true;
  }

  synchronized boolean areAllowed() {
    return allowed;
  }

  /** Notes a scan, and returns what confirms it once it has been read to its end. */
  synchronized Runnable add() {
    Object scan = new Object();
    scans.add(scan);
    return () -> confirm(scan);
  }

  private synchronized void confirm(Object scan) {
    scans.remove(scan);
  }

  /** Whether the rows so far, or a failure, may be due to types that are not final. */
  public synchronized boolean remain() {
    return !scans.isEmpty();
  }

  /** Has the next plan made from all of the input. */
  public synchronized void forbid() {
    allowed = false;
  }

  /** Forgets the scans of an attempt that has failed. */
  public synchronized void forget() {
    scans.clear();
  }
}
