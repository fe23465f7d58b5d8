package dev.waybill.spark;

import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * One load as a Spark application. Its methods are those of Waybill's {@code ClusterConnection}.
 */
public final class Application implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(20);

  /** After these the load goes on, and only sizes its tasks for fewer executors than may come. */
  private static final Duration WAIT_FOR_EXECUTORS = Duration.ofSeconds(30);

  /** After these the load goes on, as its target does not depend on the end of any attempt. */
  private static final Duration WAIT_FOR_ATTEMPTS = Duration.ofSeconds(15);

  private final JavaSparkContext spark;
  private final int mostTasks;
  private final List<Path> jars;
  private TaskAttempt.Jars where;
  private final Set<Long> running = ConcurrentHashMap.newKeySet();
  private final Set<Integer> endedJobs = ConcurrentHashMap.newKeySet();

  /**
   * Starts the application.
   *
   * @param defaults {@code spark-defaults.conf}; null under {@code spark-submit}
   * @param waybill the driver's class loader of Waybill
   */
  public Application(String master, @Nullable Path defaults, int mostTasks, ClassLoader waybill) {
    this.mostTasks = mostTasks;
    // Spark shows all system properties, and this one holds the command line with its passwords.
    System.setProperty("sun.java.command", "waybill");
    SparkConf settings = Settings.of(master, defaults, mostTasks);
    Path lib = Installation.ofDriver(settings);
    jars = Installation.jars(lib);
    where =
        new TaskAttempt.Jars(
            settings.contains(Installation.HOME)
                ? settings.get(Installation.HOME) + "/lib"
                : lib.toString(),
            Installation.fingerprint(jars),
            List.of());
    TaskAttempt.use(waybill);
    spark = new JavaSparkContext(settings);
    spark.sc().addSparkListener(new Watcher());
    if (defaults != null && !spark.isLocal()) {
      spark.addJar(Installation.ownJar().toUri().toString());
    }
  }

  /** Waits for the first executor. */
  public int slots() {
    if (mostTasks > 0) {
      return mostTasks;
    }
    if (!spark.isLocal() && !spark.getConf().getBoolean("spark.dynamicAllocation.enabled", false)) {
      // The driver counts as one.
      await(() -> spark.sc().isStopped() || executors() > 1, WAIT_FOR_EXECUTORS);
      int seen;
      do {
        seen = executors();
        LockSupport.parkNanos(POLL.multipliedBy(10).toNanos());
      } while (executors() > seen);
    }
    return spark.defaultParallelism() / spark.getConf().getInt("spark.task.cpus", 1);
  }

  private int executors() {
    return spark.sc().statusTracker().getExecutorInfos().length;
  }

  /** Runs the tasks, and again those that met an executor without Waybill's jars. */
  public void run(
      byte[] job, int tasks, BiConsumer<Integer, byte[]> results, BooleanSupplier cancelled) {
    Broadcast<byte[]> shared = spark.broadcast(job);
    BitSet missing = new BitSet();
    missing.set(0, tasks);
    BiConsumer<Integer, byte[]> receiver =
        (task, bytes) -> {
          if (bytes.length > 0) {
            missing.clear(task);
            results.accept(task, bytes);
          }
        };
    submit(shared, tasks, missing.stream().boxed().toList(), receiver, cancelled);
    if (!missing.isEmpty() && !cancelled.getAsBoolean()) {
      // As files, so that they are on no class path of Spark's.
      jars.forEach(jar -> spark.addFile(jar.toUri().toString()));
      where =
          new TaskAttempt.Jars(
              where.lib(),
              where.fingerprint(),
              jars.stream().map(jar -> String.valueOf(jar.getFileName())).toList());
      submit(shared, tasks, missing.stream().boxed().toList(), receiver, cancelled);
    }
  }

  /** One Spark job, with a partition for each task. Spark gives one result of each chosen one. */
  private void submit(
      Broadcast<byte[]> shared,
      int tasks,
      List<Integer> chosen,
      BiConsumer<Integer, byte[]> results,
      BooleanSupplier cancelled) {
    BlockingQueue<Map.Entry<Integer, byte[]>> arrived = new LinkedBlockingQueue<>();
    List<Integer> numbers = IntStream.range(0, tasks).boxed().toList();
    SimpleFutureAction<Integer> action =
        spark
            .sc()
            .submitJob(
                spark.parallelize(numbers, tasks).rdd(),
                new TaskAttempt(shared, where),
                CollectionConverters.asScala(List.<Object>copyOf(chosen)).toIndexedSeq(),
                (position, bytes) -> {
                  arrived.add(Map.entry(chosen.get((Integer) position), bytes));
                  return BoxedUnit.UNIT;
                },
                () -> tasks);
    try {
      while (!cancelled.getAsBoolean() && !(action.isCompleted() && arrived.isEmpty())) {
        Map.Entry<Integer, byte[]> next = arrived.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
        if (next != null) {
          results.accept(next.getKey(), next.getValue());
        }
      }
      if (action.isCompleted() && action.value().get().isFailure()) {
        Throwable failure = action.value().get().failed().get();
        throw new IllegalStateException(failure.getMessage(), failure);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    } finally {
      if (!action.isCompleted()) {
        action.cancel();
      }
      Object id = action.jobIds().head();
      await(
          () -> spark.sc().isStopped() || (endedJobs.contains((Integer) id) && running.isEmpty()),
          WAIT_FOR_ATTEMPTS);
    }
  }

  private static void await(BooleanSupplier condition, Duration patience) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && System.nanoTime() - start < patience.toNanos()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  @Override
  public void close() {
    spark.stop();
  }

  private final class Watcher extends SparkListener {
    @Override
    public void onTaskStart(SparkListenerTaskStart event) {
      running.add(event.taskInfo().taskId());
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
      running.remove(event.taskInfo().taskId());
    }

    @Override
    public void onJobEnd(SparkListenerJobEnd event) {
      endedJobs.add(event.jobId());
    }
  }
}
