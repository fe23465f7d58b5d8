package dev.waybill.api.concurrent;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Starts the engine's threads. */
public final class Threads {
  private Threads() {}

  /** Makes daemon threads, so that a load that was abandoned does not keep its program alive. */
  public static ThreadFactory named(String role) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(task, "waybill-" + role + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }

  /**
   * Runs tasks 0 to {@code count - 1} on up to {@code threads} threads, and returns only when none
   * is running. After a failure no further task starts, and the first failure is thrown.
   *
   * @param failure where failures are recorded; long tasks should watch it, and end early
   */
  public static <T> List<T> runAll(
      String role, int count, int threads, IntFunction<T> task, FirstFailure failure) {
    Map<Integer, T> results = new ConcurrentHashMap<>();
    AtomicInteger next = new AtomicInteger();

    Runnable worker =
        () -> {
          try {
            for (int index = next.getAndIncrement();
                index < count;
                index = next.getAndIncrement()) {
              results.put(index, task.apply(index));
            }
          } catch (RuntimeException | Error e) {
            next.set(count);
            failure.record(e);
          }
        };
    ThreadFactory factory = named(role);
    List<Thread> others =
        IntStream.range(1, Math.min(count, threads))
            .mapToObj(i -> factory.newThread(worker))
            .toList();
    others.forEach(Thread::start);
    worker.run();
    others.forEach(Threads::join);
    failure.rethrow();
    return IntStream.range(0, count).mapToObj(index -> requireNonNull(results.get(index))).toList();
  }

  /** Maps each item, as {@link #runAll} runs tasks. */
  public static <T, R> List<R> map(String role, List<T> items, int threads, Function<T, R> task) {
    return runAll(
        role, items.size(), threads, index -> task.apply(items.get(index)), new FirstFailure());
  }

  /** Acts on each item, as {@link #runAll} runs tasks. */
  public static <T> void forEach(String role, List<T> items, int threads, Consumer<T> action) {
    runAll(
        role,
        items.size(),
        threads,
        index -> {
          action.accept(items.get(index));
          return index;
        },
        new FirstFailure());
  }

  /** Waits for a task, and throws what it threw. */
  public static <T> T await(CompletableFuture<T> task) {
    try {
      return task.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw e;
    }
  }

  /** Waits for a thread whatever happens: it may hold buffers that the caller is about to free. */
  public static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
