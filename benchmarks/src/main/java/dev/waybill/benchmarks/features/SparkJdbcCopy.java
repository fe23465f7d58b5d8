package dev.waybill.benchmarks.features;

import org.apache.spark.sql.SparkSession;

/** Spark's own way from PostgreSQL to Parquet, for {@code spark-submit}. */
public final class SparkJdbcCopy {
  private SparkJdbcCopy() {}

  /** Takes a JDBC URL, the greatest order key, the number of partitions and a folder. */
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark
        .read()
        .format("jdbc")
        .option("driver", "org.postgresql.Driver")
        .option("url", arguments[0])
        .option("dbtable", "lineitem")
        .option("partitionColumn", "l_orderkey")
        .option("lowerBound", "1")
        .option("upperBound", arguments[1])
        .option("numPartitions", arguments[2])
        // Without it, the driver holds a whole partition in memory.
        .option("fetchsize", "10000")
        .load()
        .write()
        .parquet(arguments[3]);
    spark.stop();
  }
}
