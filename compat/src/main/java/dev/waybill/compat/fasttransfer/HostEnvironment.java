package dev.waybill.compat.fasttransfer;

import java.nio.file.Path;
import java.util.Set;

/**
 * The facts about this machine that affect how a command line is translated.
 *
 * @param variables the names of the environment's variables
 */
record HostEnvironment(int cores, boolean isWindows, Set<String> variables, Path workingFolder) {
  static HostEnvironment current() {
    return new HostEnvironment(
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name").startsWith("Windows"),
        System.getenv().keySet(),
        Path.of(""));
  }
}
