package dev.waybill.cli.spark;

import static java.util.Objects.requireNonNull;

import dev.waybill.Cluster;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.run.ClusterConnection;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Spark cluster of a master's URL. Nothing of Spark is loaded before a load has tasks. */
public final class Spark implements Cluster {
  /** A process can have one Spark application at a time. */
  private static final Semaphore TURN = new Semaphore(1);

  private static @Nullable ClassLoader classes;
  private static @Nullable String submittedTo;

  private final String master;
  private final @Nullable Path home;

  private Spark(String master, @Nullable Path home) {
    this.master = master;
    this.home = home;
  }

  /** Sends all loads to the cluster of {@code spark-submit}, whose classes these are. */
  public static void useSubmitted(ClassLoader spark, String master) {
    classes = spark;
    submittedTo = master;
  }

  /**
   * The cluster that {@code --spark} names, or else {@code spark-submit}'s; null if there is none.
   */
  public static @Nullable Cluster of(@Nullable String master) {
    if (submittedTo != null) {
      return new Spark(master == null ? submittedTo : master, null);
    }
    if (master == null) {
      return null;
    }
    String home = System.getenv().getOrDefault("SPARK_HOME", "");
    if (home.isEmpty()
        || jars(Path.of(home)).noneMatch(jar -> jar.getName().startsWith("spark-core_2.13-4."))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--spark needs Spark 4%s; point SPARK_HOME at an installation of the cluster's version"
              .formatted(home.isEmpty() ? "" : ", which is not in " + Texts.printable(home)));
    }
    return new Spark(master, Path.of(home));
  }

  private static Stream<File> jars(Path home) {
    return Stream.ofNullable(home.resolve("jars").toFile().listFiles())
        .flatMap(Stream::of)
        .sorted();
  }

  private static Path settings(Path home) {
    return Path.of(System.getenv().getOrDefault("SPARK_CONF_DIR", home.resolve("conf").toString()));
  }

  private static synchronized ClassLoader classes(@Nullable Path home)
      throws IOException, URISyntaxException {
    if (classes == null) {
      Path settings = settings(requireNonNull(home));
      Path own = Path.of(Spark.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      List<File> path =
          new ArrayList<>(
              List.of(own.resolveSibling("spark/waybill-spark.jar").toFile(), settings.toFile()));
      Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR")
          .map(System::getenv)
          .filter(Objects::nonNull)
          .map(File::new)
          .forEach(path::add);
      jars(home).forEach(path::add);
      URL[] urls = new URL[path.size()];
      for (int i = 0; i < urls.length; i++) {
        urls[i] = path.get(i).toURI().toURL();
      }
      if (!Files.exists(settings.resolve("log4j2.properties"))) {
        System.getProperties()
            .putIfAbsent(
                "log4j2.configurationFile", "classpath:dev/waybill/spark/quiet.properties");
      }
      classes = new URLClassLoader("spark", urls, ClassLoader.getPlatformClassLoader());
    }
    return classes;
  }

  @Override
  public ClusterConnection connect(int mostTasks) {
    TURN.acquireUninterruptibly();
    try {
      ClassLoader spark = classes(home);
      Object application =
          within(
              spark,
              () ->
                  spark
                      .loadClass("dev.waybill.spark.Application")
                      .getConstructor(String.class, Path.class, int.class, ClassLoader.class)
                      .newInstance(
                          master,
                          home == null ? null : settings(home).resolve("spark-defaults.conf"),
                          mostTasks,
                          Spark.class.getClassLoader()));
      return connectionTo(application, spark);
    } catch (IOException | URISyntaxException | RuntimeException e) {
      TURN.release();
      throw new IllegalStateException("Spark did not start: " + e.getMessage(), e);
    }
  }

  /** The application has the methods of a connection, but cannot see its interface. */
  private static ClusterConnection connectionTo(Object application, ClassLoader spark) {
    return (ClusterConnection)
        Proxy.newProxyInstance(
            Spark.class.getClassLoader(),
            new Class<?>[] {ClusterConnection.class},
            (proxy, method, arguments) -> {
              try {
                return within(
                    spark,
                    () ->
                        application
                            .getClass()
                            .getMethod(method.getName(), method.getParameterTypes())
                            .invoke(application, arguments));
              } finally {
                if (method.getName().equals("close")) {
                  TURN.release();
                }
              }
            });
  }

  private interface Call {
    Object run() throws ReflectiveOperationException;
  }

  /** Spark finds classes through its threads' class loader. */
  private static Object within(ClassLoader spark, Call call) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(spark);
    try {
      return call.run();
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw cause instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(cause.getMessage(), cause);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("lib/spark/waybill-spark.jar is missing or damaged", e);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }
}
