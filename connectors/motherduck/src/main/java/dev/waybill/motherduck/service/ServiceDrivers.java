package dev.waybill.motherduck.service;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the driver of each route. The service lags DuckDB's releases, so the native client is a
 * second DuckDB, in a class loader of its own and with its own native library.
 */
public final class ServiceDrivers {
  public static final String VARIABLE = "WAYBILL_MOTHERDUCK_DRIVER";

  // A native library stays loaded, so each jar is opened once.
  private static final Map<Path, Driver> LOADED = new ConcurrentHashMap<>();

  private ServiceDrivers() {}

  public static Connection connect(String url, Properties settings, Map<String, String> environment)
      throws SQLException {
    Driver driver =
        url.startsWith("jdbc:duckdb:")
            ? LOADED.computeIfAbsent(jar(environment), ServiceDrivers::isolated)
            : DriverManager.getDriver(url);
    return driver.connect(url, settings);
  }

  private static Path jar(Map<String, String> environment) {
    String named = environment.getOrDefault(VARIABLE, "");
    try {
      return named.isEmpty()
          ? Path.of(
                  ServiceDrivers.class.getProtectionDomain().getCodeSource().getLocation().toURI())
              .resolveSibling("motherduck/duckdb_jdbc.jar")
          : Path.of(named).toAbsolutePath();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Driver isolated(Path jar) {
    try {
      ClassLoader loader =
          new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
      return loader
          .loadClass("org.duckdb.DuckDBDriver")
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance();
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new LoadException(
          ErrorCode.CONNECTION_FAILED,
          "there is no DuckDB driver for MotherDuck at %s; point %s at a jar of org.duckdb:duckdb_jdbc in a version that the service accepts, or use md+pg://HOST/DATABASE"
              .formatted(jar, VARIABLE),
          e);
    }
  }
}
