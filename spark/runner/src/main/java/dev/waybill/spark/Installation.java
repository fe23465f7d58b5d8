package dev.waybill.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** Waybill's jars, and a class loader for them that sees none of Spark's. */
final class Installation {
  /** The setting that names the folder where the cluster's machines have Waybill. */
  static final String HOME = "spark.waybill.home";

  private Installation() {}

  static Path ownJar() {
    try {
      return Path.of(
          Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The folder of the driver's jars: the one above this jar's, unless Spark has moved that. */
  static Path ofDriver(SparkConf settings) {
    return ownJar().endsWith("lib/spark/waybill-spark.jar")
        ? ownJar().resolveSibling("..").normalize()
        : Path.of(settings.get(HOME, ""), "lib");
  }

  /** With the one that holds DuckDB's library for the platform that Waybill was packaged on. */
  static List<Path> jars(Path lib) {
    return Stream.of(lib.toFile(), lib.resolve("native").toFile())
        .flatMap(folder -> Stream.ofNullable(folder.listFiles((in, name) -> name.endsWith(".jar"))))
        .flatMap(Stream::of)
        .map(File::toPath)
        .sorted()
        .toList();
  }

  /** Equal for two copies of one archive, and not for two builds. */
  static UUID fingerprint(List<Path> jars) {
    String state =
        jars.stream()
            .map(Path::toFile)
            .map(jar -> jar.getName() + " " + jar.length() + " " + jar.lastModified() / 1000)
            .collect(joining("\n"));
    return UUID.nameUUIDFromBytes(state.getBytes(UTF_8));
  }

  static ClassLoader loader(List<Path> jars) {
    URL[] urls = new URL[jars.size()];
    try {
      for (int i = 0; i < urls.length; i++) {
        urls[i] = jars.get(i).toUri().toURL();
      }
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
    return new URLClassLoader("waybill", urls, ClassLoader.getPlatformClassLoader());
  }
}
