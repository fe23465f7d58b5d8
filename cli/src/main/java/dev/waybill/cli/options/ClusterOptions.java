package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.cli.spark.Spark;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a load runs, if not in this process. */
public final class ClusterOptions {
  @Option(
      names = "--spark",
      paramLabel = "MASTER_URL",
      description = "Run on a Spark cluster. Needs SPARK_HOME.")
  @Nullable String master;

  public void applyTo(Load load) {
    Optional.ofNullable(Spark.of(master)).ifPresent(load::on);
  }
}
