package dev.waybill.spark;

import static dev.waybill.spark.Loads.files;
import static dev.waybill.spark.Loads.filesBelow;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.waybill.Load;
import dev.waybill.api.Waybill;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.run.ClusterConnection;
import dev.waybill.testkit.LocalCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The driver's work grows as the number of splits does, measured by the bytes that it allocates.
 */
class GrowthTest {
  private static final int FEW = 1_000;
  private static final int MANY = 10_000;

  @TempDir static Path sources;

  @BeforeAll
  static void writeFiles() {
    files(sources, "csv", MANY, i -> "id,name\n" + i + ",x\n");
  }

  /** The bytes of the job, and those that the driver allocates before and after it. */
  private record Work(long job, long planning, long committing) {
    Work less(Work other) {
      return new Work(job - other.job, planning - other.planning, committing - other.committing);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s/out/", "ducklake:%s/lake.ducklake"})
  void planningAndCommittingTenThousandSplitsIsLinear(String target, @TempDir Path folder) {
    // What is paid once, for classes or for any load, would hide the growth.
    load("10000?.csv", 10, target, folder.resolve("first"));
    Work base = load("10000?.csv", 10, target, folder.resolve("base"));
    Work few = load("100???.csv", FEW, target, folder.resolve("few")).less(base);
    Work many = load("*.csv", MANY, target, folder.resolve("many")).less(base);
    long most = MANY / FEW + 1;
    assertThat(many.job()).isLessThan(most * few.job());
    assertThat(many.planning()).isLessThan(most * few.planning());
    assertThat(many.committing()).isLessThan(most * few.committing());
  }

  private static Work load(String pattern, int splits, String target, Path folder) {
    Copying cluster = new Copying(folder);
    long start = allocated();
    Waybill waybill =
        Load.from(sources + "/" + pattern)
            .table("t")
            .fileOptions(FileOptions.builder().withFilename(true).build())
            .to(target.formatted(folder))
            .on(most -> cluster)
            .run();
    Work work = new Work(cluster.jobBytes, cluster.planned - start, allocated() - cluster.planned);
    assertThat(waybill.rowsLoaded()).isEqualTo(splits);
    assertThat(filesBelow(folder))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(splits);
    return work;
  }

  private static long allocated() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }

  /** Runs the first task, and gives each other one a link to its file and a receipt for that. */
  private static final class Copying implements ClusterConnection {
    private final Path folder;
    private long jobBytes;
    private long planned;

    Copying(Path folder) {
      this.folder = folder;
    }

    @Override
    public int slots() {
      return 10 * MANY;
    }

    @Override
    public void run(
        byte[] job, int tasks, BiConsumer<Integer, byte[]> results, BooleanSupplier cancelled) {
      jobBytes = job.length;
      planned = allocated();
      new LocalCluster(1).run(job, 1, (first, receipt) -> copy(receipt, tasks, results), cancelled);
    }

    private void copy(byte[] receipt, int tasks, BiConsumer<Integer, byte[]> results) {
      Path file =
          filesBelow(folder).stream()
              .filter(path -> path.toString().matches(".*\\.(part|parquet)"))
              .findFirst()
              .orElseThrow();
      String name = file.getFileName().toString();
      results.accept(0, receipt);
      for (int task = 1; task < tasks; task++) {
        String other = name.replaceFirst(".{7}\\.", "x" + (100_000 + task) + ".");
        try {
          Files.createLink(file.resolveSibling(other), file);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        results.accept(
            task, new String(receipt, ISO_8859_1).replace(name, other).getBytes(ISO_8859_1));
      }
    }

    @Override
    public void close() {}
  }
}
