package dev.waybill.ducklake.register;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.table.TableStore;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Gives DuckDB the footers of Parquet files, without downloading their rows. */
final class Footers {
  private static final int TRAILER_BYTES = 8;

  private Footers() {}

  /** Local files that end as these do. The rest of a remote file's copy is a hole. */
  static List<Path> of(List<String> paths, TableStore store, LoadContext context) {
    return Threads.runAll(
        "footer",
        paths.size(),
        context.jobs(),
        index -> {
          String path = paths.get(index);
          return FilePaths.isRemote(path)
              ? download(path, store, context)
              : store.file(path).local();
        },
        new FirstFailure());
  }

  private static Path download(String path, TableStore store, LoadContext context) {
    long size = store.file(path).size();
    byte[] tail = store.read(path, Math.max(0, size - TRAILER_BYTES), TRAILER_BYTES);
    if (tail.length == TRAILER_BYTES && new String(tail, UTF_8).endsWith("PAR1")) {
      long footer =
          Integer.toUnsignedLong(ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt());
      tail = store.read(path, Math.max(0, size - TRAILER_BYTES - footer), Integer.MAX_VALUE);
    }
    Path copy = context.scratch().get().resolve("footer-" + UUID.randomUUID() + ".parquet");
    try (RandomAccessFile sparse = new RandomAccessFile(copy.toFile(), "rw")) {
      sparse.seek(size - tail.length);
      sparse.write(tail);
      return copy;
    } catch (IOException e) {
      throw Disk.failure(copy, e);
    }
  }
}
