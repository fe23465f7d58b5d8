package dev.waybill.engine.cluster;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.Resources;
import dev.waybill.api.run.Task;
import dev.waybill.api.source.SampleMisledException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.arrow.memory.OutOfMemoryException;

/**
 * Tasks with all that they need. An executor reads a job once, so that what its tasks share is sent
 * and held once. Its two methods use only the JDK's types, as they are called across class loaders.
 */
public final class Job implements Serializable {
  /** Starts the message of a failure that another attempt may not meet. Its code follows. */
  static final String FAILURE_MARK = "waybill: ";

  private static final long POLL_MILLIS = 50;

  /** The result of a task that found what no further attempt would change. */
  record Refusal(RuntimeException cause) implements Serializable {}

  private final List<? extends Task<?>> tasks;
  private final List<Location> locations;
  private final ZoneId zone;
  private final long tempLimit;
  private final boolean keepsRawText;

  /**
   * @param locations whose secrets no failure may show
   */
  Job(List<? extends Task<?>> tasks, List<Location> locations, LoadContext context) {
    this.tasks = List.copyOf(tasks);
    this.locations = locations;
    zone = context.timeZone();
    tempLimit = context.budget().limit();
    keepsRawText = context.keepsRawText();
  }

  public static Job read(byte[] bytes) {
    return JobSerializer.readJob(bytes);
  }

  /**
   * Makes one attempt at a task, and returns only when that has ended. Thread-safe.
   *
   * @param memory the bytes that it may use outside the heap
   * @param killed whether the attempt is no longer wanted
   * @throws IllegalStateException if another attempt may succeed; it shows no secret
   */
  public byte[] run(int task, int cores, long memory, Path tempFolder, BooleanSupplier killed) {
    Resources resources = Resources.of(cores, memory, tempFolder, zone).withTempLimit(tempLimit);
    Cancellation cancellation = new Cancellation();
    FutureTask<byte[]> attempt =
        new FutureTask<>(
            () -> JobSerializer.write(attempt(tasks.get(task), resources, cancellation)));
    // On a thread of its own, since an interrupt would also stop it from tidying up.
    Thread thread = Threads.named("task").newThread(attempt);
    thread.setContextClassLoader(Job.class.getClassLoader());
    thread.start();
    while (true) {
      try {
        return attempt.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (killed.getAsBoolean() || cancellation.isCancelled()) {
          cancellation.cancel();
        }
      } catch (InterruptedException e) {
        cancellation.cancel();
      } catch (ExecutionException e) {
        LoadException failure = shown(requireNonNull(e.getCause()));
        IllegalStateException plain =
            new IllegalStateException(FAILURE_MARK + failure.code() + ": " + failure.getMessage());
        plain.setStackTrace(failure.getStackTrace());
        throw plain;
      }
    }
  }

  private Serializable attempt(Task<?> task, Resources resources, Cancellation cancellation) {
    try (LoadScope scope = new LoadScope(resources, keepsRawText, cancellation)) {
      return task.run(scope.context());
    } catch (SampleMisledException e) {
      cancellation.throwIfCancelled();
      return new Refusal(e);
    } catch (LoadException e) {
      // A cancelled reader may fail in any way, which says nothing of the data.
      cancellation.throwIfCancelled();
      if (e.code().category() != ErrorCode.Category.DATA
          && e.code().category() != ErrorCode.Category.USAGE) {
        throw e;
      }
      return new Refusal(shown(e));
    }
  }

  /** Without secrets, and without causes, which may hold them. */
  private LoadException shown(Throwable thrown) {
    ErrorCode code = ErrorCode.INTERNAL;
    String message = "a bug stopped a task: " + thrown + "; please report it";
    if (thrown instanceof LoadException known) {
      code = known.code();
      message = known.getMessage();
    } else if (thrown instanceof OutOfMemoryError || thrown instanceof OutOfMemoryException) {
      code = ErrorCode.OUT_OF_MEMORY;
      message = "not enough memory for a task; give the executors more";
    }
    for (Location location : locations) {
      message = location.redact(message);
    }
    LoadException shown = new LoadException(code, message);
    shown.setStackTrace(thrown.getStackTrace());
    return shown;
  }
}
