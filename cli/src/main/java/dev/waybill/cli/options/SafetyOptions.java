package dev.waybill.cli.options;

import dev.waybill.Load;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What must hold before the commit, and what happens to bad rows. */
public final class SafetyOptions {
  @Option(names = "--dry-run", description = "Show the plan, DDL and types; write nothing.")
  boolean dryRun;

  @Option(
      names = "--check",
      paramLabel = "CONDITION",
      description =
          "Commit only if this holds for the new rows, such as 'min(total) >= 0'. Repeatable.")
  List<String> checks = new ArrayList<>();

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

  @Option(names = "--allow-empty", description = "Let a source without rows empty the table.")
  boolean allowEmpty;

  /** What is compared before the commit. */
  enum Verify {
    ROWS,
    VALUES
  }

  @Option(
      names = "--verify",
      paramLabel = "rows|values",
      converter = Converters.ToVerify.class,
      completionCandidates = Converters.ToVerify.class,
      description = "Compare the count (the default), or checksums too, before the commit.")
  Verify verify = Verify.ROWS;

  public void applyTo(Load load) {
    if (verify == Verify.VALUES) {
      load.verifyValues();
    }
    checks.forEach(load::check);
    Optional.ofNullable(rejects).ifPresent(load::rejects);
    if (maxRejects != null && maxRejects.endsWith("%")) {
      load.maxRejectsPercent(Double.parseDouble(maxRejects.replace("%", "")));
    } else if (maxRejects != null) {
      load.maxRejects(Long.parseLong(maxRejects));
    }
    if (dryRun) {
      load.dryRun();
    }
    if (allowEmpty) {
      load.allowEmpty();
    }
  }
}
