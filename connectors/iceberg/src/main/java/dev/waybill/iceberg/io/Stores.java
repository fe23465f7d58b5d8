package dev.waybill.iceberg.io;

import dev.waybill.api.LoadContext;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The buckets that one source or target has opened. */
public final class Stores implements AutoCloseable {
  private final LoadContext context;
  private final Map<StoreUrl, ObjectStore> buckets = new ConcurrentHashMap<>();

  public Stores(LoadContext context) {
    this.context = context;
  }

  public LoadContext context() {
    return context;
  }

  ObjectStore bucket(StoreUrl url) {
    return buckets.computeIfAbsent(
        url.withKey(""), bucket -> ObjectStore.open(bucket, context.cancellation()));
  }

  @Override
  public void close() {
    buckets.values().forEach(ObjectStore::close);
  }
}
