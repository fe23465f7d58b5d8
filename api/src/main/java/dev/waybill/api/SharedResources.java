package dev.waybill.api;

import dev.waybill.api.concurrent.Closer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the parts of one load share, and what stays open until it ends. Thread-safe. */
public final class SharedResources implements AutoCloseable {
  private final Closer owned = new Closer();
  private final Map<Object, Object> shared = new HashMap<>();

  synchronized <T extends AutoCloseable> T own(T resource) {
    return owned.add(resource);
  }

  synchronized <T> T shared(Object key, Class<T> type, Supplier<T> maker) {
    Object value = shared.get(key);
    if (value == null) {
      value = maker.get();
      shared.put(key, value);
    }
    return type.cast(value);
  }

  /** What is shared with its type as the key; null if nothing is. */
  public synchronized <T> @Nullable T find(Class<T> type) {
    return type.cast(shared.get(type));
  }

  @Override
  public synchronized void close() {
    owned.close();
  }
}
