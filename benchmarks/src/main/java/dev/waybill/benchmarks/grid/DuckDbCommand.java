package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import java.io.IOException;
import java.util.List;

/** The {@code duckdb} command as a further peer, where it is on the PATH. */
record DuckDbCommand(boolean installed, boolean hasPostgres) {
  private static final String NO_DOWNLOADS = "SET autoinstall_known_extensions = false; ";
  static final String IN_MEMORY = ":memory:";

  static DuckDbCommand find() throws InterruptedException {
    return new DuckDbCommand(runs("SELECT 1"), runs("LOAD postgres"));
  }

  private static boolean runs(String sql) throws InterruptedException {
    try {
      time(IN_MEMORY, sql);
      return true;
    } catch (IOException | IllegalStateException e) {
      return false;
    }
  }

  static Measurement time(String database, String sql) throws IOException, InterruptedException {
    return Measurement.of(
        List.of("duckdb", "-bail", "-csv", "-noheader", database, "-c", NO_DOWNLOADS + sql));
  }

  /** The same, with a PostgreSQL database attached as {@code pg}. */
  static Measurement time(String database, String postgresUrl, String sql)
      throws IOException, InterruptedException {
    return time(
        database, "LOAD postgres; ATTACH '" + postgresUrl + "' AS pg (TYPE postgres); " + sql);
  }

  Job addTo(Job job, Job.Trial trial) {
    return installed ? job.alsoAgainst("`duckdb`", trial) : job;
  }

  Job addWithPostgresTo(Job job, Job.Trial trial) {
    return hasPostgres ? job.alsoAgainst("`duckdb` with its postgres extension", trial) : job;
  }
}
