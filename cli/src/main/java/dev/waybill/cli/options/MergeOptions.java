package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.Absent;
import dev.waybill.api.Deletes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a merge finds, chooses and deletes rows. */
public final class MergeOptions {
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
      names = "--deletes",
      paramLabel = "hard|soft|keep",
      converter = Converters.ToDeletes.class,
      completionCandidates = Converters.ToDeletes.class,
      description = "Delete the rows that the source no longer has, or set their _deleted_at.")
  @Nullable Deletes deletes;

  @Option(
      names = "--latest-by",
      paramLabel = "COLUMN",
      description = "Of the rows of one key, the greatest value wins.")
  @Nullable String latestBy;

  public void applyTo(Load load) {
    load.key(key.stream().map(String::strip).toArray(String[]::new));
    Optional.ofNullable(absent).ifPresent(load::absent);
    Optional.ofNullable(deletes).ifPresent(load::deletes);
    Optional.ofNullable(latestBy).ifPresent(load::latestBy);
  }
}
