package dev.waybill.cli.options;

import dev.waybill.Load;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A dry run, and what happens to bad rows. */
public class RejectOptions {

  @Option(names = "--dry-run", description = "Show the plan, DDL and types; write nothing.")
  boolean dryRun;

  @Option(
      names = "--rejects",
      paramLabel = "FILE.jsonl",
      description = "Set bad rows aside here, as JSON Lines, and load the rest.")
  @Nullable Path rejects;

  @Option(
      names = "--max-rejects",
      paramLabel = "N|N%",
      converter = Converters.ToShare.class,
      description = "Load nothing if more rows than this are bad.")
  @Nullable String maxRejects;

  public boolean isDryRun() {
    return dryRun;
  }

  public void applyTo(Load load) {
    Optional.ofNullable(rejects).ifPresent(load::rejects);
    if (maxRejects != null && maxRejects.endsWith("%")) {
      load.maxRejectsPercent(Double.parseDouble(maxRejects.replace("%", "")));
    } else if (maxRejects != null) {
      load.maxRejects(Long.parseLong(maxRejects));
    }
    if (dryRun) {
      load.dryRun();
    }
  }
}
