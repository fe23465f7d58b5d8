package dev.waybill.engine.cluster;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.api.run.Task;
import dev.waybill.api.run.TaskRunner;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A load's way to its cluster, which it joins when it first needs to. Not thread-safe. */
public final class Tasks implements TaskRunner, AutoCloseable {
  private static final Pattern FAILURE =
      Pattern.compile(Job.FAILURE_MARK + "([A-Z_]+): (.*)", Pattern.DOTALL);
  private static final int LONGEST_REASON = 400;

  private final Supplier<ClusterConnection> cluster;
  private final List<Location> locations;
  private final LoadContext context;
  private @Nullable ClusterConnection connection;
  private int slots;

  /**
   * Joins nothing yet.
   *
   * @param locations whose secrets no failure may show
   */
  public Tasks(Supplier<ClusterConnection> cluster, List<Location> locations, LoadContext context) {
    this.cluster = cluster;
    this.locations = List.copyOf(locations);
    this.context = context;
  }

  @Override
  public int slots() {
    if (slots == 0) {
      slots = Math.max(1, reporting(() -> connection().slots()));
    }
    return slots;
  }

  private ClusterConnection connection() {
    if (connection == null) {
      connection = cluster.get();
    }
    return connection;
  }

  @Override
  public <R extends Serializable> List<R> run(List<? extends Task<R>> tasks) {
    Map<Integer, R> results = new TreeMap<>();
    run(tasks, results::put);
    return List.copyOf(results.values());
  }

  @Override
  public <R extends Serializable> void run(
      List<? extends Task<R>> tasks, BiConsumer<Integer, R> results) {
    if (tasks.isEmpty()) {
      return;
    }
    byte[] job = JobSerializer.write(new Job(tasks, locations, context));
    BitSet finished = new BitSet();
    FirstFailure own = new FirstFailure();
    BiConsumer<Integer, byte[]> receiver =
        (task, bytes) -> {
          try {
            if (!finished.get(task)) {
              finished.set(task);
              deliver(task, bytes, results);
            }
          } catch (RuntimeException e) {
            own.record(e);
            throw e;
          }
        };
    try {
      reporting(
          () -> {
            connection().run(job, tasks.size(), receiver, context.cancellation()::isCancelled);
            return finished;
          });
    } finally {
      own.rethrow();
    }
    context.cancellation().throwIfCancelled();
    if (finished.cardinality() != tasks.size()) {
      throw failed("task " + finished.nextClearBit(0) + " gave no result", null);
    }
  }

  @SuppressWarnings("unchecked") // A task's result has its type.
  private static <R> void deliver(int task, byte[] bytes, BiConsumer<Integer, R> results) {
    Object result = JobSerializer.readResult(bytes);
    if (result instanceof Job.Refusal refusal) {
      throw refusal.cause();
    }
    results.accept(task, (R) result);
  }

  private <T> T reporting(Supplier<T> call) {
    try {
      return call.get();
    } catch (LoadException e) {
      throw e;
    } catch (RuntimeException e) {
      context.cancellation().throwIfCancelled();
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        Matcher failure = FAILURE.matcher(String.valueOf(cause.getMessage()));
        if (failure.matches()) {
          throw new LoadException(
              ErrorCode.valueOf(failure.group(1)), "on an executor: " + failure.group(2), e);
        }
      }
      throw failed(String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
    }
  }

  private static LoadException failed(String reason, @Nullable Throwable cause) {
    return new LoadException(
        ErrorCode.CONNECTION_FAILED,
        "the cluster failed (%s), so nothing was loaded; check its master, and see its logs"
            .formatted(Texts.printable(Texts.shorten(reason, LONGEST_REASON))),
        cause);
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.close();
    }
  }
}
