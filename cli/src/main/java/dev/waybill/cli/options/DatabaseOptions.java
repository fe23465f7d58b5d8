package dev.waybill.cli.options;

import dev.waybill.Load;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which tables of a database to read, and how. */
public final class DatabaseOptions {
  @Option(
      names = "--from-table",
      paramLabel = "PATTERN",
      description =
          "The tables to read: [SCHEMA.]NAME, with * for any text. Repeatable. Default: all.")
  List<String> patterns = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "PATTERN",
      description = "Leave these tables out. Repeatable.")
  List<String> exclusions = new ArrayList<>();

  @Option(
      names = "--split-by",
      paramLabel = "EXPRESSION",
      description = "Read in parallel, by ranges of this.")
  @Nullable String splitBy;

  public void applyTo(Load load) {
    patterns.forEach(load::fromTable);
    exclusions.forEach(load::exclude);
    Optional.ofNullable(splitBy).ifPresent(load::splitBy);
  }
}
