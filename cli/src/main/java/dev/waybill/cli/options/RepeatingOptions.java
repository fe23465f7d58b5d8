package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.Absent;
import dev.waybill.api.options.CursorRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a load relates to earlier ones. */
public final class RepeatingOptions {
  @Option(
      names = "--key",
      paramLabel = "COLUMNS",
      split = ",",
      hideParamSyntax = true,
      description = "What identifies a row. Default: the primary key.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--absent",
      paramLabel = "keep|null",
      converter = Converters.ToAbsent.class,
      completionCandidates = Converters.ToAbsent.class,
      description = "Keep or clear what a merged record lacks.")
  @Nullable Absent absent;

  @Option(
      names = "--cursor",
      paramLabel = "COLUMN",
      description = "Read only what is new by this column, which grows.")
  @Nullable String cursor;

  @Option(
      names = "--lookback",
      paramLabel = "AMOUNT",
      description = "Read this far below the cursor again, such as 10m.")
  @Nullable String lookback;

  @Option(
      names = "--cursor-name",
      paramLabel = "NAME",
      description = "Tell apart several sources of one table.")
  @Nullable String cursorName;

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
      names = "--load-id",
      paramLabel = "ID",
      description = "Skip the tables that this id has loaded.")
  @Nullable String loadId;

  @Option(names = "--evolve", description = "Add new columns, and widen those that are too narrow.")
  boolean evolve;

  @Option(
      names = "--resume",
      description = "Keep finished files, and go on from them after a failure.")
  boolean resume;

  public void applyTo(Load load) {
    load.key(key.stream().map(String::strip).toArray(String[]::new));
    Optional.ofNullable(absent).ifPresent(load::absent);
    Optional.ofNullable(cursor).ifPresent(load::cursor);
    Optional.ofNullable(lookback).ifPresent(load::lookback);
    Optional.ofNullable(cursorName).ifPresent(load::cursorName);
    Optional.ofNullable(loadId).ifPresent(load::loadId);
    if (cursorFrom != null || cursorTo != null || boundary != null) {
      load.cursorRange(
          new CursorRange(
              cursorFrom, cursorTo, boundary == null ? CursorRange.Boundary.MISSING : boundary));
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
