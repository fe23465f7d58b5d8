package dev.waybill.files.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.files.format.Ranges;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Tells sound files that DuckDB cannot read from damaged ones. */
final class Unreadable {
  private Unreadable() {}

  static LoadException encrypted(String file) {
    return refusal(
        file,
        "it is encrypted, which cannot be read; have its keys' owner write a plain copy",
        null);
  }

  /** The refusal of a file that DuckDB has failed on, with its name in place of its copy's. */
  static LoadException explain(String file, Path copy, LoadException failure) {
    String message = failure.getMessage();
    Footer footer = footer(new LocalCopy(file, copy));
    if (footer != null && message.contains("BYTE_STREAM_SPLIT encoding is only supported")) {
      List<String> columns =
          footer.namesWith(
              chunk ->
                  chunk.type == Type.FIXED_LEN_BYTE_ARRAY
                      && chunk.encodings.contains(Encoding.BYTE_STREAM_SPLIT));
      if (!columns.isEmpty()) {
        return refusal(
            file,
            "the encoding BYTE_STREAM_SPLIT cannot be read for decimals, half floats or bytes of a fixed length; write %s in another, or leave that out with --select"
                .formatted(columns.stream().map(Texts::quote).collect(joining(", "))),
            failure);
      }
    }
    if (footer != null && message.contains("MAP_KEY_VALUE requires two children")) {
      return refusal(
          file, "a map that has keys and no values cannot be read; write it as a list", failure);
    }
    String cause = Texts.printable(message.replace(copy.toAbsolutePath().toString(), file));
    return new LoadException(
        ErrorCode.MALFORMED_INPUT, Footer.damaged(file, cause).getMessage(), failure);
  }

  /** What a failure to read a column's INT96 timestamps means. DuckDB takes no negative day. */
  static LoadException ofInt96(ParquetFiles files, String column, LoadException failure) {
    if (!failure.getMessage().contains("Information loss on integer cast")) {
      return failure;
    }
    return refusal(
        files.first().name() + (files.indexes().size() > 1 ? " or a file like it" : ""),
        "column %s has an INT96 timestamp before 4713 BC, or one after the year 287,000 from Spark, which cannot be read; write it as TIMESTAMP_MICROS"
            .formatted(Texts.quote(column)),
        failure);
  }

  /** Null if it is damaged. Refuses an encrypted file. */
  private static @Nullable Footer footer(LocalCopy file) {
    try {
      return Footer.fetch(file, file.size(), Ranges.of(file));
    } catch (LoadException e) {
      if (e.code() == ErrorCode.UNSUPPORTED_TYPE) {
        throw e;
      }
      return null;
    }
  }

  private static LoadException refusal(String file, String reason, @Nullable LoadException cause) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_TYPE, Texts.printable(file) + ": " + reason, cause);
  }
}
