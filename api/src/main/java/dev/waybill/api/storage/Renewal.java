package dev.waybill.api.storage;

/** Hands out a store's URL with credentials that do not last. Thread-safe. */
public interface Renewal {
  /** With credentials that are still good, as far as is known. */
  StoreUrl current();

  /** Called when the store has refused these. Returns the same if there are no others. */
  StoreUrl afterRefusal(StoreUrl refused);
}
