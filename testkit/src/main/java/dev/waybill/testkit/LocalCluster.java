package dev.waybill.testkit;

import static java.util.Objects.requireNonNull;

import dev.waybill.Cluster;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.engine.cluster.Job;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs tasks in this process, from their bytes. It can repeat them, as Spark does. */
public final class LocalCluster implements Cluster, ClusterConnection {
  private final List<Integer> jobs = new ArrayList<>();
  private final int slots;
  private int attempts = 1;
  private Runnable beforeJob = () -> {};
  private Runnable afterJob = () -> {};
  private @Nullable Job last;

  public LocalCluster(int slots) {
    this.slots = slots;
  }

  /** Runs each task twice to its end. */
  public LocalCluster repeating() {
    attempts = 2;
    return this;
  }

  public LocalCluster before(Runnable action) {
    beforeJob = action;
    return this;
  }

  public LocalCluster after(Runnable action) {
    afterJob = action;
    return this;
  }

  /** How many tasks each job had. */
  public List<Integer> jobs() {
    return jobs;
  }

  /** How many tasks the last job had. */
  public int tasks() {
    return jobs.get(jobs.size() - 1);
  }

  /** Runs a task of the last job again, as an executor would that was taken for dead. */
  public void runLate(int task) {
    attempt(task);
  }

  private byte[] attempt(int task) {
    Path temp = Path.of(System.getProperty("java.io.tmpdir"));
    return requireNonNull(last).run(task, 1, 256 << 20, temp, () -> false);
  }

  @Override
  public ClusterConnection connect(int mostTasks) {
    return this;
  }

  @Override
  public int slots() {
    return slots;
  }

  @Override
  public void run(
      byte[] job, int tasks, BiConsumer<Integer, byte[]> results, BooleanSupplier cancelled) {
    jobs.add(tasks);
    beforeJob.run();
    last = Job.read(job);
    // Backwards, as nothing may depend on the order.
    for (int task = tasks - 1; task >= 0; task--) {
      for (int i = 0; i < attempts; i++) {
        results.accept(task, attempt(task));
      }
    }
    afterJob.run();
  }

  @Override
  public void close() {}
}
