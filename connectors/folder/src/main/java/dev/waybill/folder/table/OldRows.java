package dev.waybill.folder.table;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.target.Stage;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.write.TextFileWriter;
import dev.waybill.files.write.WrittenFiles;
import dev.waybill.files.write.arrow.IpcFormat;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.util.List;

/** Counts the rows of the files that a replace removes. One that cannot be read may still go. */
public final class OldRows {
  /** A larger object is not worth a download to count its rows. */
  private static final long LARGEST_DOWNLOAD = 64 << 20;

  private static final int FOOTERS_AT_ONCE = 16;

  private OldRows() {}

  public static long ofParquet(List<StoredFile> files, LoadContext context) {
    return Stage.countOrUnknown(
        () -> files.get(0).isRemote() ? inStore(files, context) : onDisk(files, context));
  }

  public static long ofText(StoredFile file, TextFileWriter format, LoadContext context) {
    if (file.isRemote() && file.size() > LARGEST_DOWNLOAD) {
      return Stage.UNKNOWN;
    }
    // The file may lack even its header.
    return Stage.countOrUnknown(
        () -> Math.max(0, format.count(new PlainFile(file, context).local())));
  }

  public static long ofArrow(StoredFile file, IpcFormat format, LoadContext context) {
    if (file.isRemote() && file.size() > LARGEST_DOWNLOAD) {
      return Stage.UNKNOWN;
    }
    return Stage.countOrUnknown(
        () -> {
          try {
            return format.count(new PlainFile(file, context).local());
          } catch (IOException e) {
            return Stage.UNKNOWN;
          }
        });
  }

  private static long onDisk(List<StoredFile> files, LoadContext context) {
    try (DuckDb connection = DuckDb.of(context).duplicate()) {
      return WrittenFiles.count(
          files.stream().map(file -> requireNonNull(file.path())).toList(), connection);
    }
  }

  private static long inStore(List<StoredFile> files, LoadContext context) {
    return Threads.map(
            "footer",
            files,
            FOOTERS_AT_ONCE,
            file -> ParquetFile.of(new PlainFile(file, context), context).rows())
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }
}
