package dev.waybill.cli.options;

import dev.waybill.Load;
import dev.waybill.api.options.OutputFormat;
import dev.waybill.api.options.OutputOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to write a target that is a file or a folder. */
public final class FileTargetOptions {
  /** A comma, but not inside a transform such as {@code bucket(16, id)}. */
  public static final String BETWEEN_KEYS = ",(?![^(]*\\))";

  @Option(
      names = "--partition-by",
      paramLabel = "COLUMN",
      split = BETWEEN_KEYS,
      splitSynopsisLabel = ",",
      description = "Make a folder for each value, such as year=2031.")
  public List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--compression",
      paramLabel = "CODEC",
      description =
          "For Parquet: snappy (the default), zstd, gzip, lz4, brotli or none. For Arrow: zstd or none (the default).")
  @Nullable String compression;

  @Option(
      names = "--file-size",
      paramLabel = "SIZE",
      converter = Converters.ToBytes.class,
      description = "Start another file in a folder at about this size.")
  @Nullable Long fileSize;

  @Option(
      names = "--to-format",
      paramLabel = "NAME",
      converter = Converters.ToOutputFormat.class,
      completionCandidates = Converters.ToOutputFormat.class,
      description =
          "For --to -: csv (the default), tsv, jsonl, parquet, arrow (a stream), feather or xlsx.")
  @Nullable OutputFormat format;

  public void applyTo(Load load) {
    load.outputOptions(
        new OutputOptions(
            partitionBy.stream().map(String::strip).toList(), compression, fileSize, format));
  }
}
