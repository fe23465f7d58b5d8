package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Exporting to Parquet, and publishing those files in the target. */
public final class PublishingOptions {
  @Option(
      names = "--via",
      paramLabel = "LOCATION",
      description = "The folder, here or in a store, for the files.")
  @Nullable String via;

  @Option(
      names = "--publish",
      paramLabel = "KIND",
      description = "views or tables. Without --via, of the source's own files.")
  @Nullable String kind;

  @Option(
      names = "--sub-path",
      paramLabel = "PATH",
      description = "Folders below --via; {subpath} in --table.")
  @Nullable String subPath;

  public void applyTo(Load load) {
    Optional.ofNullable(via).ifPresent(load::via);
    Optional.ofNullable(subPath).ifPresent(load::subPath);
    if (kind == null) {
      return;
    }
    switch (kind) {
      case "views" -> load.publishViews();
      case "tables" -> load.publishTables();
      default ->
          throw new LoadException(
              ErrorCode.INVALID_OPTION,
              "--publish %s is unknown; choose views or tables".formatted(Texts.quote(kind)));
    }
  }
}
