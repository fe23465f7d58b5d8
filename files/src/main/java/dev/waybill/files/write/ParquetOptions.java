package dev.waybill.files.write;

import static dev.waybill.api.type.UniqueNames.fold;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Nearest;
import dev.waybill.api.Texts;
import dev.waybill.api.options.OutputOptions;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How Parquet files are compressed, and how large they get.
 *
 * @param fileSize about the bytes in one file; null for no limit
 */
public record ParquetOptions(String codec, @Nullable Long fileSize) implements Serializable {
  private static final List<String> CODECS =
      List.of("snappy", "zstd", "gzip", "lz4", "brotli", "none");
  private static final long LAKE_FILE_SIZE = 512L << 20;

  /** A job holds a row group several times over: gathered, encoded and compressed. */
  private static final int ROW_GROUPS_PER_JOB = 12;

  private static final long SMALLEST_ROW_GROUP = 64 << 10;
  private static final long LARGEST_ROW_GROUP = 128 << 20;

  /** Refuses a compression or a file size that makes no sense. */
  public ParquetOptions {
    if (!CODECS.contains(codec)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--compression %s is not one of Parquet's%s; choose from %s"
              .formatted(
                  Texts.quote(codec), Nearest.hint(codec, CODECS), String.join(", ", CODECS)));
    }
    if (fileSize != null && fileSize < SMALLEST_ROW_GROUP) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--file-size must be at least 64KB");
    }
  }

  public static ParquetOptions of(OutputOptions options) {
    return new ParquetOptions(
        fold(requireNonNullElse(options.compression(), CODECS.get(0))), options.fileSize());
  }

  /**
   * For a lake's table. The user's options go before the table's settings.
   *
   * @param codec the table's compression, by Parquet's name for it
   * @param fileSize the table's bytes in one file, if it states them
   */
  public static ParquetOptions of(OutputOptions options, String codec, @Nullable String fileSize) {
    return new ParquetOptions(
        fold(
            requireNonNullElse(
                options.compression(),
                fold(codec).replace("uncompressed", "none").replace("_raw", ""))),
        requireNonNullElse(
            options.fileSize(),
            fileSize != null && fileSize.matches("\\d{1,18}")
                ? Math.max(SMALLEST_ROW_GROUP, Long.parseLong(fileSize))
                : LAKE_FILE_SIZE));
  }

  /** The options of COPY that fit row groups to the memory, and files to their size. */
  String sizeOptions(LoadContext context) {
    long rowGroupBytes =
        Math.min(context.memory() / ROW_GROUPS_PER_JOB / context.jobs(), LARGEST_ROW_GROUP);
    if (fileSize != null) {
      // A file can end only where a row group does.
      rowGroupBytes = Math.min(rowGroupBytes, fileSize / 2);
    }
    return "ROW_GROUP_SIZE_BYTES "
        + Math.max(SMALLEST_ROW_GROUP, rowGroupBytes)
        + (fileSize == null ? "" : ", FILE_SIZE_BYTES " + fileSize);
  }

  /** The options of COPY that name the format and its compression. */
  String formatOptions() {
    return "FORMAT parquet, COMPRESSION " + (codec.equals("none") ? "uncompressed" : codec);
  }
}
