package dev.waybill.jdbc.session;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Finds drivers by name, so that a load touches no class of one that it does not use. */
public final class JdbcDrivers {
  private static final String VARIABLE = "WAYBILL_CLASSPATH";

  /** A driver's native library can belong to one loader only, so loaders are kept. */
  private static final Map<String, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private JdbcDrivers() {}

  /** Connects through a driver that ships with the command, and that a library user adds. */
  public static Connection connect(
      String className, String artifact, String url, Properties settings) throws SQLException {
    Driver driver;
    try {
      driver = Class.forName(className).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "the JDBC driver %s is missing; add %s to the class path".formatted(className, artifact),
          e);
    }
    return connect(driver, url, settings);
  }

  /**
   * Refuses to go on without a library that ships with the command, and that a library user adds.
   */
  public static void require(String className, String artifact) {
    try {
      Class.forName(className, false, JdbcDrivers.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "%s is missing; add %s to the class path".formatted(className, artifact),
          e);
    }
  }

  /** Connects through whichever driver takes the URL, on the class path or the user's. */
  public static Connection connect(Location location) throws SQLException {
    return connect(
        find(location, requireNonNullElse(System.getenv(VARIABLE), "")),
        location.text(),
        new Properties());
  }

  private static Connection connect(Driver driver, String url, Properties settings)
      throws SQLException {
    Connection connection = driver.connect(url, settings);
    if (connection == null) {
      throw new SQLException("the driver does not take this URL");
    }
    return connection;
  }

  static Driver find(Location location, String classPath) throws SQLException {
    try {
      for (Driver driver :
          ServiceLoader.load(
              Driver.class, LOADERS.computeIfAbsent(classPath, JdbcDrivers::loader))) {
        if (driver.acceptsURL(location.text())) {
          return driver;
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot load a JDBC driver: %s; name every jar that it needs in %s"
              .formatted(e, VARIABLE),
          e);
    }
    throw new LoadException(
        ErrorCode.UNSUPPORTED_LOCATION,
        "no JDBC driver takes %s; name the driver's jar in the environment variable %s"
            .formatted(location, VARIABLE));
  }

  private static ClassLoader loader(String classPath) {
    URL[] jars =
        Arrays.stream(classPath.split(File.pathSeparator, -1))
            .filter(entry -> !entry.isEmpty())
            .map(JdbcDrivers::jar)
            .toArray(URL[]::new);
    return new URLClassLoader(jars, JdbcDrivers.class.getClassLoader());
  }

  private static URL jar(String entry) {
    try {
      return Path.of(entry).toRealPath().toUri().toURL();
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.INVALID_OPTION,
          "cannot read %s, which %s names".formatted(Texts.quote(entry), VARIABLE),
          e);
    }
  }
}
