package dev.waybill.api.run;

import com.sun.management.OperatingSystemMXBean;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * What a load may use of the machine, and the zone that it works in.
 *
 * @param memory in bytes, like {@code tempLimit}
 * @param queryFolder where the relative paths in a query start
 */
public record Resources(
    int jobs, long memory, Path tempFolder, ZoneId timeZone, long tempLimit, Path queryFolder) {
  private static final int MOST_JOBS = 256;
  private static final long LEAST_MEMORY = 64L << 20;
  private static final long LEAST_TEMP_LIMIT = 1L << 20;
  private static final long MOST_MEMORY_BY_DEFAULT = 4L << 30;

  public Resources {
    if (jobs < 1 || jobs > MOST_JOBS) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--jobs must be from 1 to " + MOST_JOBS);
    }
    if (memory < LEAST_MEMORY) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--memory must be at least 64MB");
    }
    if (tempLimit < LEAST_TEMP_LIMIT) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--temp-limit must be at least 1MB");
    }
  }

  public Resources withTempLimit(long bytes) {
    return new Resources(jobs, memory, tempFolder, timeZone, bytes, queryFolder);
  }

  public Resources withQueryFolder(Path folder) {
    return new Resources(jobs, memory, tempFolder, timeZone, tempLimit, folder);
  }

  /** Fills in the defaults: all cores, half the memory up to 4 GB, the system's folder, UTC. */
  public static Resources of(
      @Nullable Integer jobs,
      @Nullable Long memory,
      @Nullable Path tempFolder,
      @Nullable ZoneId timeZone) {
    return new Resources(
        jobs != null ? jobs : Math.min(MOST_JOBS, Runtime.getRuntime().availableProcessors()),
        memory != null ? memory : defaultMemory(),
        tempFolder != null ? tempFolder : Path.of(System.getProperty("java.io.tmpdir")),
        timeZone != null ? timeZone : ZoneOffset.UTC,
        ScratchBudget.UNLIMITED,
        Path.of(""));
  }

  private static long defaultMemory() {
    long total =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    return Math.max(LEAST_MEMORY, Math.min(MOST_MEMORY_BY_DEFAULT, total / 2));
  }
}
