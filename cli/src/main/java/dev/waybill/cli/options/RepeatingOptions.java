package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.ChangedFiles;
import dev.waybill.api.options.CursorRange;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a load relates to earlier ones. */
public final class RepeatingOptions {
  @Option(
      names = "--cursor-from",
      paramLabel = "VALUE",
      description = "Append what the table lacks from this value on, and store no cursor.")
  @Nullable String cursorFrom;

  @Option(names = "--cursor-to", paramLabel = "VALUE", description = "The same, up to this value.")
  @Nullable String cursorTo;

  @Option(
      names = "--boundary",
      paramLabel = "missing|all|none",
      converter = Converters.ToBoundary.class,
      completionCandidates = Converters.ToBoundary.class,
      description = "Which rows at --cursor-from to append.")
  CursorRange.@Nullable Boundary boundary;

  @Option(names = "--new-files", description = "Read only the files that were not loaded before.")
  boolean newFiles;

  @Option(
      names = "--changed-files",
      paramLabel = "replace|append|skip",
      converter = Converters.ToChangedFiles.class,
      completionCandidates = Converters.ToChangedFiles.class,
      description = "What to do with a file that has changed since.")
  @Nullable ChangedFiles changedFiles;

  @Option(names = "--insert-only", description = "Have a merge add new keys, and update no row.")
  boolean insertOnly;

  @Option(
      names = "--load-id",
      paramLabel = "ID",
      description = "Skip the tables that this id has loaded.")
  @Nullable String loadId;

  @Option(
      names = "--evolve",
      description = "Add new columns, and change those that values do not fit.")
  boolean evolve;

  @Option(
      names = "--resume",
      description = "Keep finished files, and go on from them after a failure.")
  boolean resume;

  public void applyTo(Load load) {
    Optional.ofNullable(loadId).ifPresent(load::loadId);
    if (cursorFrom != null || cursorTo != null || boundary != null) {
      load.cursorRange(
          new CursorRange(
              cursorFrom, cursorTo, boundary == null ? CursorRange.Boundary.MISSING : boundary));
    }
    Optional.ofNullable(changedFiles).ifPresent(load::changedFiles);
    if (insertOnly) {
      load.insertOnly();
    }
    if (newFiles) {
      load.newFiles();
    }
    if (evolve) {
      load.evolve();
    }
    if (resume) {
      load.resume();
    }
  }
}
