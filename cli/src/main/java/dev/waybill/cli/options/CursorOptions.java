package dev.waybill.cli.options;

import dev.waybill.Load;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The cursor that a target keeps. */
public final class CursorOptions {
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

  public void applyTo(Load load) {
    Optional.ofNullable(cursor).ifPresent(load::cursor);
    Optional.ofNullable(lookback).ifPresent(load::lookback);
    Optional.ofNullable(cursorName).ifPresent(load::cursorName);
  }
}
