package dev.waybill.spark;

import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/**
 * Runs on an executor: one attempt at the task whose number is its partition's. An empty result
 * asks for Waybill's jars.
 */
final class TaskAttempt implements Function1<Iterator<Integer>, byte[]>, Serializable {
  private static final long serialVersionUID = 1;

  /**
   * Where an executor finds Waybill.
   *
   * @param lib where it may have the driver's very jars
   * @param sent the names of the files that the driver has sent; none until an executor lacks them
   */
  record Jars(String lib, UUID fingerprint, List<String> sent) implements Serializable {
    private List<Path> find() {
      List<Path> own = Installation.jars(Path.of(lib));
      return Installation.fingerprint(own).equals(fingerprint)
          ? own
          : sent.stream().map(name -> Path.of(SparkFiles.get(name))).toList();
    }
  }

  private static @Nullable ClassLoader waybill;
  private static @Nullable Object lastJob;
  private static @Nullable UUID lastJobId;

  private final UUID jobId = UUID.randomUUID();
  private final Broadcast<byte[]> job;
  private final Jars jars;

  /**
   * @param job holds secrets. Spark shows and logs only the size of a broadcast
   */
  TaskAttempt(Broadcast<byte[]> job, Jars jars) {
    this.job = job;
    this.jars = jars;
  }

  /** In the driver's own process, native libraries cannot be loaded a second time. */
  static synchronized void use(ClassLoader loader) {
    waybill = loader;
  }

  /** Null if this executor has no jars yet. */
  private static synchronized @Nullable Object read(TaskAttempt attempts)
      throws ReflectiveOperationException {
    if (waybill == null) {
      List<Path> found = attempts.jars.find();
      if (found.isEmpty()) {
        return null;
      }
      waybill = Installation.loader(found);
    }
    if (lastJob == null || !attempts.jobId.equals(lastJobId)) {
      lastJob =
          waybill
              .loadClass("dev.waybill.engine.cluster.Job")
              .getMethod("read", byte[].class)
              .invoke(null, (Object) attempts.job.value());
      lastJobId = attempts.jobId;
    }
    return lastJob;
  }

  @Override
  @SuppressWarnings("deprecation") // What replaces cpus() is not in every Spark 4.
  public byte[] apply(Iterator<Integer> unused) {
    TaskContext task = TaskContext.get();
    Allowance allowance = Allowance.of(SparkEnv.get().conf(), task.cpus());
    BooleanSupplier killed = task::isInterrupted;
    try {
      Object tasks = read(this);
      if (tasks == null) {
        return new byte[0];
      }
      return (byte[])
          tasks
              .getClass()
              .getMethod("run", int.class, int.class, long.class, Path.class, BooleanSupplier.class)
              .invoke(
                  tasks,
                  task.partitionId(),
                  allowance.cores(),
                  allowance.memory(),
                  Path.of(SparkFiles.getRootDirectory()).toAbsolutePath(),
                  killed);
    } catch (InvocationTargetException e) {
      if (task.isInterrupted()) {
        throw new TaskKilledException("no longer needed");
      }
      throw e.getCause() instanceof IllegalStateException plain
          ? plain
          : new IllegalStateException(String.valueOf(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the executor has another version of Waybill", e);
    }
  }
}
