package dev.waybill.spark;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;

/**
 * What {@code spark-submit} starts: the command {@code waybill}, with its loads on that cluster.
 */
public final class Submit {
  private static final int USAGE = 2;

  private Submit() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    SparkConf settings = new SparkConf();
    List<Path> jars = Installation.jars(Installation.ofDriver(settings));
    if (jars.stream().noneMatch(jar -> jar.toString().contains("waybill-cli"))) {
      System.err.println(
          "waybill: cannot find its jars; leave waybill-spark.jar in its folder, or set "
              + Installation.HOME
              + " to the installation");
      System.exit(USAGE);
    }
    ClassLoader waybill = Installation.loader(jars);
    Thread.currentThread().setContextClassLoader(waybill);
    waybill
        .loadClass("dev.waybill.cli.SparkMain")
        .getMethod("submitted", ClassLoader.class, String.class, String[].class)
        .invoke(null, Submit.class.getClassLoader(), settings.get("spark.master"), arguments);
  }
}
