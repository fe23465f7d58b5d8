package dev.waybill.api.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether a process id that another process has stored means anything here. */
public final class Machine {
  private Machine() {}

  /** Equal for two processes that are sure to see each other; empty where that is unknown. */
  public static String identity() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
          + Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    } catch (IOException | UnsupportedOperationException e) {
      return "";
    }
  }
}
