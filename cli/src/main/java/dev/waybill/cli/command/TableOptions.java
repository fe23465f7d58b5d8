package dev.waybill.cli.command;

import dev.waybill.Load;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The target and its table, for the commands that have no other options of {@code load} for them.
 */
class TableOptions {
  @Option(names = "--to", paramLabel = "TARGET", description = "Default: waybill.duckdb.")
  String target = Load.DEFAULT_TARGET;

  @Option(
      names = "--table",
      paramLabel = "[SCHEMA.]NAME",
      description = "Default: the source's name.")
  @Nullable String table;

  void applyTo(Load load) {
    load.to(target);
    Optional.ofNullable(table).ifPresent(load::table);
  }
}
