package dev.waybill.compat.fasttransfer;

import static java.util.Objects.requireNonNullElseGet;

import dev.waybill.api.Texts;
import dev.waybill.cli.output.Terminal;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The console's log, in the fields that FastTransfer's wrappers read. */
final class ConsoleLog {
  /** How much a line matters. */
  enum Level {
    VERBOSE,
    DEBUG,
    INFORMATION,
    WARNING,
    ERROR
  }

  private final Terminal terminal;
  private final Level least;
  private final String runId;
  private final String target;

  ConsoleLog(Terminal terminal, FastTransferFlags flags) {
    this.terminal = terminal;
    least = flags.choice(Flag.LOG_LEVEL, Level.INFORMATION);
    runId = requireNonNullElseGet(flags.get(Flag.RUN_ID), () -> UUID.randomUUID().toString());
    target =
        Stream.of(Flag.TARGET_DATABASE, Flag.TARGET_SCHEMA, Flag.TARGET_TABLE)
            .map(flags::get)
            .filter(Objects::nonNull)
            .collect(Collectors.joining("."));
  }

  boolean shows(Level level) {
    return level.compareTo(least) >= 0;
  }

  void write(Level level, String message) {
    if (!shows(level)) {
      return;
    }
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    String line = String.join(" -|- ", now, "Waybill", runId, level.name(), target, message);
    try {
      terminal.write(Texts.printable(line) + "\n");
    } catch (IOException e) {
      // A closed standard output must not change the load's exit status.
    }
  }
}
