package dev.waybill.cli;

import dev.waybill.api.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.Set;

/**
 * Loads the libraries that are slow to start on another core, while this one parses the arguments
 * and connects. It guesses which are needed, and a wrong guess costs only time.
 */
final class WarmUp {
  private static final List<String> ALWAYS =
      List.of(
          "dev.waybill.api.connector.InstalledConnectors", "org.apache.arrow.memory.RootAllocator");

  private static final List<String> DUCKDB =
      List.of(
          "org.duckdb.DuckDBDriver",
          "org.duckdb.DuckDBNative",
          "org.apache.arrow.vector.types.pojo.Schema");

  /** These targets take batches, so that text or another database reaches them without DuckDB. */
  private static final Set<String> TAKE_BATCHES =
      Set.of("postgresql", "postgres", "mysql", "mariadb", "sqlite", "jdbc");

  private static final List<String> SIGNS_OF_DUCKDB =
      List.of(".parquet", ".duckdb", "--select", "--where", "--query");

  private final Thread thread;

  private WarmUp(List<String> arguments) {
    thread = new Thread(() -> load(arguments), "waybill-warm-up");
  }

  static WarmUp start(List<String> arguments) {
    WarmUp warmUp = new WarmUp(arguments);
    if (mayNeedThem(arguments) && Runtime.getRuntime().availableProcessors() > 1) {
      warmUp.thread.start();
    }
    return warmUp;
  }

  static boolean mayNeedThem(List<String> arguments) {
    for (String argument : arguments) {
      if (WaybillCommand.isHelpOption(argument)) {
        return false;
      }
    }
    return arguments.size() > 1 && !arguments.get(0).equals("help");
  }

  static boolean mayNeedDuckDb(List<String> arguments) {
    String line = String.join(" ", arguments);
    int target = line.indexOf("--to");
    return target < 0
        || !arguments.get(0).equals("load")
        || !TAKE_BATCHES.contains(
            Location.of(line.substring(target + "--to".length()).replace('=', ' ').strip())
                .scheme())
        || SIGNS_OF_DUCKDB.stream().anyMatch(line::contains);
  }

  private static void load(List<String> arguments) {
    List<String> classes = new ArrayList<>(ALWAYS);
    if (mayNeedDuckDb(arguments)) {
      classes.addAll(DUCKDB);
    }
    try {
      for (String name : classes) {
        Class.forName(name);
      }
    } catch (ClassNotFoundException | LinkageError | ServiceConfigurationError e) {
      // The command meets the same failure if it needs the class, and reports it.
    }
  }

  /** A process must not end while a native library is being loaded. */
  void await() {
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
