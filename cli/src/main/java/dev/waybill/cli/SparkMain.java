package dev.waybill.cli;

import dev.waybill.cli.spark.Spark;

/** The entry that the Spark runner calls, by name, when {@code spark-submit} starts Waybill. */
public final class SparkMain {
  private SparkMain() {}

  /** Runs a command line with its loads on that cluster, and ends the process. */
  public static void submitted(ClassLoader spark, String master, String[] arguments) {
    Spark.useSubmitted(spark, master);
    Main.main(arguments);
  }
}
