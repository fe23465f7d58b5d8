package dev.waybill.api.concurrent;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes resources in reverse order, each whatever the others throw. */
public final class Closer implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  public <T extends AutoCloseable> T add(T resource) {
    resources.push(resource);
    return resource;
  }

  @Override
  public void close() {
    FirstFailure failure = new FirstFailure();
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (RuntimeException e) {
        failure.record(e);
      } catch (Exception e) {
        failure.record(new IllegalStateException(e));
      }
    }
    failure.rethrow();
  }
}
