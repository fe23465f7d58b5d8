package dev.waybill.cli.options;

import dev.waybill.Load;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What must hold before the commit. */
public final class SafetyOptions extends RejectOptions {
  @Option(
      names = "--check",
      paramLabel = "CONDITION",
      description =
          "Commit only if this holds for the new rows, such as 'min(total) >= 0'. Repeatable.")
  List<String> checks = new ArrayList<>();

  @Option(names = "--allow-empty", description = "Let a source without rows empty the table.")
  boolean allowEmpty;

  /** What is compared before the commit. */
  public enum Verify {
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

  @Override
  public void applyTo(Load load) {
    if (verify == Verify.VALUES) {
      load.verifyValues();
    }
    checks.forEach(load::check);
    super.applyTo(load);
    if (allowEmpty) {
      load.allowEmpty();
    }
  }
}
