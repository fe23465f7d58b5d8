package dev.waybill.folder;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import dev.waybill.files.format.PlainFile;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.io.ObjectFile;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;

/** Counts the rows of the files that a replace removes. One that cannot be read may still go. */
final class OldRows {
  /** Text has no footer, and a larger object is not worth its download. */
  private static final long LARGEST_TEXT_OBJECT = 64 << 20;

  private static final int FOOTERS_AT_ONCE = 16;

  private OldRows() {}

  static long onDisk(List<Path> files, Encoding encoding, DuckDb instance) {
    return orUnknown(
        () -> {
          try (DuckDb connection = instance.duplicate()) {
            List<Part> parts = files.stream().map(file -> new Part(file, List.of())).toList();
            // A text file may lack even its header.
            return Math.max(0, encoding.count(parts, connection));
          }
        });
  }

  static long inStore(
      ObjectStore store, List<StoredObject> objects, Encoding encoding, DuckDb instance) {
    List<PlainFile> files =
        objects.stream()
            .map(
                object ->
                    new PlainFile(
                        new ObjectFile(store, object, instance.context()), instance.context()))
            .toList();
    if (!(encoding instanceof ParquetEncoding)) {
      return files.get(0).size() > LARGEST_TEXT_OBJECT
          ? OldStage.UNKNOWN
          : orUnknown(() -> onDisk(List.of(files.get(0).local()), encoding, instance));
    }
    return orUnknown(
        () ->
            Threads.runAll(
                    "footer",
                    files.size(),
                    FOOTERS_AT_ONCE,
                    index -> ParquetFile.of(files.get(index), instance.context()).rows(),
                    new FirstFailure())
                .stream()
                .mapToLong(Long::longValue)
                .sum());
  }

  private static long orUnknown(LongSupplier count) {
    try {
      return count.getAsLong();
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return OldStage.UNKNOWN;
    }
  }
}
