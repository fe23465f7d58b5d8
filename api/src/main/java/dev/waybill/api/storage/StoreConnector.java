package dev.waybill.api.storage;

import java.util.ServiceLoader;
import java.util.Set;

/**
 * Opens one kind of store. Found by {@link ServiceLoader}, so creating one and asking for its
 * {@link #schemes} must load no class of a vendor's SDK.
 */
public interface StoreConnector {
  Set<String> schemes();

  /** A client for the URL's bucket. */
  StoreClient open(StoreUrl url);
}
